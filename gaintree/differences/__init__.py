"""Explain why a given tree differs from the one that gaintree grows from the same table."""

from typing import Any, Literal

from pydantic import BaseModel, Field

from gaintree.differences.nearest import Candidate, Search
from gaintree.differences.splits import Change, GivenSplit
from gaintree.engine.evaluation.summary import Summary
from gaintree.engine.model import Model
from gaintree.engine.presets import resolve
from gaintree.engine.progress import NO_DEADLINE, Progress
from gaintree.engine.recipe import Preset, Recipe
from gaintree.engine.splits.gains import same_score
from gaintree.engine.tree import CLASS_TIE, NONE, Reason, Tree
from gaintree.fields import parse
from gaintree.i18n import N_, _, listed, prose
from gaintree.tables.options import Limits
from gaintree.tables.table import Table
from gaintree.wording import labels, measures, recipes
from gaintree.wording.reasons import why_a_leaf
from gaintree.wording.terminal import one_line

Cause = Literal["tie", "criterion", "one-hot", "branching", "limit", "pruning", "columns", "answer", "worse"]
Finding = tuple[Cause, list[str]]
HEADLINES: dict[Cause | None, str] = {
    None: N_("No difference"),
    "tie": N_("A tie"),
    "criterion": N_("Another criterion"),
    "one-hot": N_("One-hot columns"),
    "branching": N_("Another way to branch"),
    "limit": N_("A limit"),
    "pruning": N_("Pruning"),
    "columns": N_("Fewer columns"),
    "answer": N_("Another answer"),
    "worse": N_("A worse split"),
}
PRUNING = (Reason.PRUNED, Reason.COLLAPSED, Reason.RAISED)


class Explanation(BaseModel):
    preset: Preset = Field(description="The algorithm that the tree is set against.")
    node: int | None = Field(description="Where the given tree first differs; null if it nowhere does.")
    our_node: int | None = Field(description="The node with the same rows in the algorithm's tree.")
    path: list[str] = Field(description="The conditions that lead there.")
    cause: Cause | None
    headline: str = Field(description="The cause, in a few words.")
    sentences: list[str]
    ours: dict[str, Any] = Field(description="The recipe of the algorithm's tree.")
    nearest: dict[str, Any] = Field(description="Of the recipes that were tried, that of the nearest tree.")
    nearest_in_words: str
    nearest_is_same: bool
    nearness: str = Field(description="How near it comes, in a sentence.")
    shared_nodes: int = Field(description="Of the given tree's nodes, those whose rows the nearest has too.")
    nodes: int = Field(description="The given tree's nodes that some row reaches.")

    @property
    def text(self) -> str:
        place = _("The trees first differ at {place}.").format(place=_(", ").join(self.path) or _("the root"))
        lines = [self.headline, prose([place] * bool(self.cause) + self.sentences)]
        if self.cause:
            lines += ["", _("The nearest recipe"), self.nearest_in_words, self.nearness]
        return "".join(f"{one_line(line)}\n" for line in lines)


def explain(
    tree: Tree,
    table: Table,
    recipe: Recipe,
    limits: Limits,
    preset: str | None = None,
    progress: Progress = NO_DEADLINE,
) -> Explanation:
    """`tree` has `table` attached under `recipe`. By default it is set against its maker's algorithm."""
    chosen = parse(Recipe, {"preset": preset or recipe.preset}).preset or "id3"
    search = Search(tree, table, recipe, limits, progress)
    ours = search.grow({"preset": chosen})
    nearest, name = search.nearest(ours), recipes.PRESETS[chosen][0]
    here, there = ours.difference or (None, None)
    cause: Cause | None = None
    if here is None or there is None:
        same = _("{algorithm} grows this very tree: it parts the rows in the same way at every node.")
        sentences = [same.format(algorithm=name)]
    else:
        cause, sentences = _Comparison(search, ours, nearest, name, here, there).finding()
    return Explanation(
        preset=chosen,
        node=here,
        our_node=there,
        path=labels.conditions(tree, here or 0, labels.PRINTED),
        cause=cause,
        headline=_(HEADLINES[cause]),
        sentences=sentences,
        ours=ours.recipe.given(),
        nearest=nearest.recipe.given(),
        nearest_in_words=recipes.in_words(nearest.recipe.given(), Summary.of(nearest.fitted.tree, 0, [])),
        nearness=_nearness(nearest, search.given.size),
        nearest_is_same=nearest.difference is None,
        shared_nodes=nearest.shared,
        nodes=search.given.size,
    )


def _nearness(nearest: Candidate, nodes: int) -> str:
    if nearest.difference is None:
        return _("It grows your tree exactly.")
    if nearest.shared == nodes == nearest.printed.size:
        return _("Its nodes hold the same rows as yours, but some ask or answer otherwise.")
    message = _("Its tree has {size:,} nodes with rows, and {shared:,} of your {nodes:,} are among them.")
    return message.format(size=nearest.printed.size, shared=nearest.shared, nodes=nodes)


class _Comparison:
    """Two nodes that hold the same rows: `here` in the given tree, and `there` in the algorithm's."""

    def __init__(
        self, search: Search, ours: Candidate, nearest: Candidate, algorithm: str, here: int, there: int
    ) -> None:
        self.search, self.given, self.ours = search, search.given.tree, ours.fitted.tree
        self.dataset, self.nearest = ours.fitted.training, nearest.fitted.tree
        self.here, self.there = here, there
        self.twin = int(search.given.twins_in(nearest.printed)[here])  # in the nearest tree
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
        if self.given.is_leaf(self.here):
            return self._answers() if self.ours.is_leaf(self.there) else self._given_stops()
        if self.ours.is_leaf(self.there):
            said = self._say(_("Your tree splits on {yours}, where {algorithm} stops."))
            cause: Cause = "pruning" if self.ours.reason[self.there] in PRUNING else "limit"
            return cause, [said, why_a_leaf(self.ours, self.there)]
        return self._splits()

    def _answers(self) -> Finding:
        said = self._say(_("Your tree answers {yours}, and {algorithm} answers {ours}."))
        counts = self.given.counts(self.here)
        if counts.get(int(self.given.prediction[self.here]), 0) >= max(counts.values()) - CLASS_TIE:
            return "tie", [said, _("The two classes are equally common here, so both answers are right.")]
        return "answer", [said, self._say(_("Among the table's rows here, {ours} is the commonest class."))]

    def _given_stops(self) -> Finding:
        said = self._say(_("Your tree stops, where {algorithm} splits on {ours}."))
        if self.twin == NONE or not self.nearest.is_leaf(self.twin):
            unknown = _("No limit that was tried stops here. It may have been pruned, or stopped by hand.")
            return "pruning", [said, unknown]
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
            found.append(
                (
                    "branching",
                    _("Your tree had numbers for the categories, so it could only cut them in that order."),
                )
            )
        elif change.branching and source and source.encoding == "one-hot":
            found.append(("one-hot", _("One-hot columns can only set one value against the rest.")))
        elif change.branching:
            way = _(recipes.CHOICES[change.branching])
            found.append(
                ("branching", _("Your tree branches on categories otherwise: {way}.").format(way=way))
            )
        if change.scoring:
            found.append(
                (
                    "criterion",
                    _("Your tree picks by another criterion: {measure}.").format(
                        measure=_criterion(self.ours.model, change.scoring)
                    ),
                )
            )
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
