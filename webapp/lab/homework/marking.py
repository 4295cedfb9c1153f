"""Mark one node's answer, step by step."""

from dataclasses import dataclass
from functools import cached_property
from statistics import fmean
from typing import NamedTuple

import numpy as np

from webapp.engine.gains import Standing
from webapp.engine.packing import SLACK
from webapp.errors import Refusal
from webapp.i18n import _
from webapp.lab.homework import slips
from webapp.lab.homework.answers import Answer, chosen_way, feature_at, figure, position
from webapp.lab.homework.nodes import Node, Way
from webapp.lab.homework.rounding import Hand, Span

BLANK = "blank"
WORTH_TRYING = 20  # units of the last decimal; a cut that is worse by more is not tried against the best
MOST_TRIED, MOST_SLIPPED = 6, 2  # of a feature's cuts or subsets, since each is worked in every habit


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
    marker = _Marker(Hand(node, decimals), {at: x for at, x in read.items() if x is not None}, way)
    steps = [marker.impurity(entropy), *marker.scores()]
    given = [step for step in steps if step.mistake != BLANK]
    if answer.leaf is not None:
        return [*given, marker.leaf(node.model.classes[position(node.model.classes, answer.leaf, "leaf")])]
    if answer.feature is None:
        # The blanks are named at a leaf too, or an unfinished answer would tell which nodes are leaves.
        return [*steps, Step("feature", False, BLANK)]
    return [*(given if node.stop else steps), marker.split(feature_at(node, answer.feature), way)]


@dataclass(frozen=True, eq=False)
class _Marker:
    hand: Hand
    typed: dict[int, float]
    chosen: Way | None

    @property
    def node(self) -> Node:
        return self.hand.node

    @cached_property
    def ways(self) -> dict[int, list[Way]]:
        """For each feature, splits that work by hand may find the best. The grower's is first."""
        tried = {at: [] if self.node.stop == "pure" else self._worth_trying(at) for at in self.node.varied}
        return {at: [w for w in ways if self.hand.may_prefer(w, ways[0])] for at, ways in tried.items()}

    def _worth_trying(self, feature: int) -> list[Way]:
        """The best few, the few that score most like the student's figure, and the student's own."""
        near = self.node.near_usual(feature, WORTH_TRYING * 10.0**-self.hand.decimals)
        others, typed = near[1:], self.typed.get(feature)
        ways = near[:1] + sorted(others, key=lambda way: -way.fall)[:MOST_TRIED]
        if typed is not None:
            ways += sorted(others, key=lambda way: abs(way.score - typed))[:MOST_TRIED]
        if self.chosen and self.chosen.feature == feature:
            ways += [way for way in others if np.array_equal(way.taken, self.chosen.taken)]
        return list({way.taken.tobytes(): way for way in ways}.values())

    @cached_property
    def spans(self) -> dict[int, list[Span]]:
        """With no split to make, a feature scores 0."""
        return {at: [*map(self.hand.score, ways)] or [Span(0, 0, 0)] for at, ways in self.ways.items()}

    @cached_property
    def sound(self) -> dict[int, float]:
        """The student's scores that are right."""
        return {at: x for at, x in self.typed.items() if any(s.holds(x) for s in self.spans.get(at, []))}

    @cached_property
    def falls(self) -> dict[int, Span]:
        """Of the features that the recipe's limits let through."""
        running = (at for at in self.ways if self.node.table.splits[at].standing <= Standing.BELOW_AVERAGE)
        return {at: self.hand.fall(self.ways[at][0]) for at in running}

    def _figure(self, name: str, typed: float | None, right: list[Span], slipped: slips.Slipped) -> Step:
        if typed is None:
            return Step(name, False, BLANK)
        if any(span.holds(typed) for span in right):
            return Step(name, True)
        return Step(name, False, slips.recognise(typed, right, slipped, self.hand.decimals))

    def impurity(self, typed: float | None) -> Step:
        return self._figure("entropy", typed, [self.hand.impurity()], slips.of_impurity(self.hand))

    def scores(self) -> list[Step]:
        """A feature that has one value here is no step, unless it is given a score other than 0."""
        return [
            self._figure(
                f"gain:{feature.name}",
                self.typed.get(at),
                self.spans.get(at, []),
                slips.of_score(self.hand, at, self.ways.get(at, [])[:MOST_SLIPPED]),
            )
            for at, feature in enumerate(self.node.model.features)
            if at in self.ways or abs(self.typed.get(at, 0)) > 10.0**-self.hand.decimals + SLACK
        ]

    def leaf(self, label: str) -> Step:
        if not self._may_stop():
            return Step("feature", False, "early-leaf")
        return Step("leaf", True) if label in self.node.majority else Step("leaf", False, "minority")

    def _may_stop(self) -> bool:
        if self.node.best is None:
            return True
        if least := self.node.model.recipe.min_gain:
            return self.falls[self.node.best.feature].least <= least
        unit = 10.0**-self.hand.decimals
        return all(fall.exact < unit or self.sound.get(at, 1) <= 0 for at, fall in self.falls.items())

    def split(self, feature: int, way: Way | None) -> Step:
        least = self.node.model.recipe.min_gain or 0
        if self.node.stop or (not self.node.best and self.falls[self.node.table.best[0]].most < least):
            return Step("feature", False, "late-leaf")
        if way is None or feature not in self.falls:
            return Step("feature", False)
        if self._beaten(feature):
            scores = {at: self.node.table.splits[at].score for at in self.falls}
            lowest = scores[feature] <= min(scores.values()) + SLACK
            return Step("feature", False, "lowest-score" if lowest else "not-highest")
        if self.node.table.average is not None and self.falls[feature].most < self._average.least:
            return Step("feature", False, "below-average")
        if not (self.node.allows(way) and self.hand.may_prefer(way, self.ways[feature][0])):
            return Step("feature", False, "wrong-cut")
        return Step("feature", True)

    @cached_property
    def _average(self) -> Span:
        return self.hand.written(Span(*map(fmean, zip(*self.falls.values(), strict=True))))

    def _beaten(self, feature: int) -> bool:
        """By a rival that surely may win, both in truth and by the student's own rightly rounded scores."""
        ours, top = max(way.score for way in self.ways[feature]), max(f.exact for f in self.falls.values())
        for rival, fall in self.falls.items():
            may_win = self.node.table.average is None or fall.least >= self._average.most or fall.exact == top
            level = {feature, rival} <= self.sound.keys() and self.sound[feature] >= self.sound[rival]
            if may_win and not level and min(way.score for way in self.ways[rival]) > ours + SLACK:
                return True
        return False
