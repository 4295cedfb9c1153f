"""Mark one node's answer, step by step."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from gaintree.engine.kernel_inputs import SLACK
from gaintree.engine.splits.gains import FeatureStatus
from gaintree.errors import Refusal
from gaintree.i18n import _
from webapp.homework.marking import slips
from webapp.homework.marking.answers import StudentAnswer, chosen_split, feature_at, figure, position
from webapp.homework.marking.arithmetic import Arithmetic
from webapp.homework.marking.margins import AcceptedRange, impurity_span, margin_of, score_spans, tied_scores
from webapp.homework.marking.nodes import Node, NodeSplit

BLANK = "blank"
NEARLY_ZERO = 0.008  # a gain that work by hand may turn into 0, with however few decimals it is typed


class StepMark(NamedTuple):
    name: str  # entropy, gain:FEATURE, feature or leaf
    right: bool
    mistake: str | None = None  # a slip, or BLANK


def first_wrong(steps: list[StepMark]) -> StepMark | None:
    return next((step for step in steps if not step.right), None)


def mark(node: Node, answer: StudentAnswer, decimals: int) -> list[StepMark]:
    """A leaf needs no figures, but those that come with one are marked."""
    if answer.feature is not None and answer.leaf is not None:
        raise Refusal(_("Give a feature to split on or the class of a leaf, not both."), "leaf")
    entropy = figure(answer.entropy, "entropy")
    read = {feature_at(node, f, "gains"): figure(text, f"gain:{f}") for f, text in answer.gains.items()}
    node_split = chosen_split(node, answer)
    marker = _Marker(node, decimals, {at: x for at, x in read.items() if x is not None}, node_split)
    steps = [marker.impurity(entropy), *marker.scores()]
    given = [step for step in steps if step.mistake != BLANK]
    if answer.leaf is not None:
        return [*given, marker.leaf(node.model.classes[position(node.model.classes, answer.leaf, "leaf")])]
    if answer.feature is None:
        # The blanks are named at a leaf too, or an unfinished answer would tell which nodes are leaves.
        return [*steps, StepMark("feature", False, BLANK)]
    return [*(given if node.stop else steps), marker.split()]


@dataclass(frozen=True, eq=False)
class _Marker:
    node: Node
    decimals: int
    typed: dict[int, float]  # the scores, by feature
    chosen: NodeSplit | None

    @cached_property
    def margin(self) -> float:
        return margin_of(self.node.model, self.decimals)

    @cached_property
    def arithmetic(self) -> Arithmetic:
        """Nearly all work by hand lands within half the margin, so a slip is named only that close to it."""
        return Arithmetic(self.node, self.margin / 2)

    def _spans(self, feature: int) -> Iterator[AcceptedRange]:
        """With one value here, a feature scores 0."""
        if feature not in self.node.varied:
            return iter([AcceptedRange(0, self.margin)])
        return score_spans(self.node, feature, self.margin)

    @cached_property
    def sound(self) -> dict[int, float]:
        """The student's scores that are right."""
        return {at: x for at, x in self.typed.items() if any(span.holds(x) for span in self._spans(at))}

    @cached_property
    def impurity_decreases(self) -> dict[int, float]:
        """Of the features that the recipe's limits let through."""
        splits = enumerate(self.node.table.splits)
        return {
            at: split.impurity_decrease for at, split in splits if split.status <= FeatureStatus.BELOW_AVERAGE
        }

    def impurity(self, typed: float | None) -> StepMark:
        if typed is None:
            return StepMark("entropy", False, BLANK)
        if (right := impurity_span(self.node, self.margin)).holds(typed):
            return StepMark("entropy", True)
        slipped = slips.of_impurity(self.arithmetic)
        return StepMark("entropy", False, slips.recognise(typed, right.exact, slipped, self.decimals))

    def scores(self) -> list[StepMark]:
        """A feature that has one value here is no step, unless it is given a score other than 0."""
        wrong = self.typed.keys() - self.sound.keys()
        return [self._score(at) for at in sorted({*self.node.varied, *wrong})]

    def _score(self, feature: int) -> StepMark:
        name = f"gain:{self.node.model.features[feature].name}"
        if feature not in self.typed:
            return StepMark(name, False, BLANK)
        if feature in self.sound:
            return StepMark(name, True)
        slipped, right = slips.of_score(self.arithmetic, feature), next(self._spans(feature))
        return StepMark(
            name, False, slips.recognise(self.typed[feature], right.exact, slipped, self.decimals)
        )

    def leaf(self, label: str) -> StepMark:
        if not self._may_stop():
            return StepMark("feature", False, "early-leaf")
        return StepMark("leaf", True) if label in self.node.majority else StepMark("leaf", False, "minority")

    def _may_stop(self) -> bool:
        if self.node.best is None:
            return True
        if least := self.node.model.recipe.min_gain:
            return self.node.best.impurity_decrease - self.margin <= least
        unit = 10.0**-self.decimals
        return all(
            impurity_decrease < unit or (impurity_decrease <= NEARLY_ZERO and self.sound.get(at, 1) <= 0)
            for at, impurity_decrease in self.impurity_decreases.items()
        )

    def split(self) -> StepMark:
        node_split, table, least = self.chosen, self.node.table, self.node.model.recipe.min_gain or 0
        if not self.node.may_split or self.impurity_decreases[table.best[0]] + self.margin < least:
            return StepMark("feature", False, "late-leaf")
        if node_split is None or node_split.feature not in self.impurity_decreases:
            return StepMark("feature", False)
        if any(
            self._beats(rival, node_split) for rival in self.impurity_decreases if rival != node_split.feature
        ):
            lowest = (
                table.splits[node_split.feature].score
                <= min(table.splits[at].score for at in self.impurity_decreases) + SLACK
            )
            return StepMark("feature", False, "lowest-score" if lowest else "not-highest")
        if (
            table.average is not None
            and self.impurity_decreases[node_split.feature] + self.margin < table.average
        ):
            return StepMark("feature", False, "below-average")
        if (
            not self.node.allows(node_split)
            or node_split.impurity_decrease + self.margin < self.impurity_decreases[node_split.feature]
        ):
            return StepMark("feature", False, "wrong-cut")
        return StepMark("feature", True)

    def _beats(self, rival: int, node_split: NodeSplit) -> bool:
        """Whether a rival surely may win, and scores more in truth and by the student's right figures."""
        feature, table = node_split.feature, self.node.table
        if table.average is not None and self.impurity_decreases[rival] - self.margin < table.average:
            return False
        looks_best = {feature, rival} <= self.sound.keys() and self.sound[feature] >= self.sound[rival]
        if looks_best and self._within_margin(feature, rival):
            return False
        ours = table.splits[feature].score
        if table.splits[rival].score <= ours + SLACK:
            return False
        return min(tied_scores(self.node, rival)) > max(tied_scores(self.node, feature)) + SLACK

    def _within_margin(self, feature: int, rival: int) -> bool:
        """Figures at opposite ends of their margins do not make a clear loser win."""
        rivals = list(self._spans(rival))
        least, widest = min(span.exact for span in rivals), max(span.margin for span in rivals)
        return any(least - span.exact <= max(span.margin, widest) for span in self._spans(feature))
