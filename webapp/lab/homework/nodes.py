"""A node that somebody's own choices have led to, and the ways to split it."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations
from typing import NamedTuple

import numpy as np

from webapp.engine.arrays import Floats, Ints
from webapp.engine.dataset import Dataset, Sample, gaps
from webapp.engine.gains import GainTable, gain_table
from webapp.engine.impurities import impurity_of
from webapp.engine.midpoint import thresholds
from webapp.engine.model import Model
from webapp.engine.notation import show_number
from webapp.engine.packing import NEARLY_PURE, SLACK, TIE
from webapp.engine.parts import Parts, parts_of
from webapp.engine.tree import NONE
from webapp.ids import derived_id
from webapp.lab.candidates import candidates
from webapp.render import labels

FEW_VALUES = 6


class Branch(NamedTuple):
    feature: str
    test: str  # `= Sunny`, or `≤ 77.5`
    steps: tuple[str, ...]  # what takes it in a path: its values, or `<=` or `>`
    last_low: float | None = None  # the greatest value under a cut, which all its spellings share

    @property
    def name(self) -> str:
        return self.test.removeprefix("= ").removeprefix("∈ ")


@dataclass(frozen=True, eq=False)
class Way:
    """One way to split a node. Every branch has rows."""

    feature: int
    branches: list[Branch]
    taken: Ints  # for each row at the node, its branch, or NONE for a gap
    parts: Parts
    fall: float
    score: float


@dataclass(frozen=True, eq=False)
class Node:
    dataset: Dataset
    sample: Sample
    path: tuple[Branch, ...] = ()

    @classmethod
    def root(cls, dataset: Dataset) -> "Node":
        return cls(dataset, dataset.everything())

    @property
    def model(self) -> Model:
        return self.dataset.model

    @cached_property
    def key(self) -> str:
        path = [(b.feature, b.test if b.last_low is None else b.last_low, b.steps) for b in self.path]
        return derived_id(json.dumps(path))[:12]

    @property
    def place(self) -> str:
        """Empty at the root."""
        return " › ".join(f"{branch.feature} {branch.test}" for branch in self.path)

    @cached_property
    def table(self) -> GainTable:
        return gain_table(self.dataset, self.sample)

    @cached_property
    def counts(self) -> Floats:
        target = self.dataset.target[self.sample.rows]
        return np.bincount(target, self.sample.weights, len(self.model.classes)).astype(float)

    @property
    def majority(self) -> list[str]:
        """All the classes that tie for it."""
        return [self.model.classes[c] for c in np.flatnonzero(self.counts >= self.counts.max() - SLACK)]

    @property
    def unused(self) -> list[int]:
        """A category that has a branch for each value is asked only once on a path."""
        used = {branch.feature for branch in self.path if self.model.recipe.branching == "values"}
        return [at for at, f in enumerate(self.model.features) if f.numeric or f.name not in used]

    @cached_property
    def varied(self) -> list[int]:
        """The features that have at least two values here."""
        return [at for at, split in enumerate(self.table.splits) if len(split.parts.sizes) > 1]

    @property
    def at_depth_limit(self) -> bool:
        return self.model.recipe.max_depth is not None and len(self.path) >= self.model.recipe.max_depth

    @cached_property
    def stop(self) -> str | None:
        """Why it is a leaf whatever the scores are."""
        if self.counts.sum() - self.counts.max() < NEARLY_PURE - SLACK:
            return "pure"
        if self.at_depth_limit or self.counts.sum() < (self.model.recipe.min_split or 0) - SLACK:
            return "limit"
        return None if self.table.best else "no-candidate"

    @cached_property
    def best(self) -> Way | None:
        """What the grower does here; None for a leaf."""
        way, least = None if self.stop else self.usual(self.table.best[0]), self.model.recipe.min_gain
        return None if way and least is not None and way.fall - TIE <= least else way

    @property
    def gainless(self) -> bool:
        """Whether a leaf is right: the grower makes one, or a split that gains nothing."""
        return self.best is None or self.best.fall <= SLACK

    def values(self, feature: int) -> list[int]:
        """The codes of a category's values here."""
        cells = self.dataset.take(feature, self.sample.rows)
        return sorted(set(cells[~gaps(cells)].tolist()))

    def usual(self, feature: int) -> Way | None:
        """The split that the gain table has for a feature."""
        split = self.table.splits[feature]
        if self.model.features[feature].numeric:
            return None if split.threshold is None else self.cut(feature, split.threshold)
        groups = [split.values[split.branches == branch].tolist() for branch in np.unique(split.branches)]
        return self.grouped(feature, groups)

    def near_usual(self, feature: int, margin: float) -> list[Way]:
        """That split, then each other cut or pair of subsets whose fall is within a margin of its fall."""
        usual, tried = self.usual(feature), candidates(self.dataset, self.sample, feature)
        if usual is None or tried is None:
            return [usual] if usual else []
        near = np.flatnonzero(abs(tried.falls - usual.fall) <= margin)
        if tried.first is None:
            cuts = thresholds(self.dataset, feature, tried.values[near], tried.values[near + 1])
            ways = [self.cut(feature, cut) for cut in cuts.tolist()]
        else:
            halves, (one, *others) = (
                [tried.values[first].tolist() for first in tried.first[near]],
                tried.values,
            )
            if len(others) < FEW_VALUES:  # a student tries them all, also those that the grower can rule out
                halves = [[one, *more] for size in range(len(others)) for more in combinations(others, size)]
            ways = [self.halved(feature, half) for half in halves]
        return [usual, *(w for w in ways if w and self.allows(w) and abs(w.fall - usual.fall) <= margin)]

    def allows(self, way: Way) -> bool:
        recipe, single = self.model.recipe, any(len(branch.steps) == 1 for branch in way.branches)
        enough = np.count_nonzero(way.parts.sizes >= (recipe.min_leaf or 0) - SLACK) >= 2
        return bool(enough and (single or recipe.branching != "one-vs-rest"))

    def cut(self, feature: int, threshold: float) -> Way | None:
        cells, about = self.dataset.take(feature, self.sample.rows), self.model.features[feature]
        if not (cells <= threshold).any() or not (cells > threshold).any():
            return None
        shown, last_low = show_number(threshold, about.notation), float(cells[cells <= threshold].max())
        branches = [
            Branch(about.name, f"{sign} {shown}", (step,), last_low)
            for sign, step in (("≤", "<="), (">", ">"))
        ]
        return self._way(feature, branches, np.where(gaps(cells), NONE, cells > threshold))

    def halved(self, feature: int, first: Sequence[int]) -> Way | None:
        here = self.values(feature)
        halves = [[code for code in here if (code in first) == side] for side in (True, False)]
        return self.grouped(feature, sorted(halves))

    def grouped(self, feature: int, groups: list[list[int]]) -> Way | None:
        if len(groups) < 2 or not all(groups):
            return None
        about = self.model.features[feature]
        values = about.values or ()
        branch_of = np.full(len(values) + 1, NONE)  # the code of a gap reaches the last
        for branch, codes in enumerate(groups):
            branch_of[codes] = branch
        branches = [
            Branch(about.name, labels.subset(about, codes, labels.PRINTED), tuple(values[c] for c in codes))
            for codes in groups
        ]
        return self._way(feature, branches, branch_of[self.dataset.take(feature, self.sample.rows)])

    def _way(self, feature: int, branches: list[Branch], taken: Ints) -> Way:
        parts = parts_of(self.dataset, self.sample, taken)
        fall = parts.fall(impurity_of(self.model))
        score = parts.gain_ratio or 0.0 if self.model.recipe.criterion == "gain-ratio" else fall
        return Way(feature, branches, taken, parts, fall, score)

    def children(self, way: Way) -> list["Node"]:
        """A row with a gap goes down every branch, with a share of its weight."""
        found, unknown, sizes = [], way.taken == NONE, way.parts.sizes
        for number, branch in enumerate(way.branches):
            weights = self.sample.weights * np.where(unknown, sizes[number] / sizes.sum(), 1)
            kept = unknown | (way.taken == number)
            sample = Sample(self.sample.rows[kept], weights[kept])
            found.append(Node(self.dataset, sample, (*self.path, branch)))
        return found


def solution(node: Node) -> Iterator[tuple[Node, Way | None]]:
    """The tree that the grower makes from here, in preorder, without empty leaves."""
    yield node, node.best
    for child in node.children(node.best) if node.best else []:
        yield from solution(child)
