"""Mark one node's answer, step by step."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from gaintree.engine.gains import Standing
from gaintree.engine.packing import SLACK
from gaintree.errors import Refusal
from gaintree.i18n import _
from webapp.homework.marking import slips
from webapp.homework.marking.answers import Answer, chosen_way, feature_at, figure, position
from webapp.homework.marking.arithmetic import Arithmetic
from webapp.homework.marking.margins import Span, impurity_span, margin_of, score_spans, tied_scores
from webapp.homework.marking.nodes import Node, Way

BLANK = "blank"
NEARLY_ZERO = 0.008  # a gain that work by hand may turn into 0, with however few decimals it is typed


class Step(NamedTuple):
    name: str  # entropy, gain:FEATURE, feature or leaf
    right: bool
    mistake: str | None = None  # a slip, or BLANK


def first_wrong(steps: list[Step]) -> Step | None:
    return next((step for step in steps if not step.right), None)


def mark(node: Node, answer: Answer, decimals: int) -> list[Step]:
    """A leaf needs no figures, but those that come with one are marked."""
    if answer.feature is not None and answer.leaf is not None:
        raise Refusal(_("Give a feature to split on or the class of a leaf, not both."), "leaf")
    entropy = figure(answer.entropy, "entropy")
    read = {feature_at(node, f, "gains"): figure(text, f"gain:{f}") for f, text in answer.gains.items()}
    way = chosen_way(node, answer)
    marker = _Marker(node, decimals, {at: x for at, x in read.items() if x is not None}, way)
    steps = [marker.impurity(entropy), *marker.scores()]
    given = [step for step in steps if step.mistake != BLANK]
    if answer.leaf is not None:
        return [*given, marker.leaf(node.model.classes[position(node.model.classes, answer.leaf, "leaf")])]
    if answer.feature is None:
        # The blanks are named at a leaf too, or an unfinished answer would tell which nodes are leaves.
        return [*steps, Step("feature", False, BLANK)]
    return [*(given if node.stop else steps), marker.split()]


@dataclass(frozen=True, eq=False)
class _Marker:
    node: Node
    decimals: int
    typed: dict[int, float]  # the scores, by feature
    chosen: Way | None

    @cached_property
    def margin(self) -> float:
        return margin_of(self.node.model, self.decimals)

    @cached_property
    def arithmetic(self) -> Arithmetic:
        """Nearly all work by hand lands within half the margin, so a slip is named only that close to it."""
        return Arithmetic(self.node, self.margin / 2)

    def _spans(self, feature: int) -> Iterator[Span]:
        """With one value here, a feature scores 0."""
        if feature not in self.node.varied:
            return iter([Span(0, self.margin)])
        return score_spans(self.node, feature, self.margin)

    @cached_property
    def sound(self) -> dict[int, float]:
        """The student's scores that are right."""
        return {at: x for at, x in self.typed.items() if any(span.holds(x) for span in self._spans(at))}

    @cached_property
    def falls(self) -> dict[int, float]:
        """Of the features that the recipe's limits let through."""
        splits = enumerate(self.node.table.splits)
        return {at: split.fall for at, split in splits if split.standing <= Standing.BELOW_AVERAGE}

    def impurity(self, typed: float | None) -> Step:
        if typed is None:
            return Step("entropy", False, BLANK)
        if (right := impurity_span(self.node, self.margin)).holds(typed):
            return Step("entropy", True)
        slipped = slips.of_impurity(self.arithmetic)
        return Step("entropy", False, slips.recognise(typed, right.exact, slipped, self.decimals))

    def scores(self) -> list[Step]:
        """A feature that has one value here is no step, unless it is given a score other than 0."""
        wrong = self.typed.keys() - self.sound.keys()
        return [self._score(at) for at in sorted({*self.node.varied, *wrong})]

    def _score(self, feature: int) -> Step:
        name = f"gain:{self.node.model.features[feature].name}"
        if feature not in self.typed:
            return Step(name, False, BLANK)
        if feature in self.sound:
            return Step(name, True)
        slipped, right = slips.of_score(self.arithmetic, feature), next(self._spans(feature))
        return Step(name, False, slips.recognise(self.typed[feature], right.exact, slipped, self.decimals))

    def leaf(self, label: str) -> Step:
        if not self._may_stop():
            return Step("feature", False, "early-leaf")
        return Step("leaf", True) if label in self.node.majority else Step("leaf", False, "minority")

    def _may_stop(self) -> bool:
        if self.node.best is None:
            return True
        if least := self.node.model.recipe.min_gain:
            return self.node.best.fall - self.margin <= least
        unit = 10.0**-self.decimals
        return all(
            fall < unit or (fall <= NEARLY_ZERO and self.sound.get(at, 1) <= 0)
            for at, fall in self.falls.items()
        )

    def split(self) -> Step:
        way, table, least = self.chosen, self.node.table, self.node.model.recipe.min_gain or 0
        if not self.node.may_split or self.falls[table.best[0]] + self.margin < least:
            return Step("feature", False, "late-leaf")
        if way is None or way.feature not in self.falls:
            return Step("feature", False)
        if any(self._beats(rival, way) for rival in self.falls if rival != way.feature):
            lowest = (
                table.splits[way.feature].score <= min(table.splits[at].score for at in self.falls) + SLACK
            )
            return Step("feature", False, "lowest-score" if lowest else "not-highest")
        if table.average is not None and self.falls[way.feature] + self.margin < table.average:
            return Step("feature", False, "below-average")
        if not self.node.allows(way) or way.fall + self.margin < self.falls[way.feature]:
            return Step("feature", False, "wrong-cut")
        return Step("feature", True)

    def _beats(self, rival: int, way: Way) -> bool:
        """Whether a rival surely may win, and scores more in truth and by the student's right figures."""
        feature, table = way.feature, self.node.table
        if table.average is not None and self.falls[rival] - self.margin < table.average:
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
