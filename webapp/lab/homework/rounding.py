"""What honest work by hand can make of a figure.

A *habit* says which kinds of intermediate result are shortened, to how many decimals, and whether by rounding
or by truncating. The arithmetic is done once for every habit, side by side along the first axis. A figure is
right when it lies between the least and the greatest outcome.
"""

import math
from dataclasses import dataclass
from functools import cached_property
from itertools import product
from typing import NamedTuple

import numpy as np

from webapp.engine.arrays import Floats
from webapp.engine.impurities import shares
from webapp.engine.packing import SLACK
from webapp.lab.homework.nodes import Node, Way

STAGES = ("row weight", "share", "logarithm", "term", "impurity", "branch weight", "product")
# The columns: whether it truncates, how many spare decimals it keeps, then whether it shortens each stage.
HABITS = np.array(list(product((0, 1), repeat=2 + len(STAGES))))


def shortened(numbers: Floats, decimals: int | Floats, truncated: bool | Floats) -> Floats:
    scale = 10.0**decimals
    return np.asarray(np.sign(numbers) * np.floor(abs(numbers) * scale + (1 - truncated) / 2 + 1e-7) / scale)


class Span(NamedTuple):
    exact: float
    least: float
    most: float

    def holds(self, number: float) -> bool:
        return self.least - SLACK <= number <= self.most + SLACK

    def __neg__(self) -> "Span":
        return Span(-self.exact, -self.most, -self.least)

    def minus(self, other: "Span") -> "Span":
        return Span(self.exact - other.exact, self.least - other.most, self.most - other.least)

    def times(self, other: "Span") -> "Span":
        ends = [a * b for a in self[1:] for b in other[1:]]
        return Span(self.exact * other.exact, min(ends), max(ends))


@dataclass(frozen=True, eq=False)
class Hand:
    """The arithmetic at a node. The fields with defaults are there to go wrong as students do."""

    node: Node
    decimals: int
    base: float = 2
    weighted: bool = True
    other_impurity: bool = False  # entropy for Gini, or Gini for entropy
    gap_branch: bool = True  # the gaps count as a branch in the split information

    def impurity(self) -> Span:
        counts = self._weights @ self._classes
        return self._span(self._impurity(counts))

    def left_over(self, way: Way) -> Span:
        """The conditional entropy, or the Gini index."""
        return self._span(self._averaged(way))

    def before(self, way: Way) -> Span:
        """The impurity of the rows that know the feature."""
        return self._span(self._before(way))

    def fall(self, way: Way, unscaled: Span | None = None) -> Span:
        """`unscaled` takes the place of the difference between the two impurities."""
        fall = self.written(unscaled) if unscaled else self._difference(way)
        if way.parts.unknown:
            known = self._counts(way).sum(axis=(1, 2)) / self._weights.sum(axis=1)
            fall = self.written(fall.times(self._span(known)))
        return fall

    def score(self, way: Way, unscaled: Span | None = None) -> Span:
        fall = self.fall(way, unscaled)
        if self.node.model.recipe.criterion != "gain-ratio":
            return fall
        unknown = self._weights @ (way.taken < 0) * self.gap_branch
        sizes = np.column_stack([self._counts(way).sum(axis=2), unknown])
        exact, least, most = self._span(self._impurity(sizes, gini=False))
        unit = 10.0**-self.decimals
        return self.written(fall.times(Span(1 / exact, 1 / max(most, unit), 1 / max(least, unit))))

    def may_prefer(self, way: Way, other: Way) -> bool:
        """Whether some habit finds a cut, or a pair of subsets, no worse than another."""
        ours, theirs = (self._short("product", self._averaged(each)) for each in (way, other))
        return bool((ours <= theirs + SLACK).any())

    def written(self, span: Span) -> Span:
        """A result may itself be left as it is, rounded or truncated."""
        ends = np.array(span[1:])
        forms = [shortened(ends, self.decimals + spare, cut) for spare in range(4) for cut in (False, True)]
        return Span(span.exact, float(np.min([ends, *forms])), float(np.max([ends, *forms])))

    def _difference(self, way: Way) -> Span:
        """Habit by habit. Either side may be written down first, and the node's own may be a calculator's."""
        before, after = self._before(way), self._averaged(way)
        exact = np.full_like(before, before[0])
        firsts = (before, self._short(None, before), exact, self._short(None, exact))
        return self._span(np.concatenate([a - b for a in firsts for b in (after, self._short(None, after))]))

    def _span(self, by_habit: Floats) -> Span:
        """The first habit shortens nothing."""
        return self.written(Span(float(by_habit[0]), float(by_habit.min()), float(by_habit.max())))

    def _short(self, stage: str | None, numbers: Floats) -> Floats:
        """Without a stage, every habit shortens them."""
        truncates, spare, *shortens = HABITS.T.reshape(-1, len(HABITS), *[1] * (numbers.ndim - 1))
        short = shortened(numbers, self.decimals + spare, truncates)
        return np.where(shortens[STAGES.index(stage)], short, numbers) if stage else short

    @cached_property
    def _weights(self) -> Floats:
        weights = np.tile(self.node.sample.weights, (len(HABITS), 1))
        short = self._short("row weight", weights)
        return np.where(short > 0, short, weights)

    @cached_property
    def _classes(self) -> Floats:
        return np.asarray(
            np.eye(len(self.node.model.classes))[self.node.dataset.target[self.node.sample.rows]]
        )

    @cached_property
    def _counted(self) -> dict[Way, Floats]:
        return {}

    def _counts(self, way: Way) -> Floats:
        """By habit, branch and class."""
        if way not in self._counted:
            masks = (way.taken == branch for branch in range(len(way.branches)))
            self._counted[way] = np.stack([self._weights[:, m] @ self._classes[m] for m in masks], axis=1)
        return self._counted[way]

    def _before(self, way: Way) -> Floats:
        return self._impurity(self._counts(way).sum(axis=1))

    def _impurity(self, counts: Floats, gini: bool | None = None) -> Floats:
        if gini is None:
            gini = (self.node.model.recipe.criterion == "gini") != self.other_impurity
        p = self._short("share", shares(counts))
        if gini:
            # Gini has no logarithm, so that column picks between the two ways in which books write it.
            by_squares = HABITS[:, 2 + STAGES.index("logarithm")].reshape(-1, *[1] * (p.ndim - 2))
            squares, products = (self._short("term", terms).sum(axis=-1) for terms in (p * p, p * (1 - p)))
            return self._short("impurity", np.where(by_squares, 1 - squares, products))
        logarithms = self._short("logarithm", -np.log(np.where(p > 0, p, 1)) / math.log(self.base))
        return self._short("impurity", self._short("term", p * logarithms).sum(axis=-1))

    def _averaged(self, way: Way) -> Floats:
        counts = self._counts(way)
        sizes = counts.sum(axis=2) if self.weighted else np.ones(counts.shape[:2])
        weights = self._short("branch weight", shares(sizes))
        return np.asarray(self._short("product", weights * self._impurity(counts)).sum(axis=1))
