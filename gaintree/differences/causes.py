"""Name the cause of the first difference between a given tree and ours, and put it into words."""

from functools import cached_property
from typing import Any, Literal

from gaintree.differences.nearest import Candidate, Search
from gaintree.differences.splits import Change, GivenSplit
from gaintree.engine.dataset import Sample, is_missing
from gaintree.engine.model import Model
from gaintree.engine.presets import resolve
from gaintree.engine.recipe import Recipe
from gaintree.engine.splits.gains import same_score
from gaintree.engine.splits.samples import sample_at
from gaintree.engine.tree import NONE, Reason, Tree
from gaintree.i18n import _, listed
from gaintree.wording import labels, measures, recipes
from gaintree.wording.reasons import why_a_leaf

Cause = Literal[
    "tie", "criterion", "one-hot", "branching", "limit", "pruning", "columns", "missing", "answer", "worse"
]
Finding = tuple[Cause, list[str]]
PRUNING = (Reason.PRUNED, Reason.COLLAPSED, Reason.RAISED)


class Comparison:
    """Two nodes that hold the same rows: `here` in the given tree, and `there` in the algorithm's."""

    def __init__(
        self, search: Search, ours: Candidate, nearest: Candidate, algorithm: str, here: int, there: int
    ) -> None:
        self.search, self.given, self.ours = search, search.given.tree, ours.fitted.tree
        self.dataset, self.nearest = ours.fitted.training, nearest.fitted.tree
        self.here, self.there = here, there
        self.twin = int(search.given.twins_in(nearest.fingerprinted)[here])  # in the nearest tree
        self.words = {
            "algorithm": algorithm,
            "yours": self._question(self.given, here),
            "ours": self._question(self.ours, there),
            "measure": measures.phrase(self.ours.model),
        }

    @staticmethod
    def _question(tree: Tree, node: int) -> str:
        """A split in two goes by its first branch, and any other by its feature."""
        in_two = len(tree.children(node)) == 2 and tree.model.recipe.branching != "values"
        cut = not tree.is_leaf(node) and tree.split_feature(node).numeric
        return labels.condition(tree, node + 1, labels.PRINTED) if in_two or cut else labels.name(tree, node)

    def _say(self, sentence: str, **more: object) -> str:
        return sentence.format(**self.words, **more)

    def finding(self) -> Finding:
        """Missing values make the two see other rows. That is the cause where no other is found."""
        cause, sentences = self._finding()
        if cause == "tie" or not (names := self._missing):
            return "pruning" if cause == "unknown" else cause, sentences
        message = _(
            "Some rows here lack {names}. gaintree shares such a row among the branches, and the maker of "
            "your tree may have filled it in, sent it one way or left it out, so it saw other figures."
        )
        if cause == "unknown" or cause in ("worse", "answer"):
            cause, sentences = "missing", sentences[:1]
        return cause, [*sentences, message.format(names=listed(names))]

    @cached_property
    def _sample(self) -> Sample:
        return sample_at(self.search.dataset, self.given, self.here)

    @cached_property
    def _missing(self) -> list[str]:
        """Of the features that either tree asks about down to the node, those that some row there lacks."""
        given, model, dataset = self.given, self.given.model, self.search.dataset
        if model.source is None or model.source.maker not in ("scikit-learn", "rpart", "pmml"):
            return []
        names = [given.split_feature(node).name for node in given.path(self.here) if not given.is_leaf(node)]
        names += [] if self.ours.is_leaf(self.there) else [self.ours.split_feature(self.there).name]
        rows = self._sample.rows
        return [
            name
            for name in dict.fromkeys(names)
            if name in model.positions and is_missing(dataset.take(model.positions[name], rows)).any()
        ]

    def _finding(self) -> tuple[Cause | Literal["unknown"], list[str]]:
        if self.given.is_leaf(self.here):
            return self._answers() if self.ours.is_leaf(self.there) else self._given_stops()
        if self.ours.is_leaf(self.there):
            said = self._say(_("Your tree splits on {yours}, where {algorithm} stops."))
            cause: Cause = "pruning" if self.ours.reason[self.there] in PRUNING else "limit"
            return cause, [said, why_a_leaf(self.ours, self.there)]
        return self._splits()

    def _answers(self) -> Finding:
        said = self._say(_("Your tree answers {yours}, and {algorithm} answers {ours}."))
        if labels.answers_majority(self.given, self.here):
            return "tie", [said, _("The two classes are equally common here, so both answers are right.")]
        return "answer", [said, self._say(_("Among the table's rows here, {ours} is the commonest class."))]

    def _given_stops(self) -> tuple[Cause | Literal["unknown"], list[str]]:
        said = self._say(_("Your tree stops, where {algorithm} splits on {ours}."))
        whole = self.search.dataset.target[self._sample.rows[self._sample.weights == 1]]
        if self._missing and len(whole) and whole.min() == whole.max():  # only shared rows make it impure
            return "missing", [said]
        if self.twin == NONE or not self.nearest.is_leaf(self.twin):
            unknown = _("No limit that was tried stops here. It may have been pruned, or stopped by hand.")
            return "unknown", [said, unknown]
        cause: Cause = "pruning" if self.nearest.reason[self.twin] in PRUNING else "limit"
        return cause, [said, _("The nearest recipe stops here too."), why_a_leaf(self.nearest, self.twin)]

    def _splits(self) -> Finding:
        split, model = GivenSplit(self.given, self.search.dataset, self.here), self.ours.model
        score, table = split.scored(self.dataset)
        if self.ours.reason[self.there] == Reason.RAISED:
            said = _(
                "Your tree splits on {yours}. In the tree of {algorithm}, pruning raised {ours} to here."
            )
            return "pruning", [self._say(said)]
        best = table.splits[self.ours.feature[self.there]].score
        said = self._say(
            _("Your tree splits on {yours} ({measure} {one}), and {algorithm} on {ours} ({other})."),
            one=measures.written(model, "score", score),
            other=measures.written(model, "score", best),
        )
        change = split.least_change(self.dataset, self.nearest.model.recipe, self.search.progress)
        if change is not None and (findings := self._explained_by(change)):
            return findings[0][0], [said, *(sentence for _cause, sentence in findings)]
        if change is not None:
            tie = _("They tie, so both are right. gaintree takes the first column, and then the lowest cut.")
            return "tie", [said, tie, *self._maker_on_ties()]
        if self.twin != NONE and self.nearest.reason[self.twin] == Reason.RAISED:
            return "pruning", [
                said,
                _("Pruning raised your split from further down, as in the nearest recipe."),
            ]
        if split.feature.edges is not None:
            return "branching", [said, _("Your tree put the numbers into bins first.")]
        if score > best or same_score(score, best, table):
            return "criterion", [
                said,
                self._say(_("Your split is not among those that {algorithm} may choose.")),
            ]
        worse = _("Your split is worse by {gap}, and no criterion or limit that was tried would choose it.")
        return "worse", [said, worse.format(gap=measures.written(model, "score", best - score))]

    def _maker_on_ties(self) -> list[str]:
        source = self.given.model.source
        by_chance = source is not None and source.maker == "scikit-learn"
        return [_("scikit-learn tries the columns in an order that random_state decides.")] * by_chance

    def _explained_by(self, change: Change) -> list[tuple[Cause, str]]:
        found: list[tuple[Cause, str]] = []
        source = self.given.model.source
        if change.branching == "ordinal":
            message = _("Your tree had numbers for the categories, so it could only cut them in that order.")
            found.append(("branching", message))
        elif change.branching and source and source.encoding == "one-hot":
            found.append(("one-hot", _("One-hot columns can only set one value against the rest.")))
        elif change.branching:
            message = _("Your tree branches on categories otherwise: {way}.")
            found.append(("branching", message.format(way=_(recipes.CHOICES[change.branching]))))
        if change.scoring:
            message = _("Your tree picks by another criterion: {measure}.")
            found.append(("criterion", message.format(measure=_criterion(self.ours.model, change.scoring))))
        if change.min_leaf:
            message = _("Your tree obeys another limit: it allows branches of {rows:,} or more rows.")
            found.append(("limit", message.format(rows=change.min_leaf)))
        if change.ignore:
            message = _("Your tree never asks about {names}, so it may have been grown without them.")
            found.append(("columns", message.format(names=listed(change.ignore))))
        return found and [*found, (found[0][0], _("Chosen that way, no split is better than yours."))]


def _criterion(model: Model, scoring: dict[str, Any]) -> str:
    recipe = resolve(Recipe(**scoring), model.target, model.regression)
    words = _(recipes.CHOICES[recipe.criterion or "gain"])
    if recipe.criterion != "gain-ratio":
        return words
    if not recipe.average_gain:
        return _("gain ratio, with no regard to the average gain")
    return _("{criterion} as in {algorithm}").format(
        criterion=words, algorithm=recipes.PRESETS[scoring["preset"]][0]
    )
