"""A node that somebody's own choices have led to. Its rows, scores and stop are the engine's."""

import hashlib
import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from threading import Lock
from typing import NamedTuple

import numpy as np
from cachetools import LRUCache, cached

from gaintree.engine.arrays import AnyArray, Floats, Ints
from gaintree.engine.dataset import Dataset, Sample, is_missing
from gaintree.engine.kernel_inputs import SLACK
from gaintree.engine.model import Model
from gaintree.engine.notation import show_number
from gaintree.engine.splits.branch_stats import BranchStats, branch_stats
from gaintree.engine.splits.gains import GainTable, decrease_and_score, gain_table, stopping_reason
from gaintree.engine.splits.samples import branch_of, branch_sample
from gaintree.engine.tree import NONE, Reason
from gaintree.wording import labels
from webapp.ids import derived_id

REMEMBERED_BYTES = 64_000_000


class Branch(NamedTuple):
    feature: str
    test: str  # `= Sunny`, or `≤ 77.5`
    steps: tuple[str, ...]  # what takes it in a path: its values, or `<=` or `>`
    last_low: float | None = None  # the greatest value under a cut, which all its spellings share

    @property
    def name(self) -> str:
        return self.test.removeprefix("= ").removeprefix("∈ ")


@dataclass(frozen=True, eq=False)
class NodeSplit:
    """One way to split a node. Every branch has rows."""

    feature: int
    branches: list[Branch]
    taken: Ints  # for each row at the node, its branch, or NONE for a missing value
    parts: BranchStats
    impurity_decrease: float
    score: float


@dataclass(frozen=True, eq=False)
class Source:
    """What the nodes of one table share."""

    dataset: Dataset

    @cached_property
    def digest(self) -> bytes:
        """The same for the same rows and recipe, however often they are read from the database."""
        cells = np.array([*self.dataset.columns, self.dataset.target], float)
        return hashlib.sha256(repr(self.dataset.model).encode() + cells.tobytes()).digest()


@dataclass(frozen=True, eq=False)
class Node:
    """Nodes are remembered between requests, so what is worked out at one is worked out once."""

    source: Source
    sample: Sample
    path: tuple[Branch, ...] = ()
    _usual: dict[int, NodeSplit] = field(default_factory=dict, init=False)

    @classmethod
    def root(cls, dataset: Dataset) -> "Node":
        return _remembered(cls(Source(dataset), dataset.all_rows()))

    @property
    def dataset(self) -> Dataset:
        return self.source.dataset

    @property
    def model(self) -> Model:
        return self.source.dataset.model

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
    def stop(self) -> Reason | None:
        """Why the grower makes it a leaf whatever the scores are."""
        return self._stop(split_nearly_pure=False)

    @cached_property
    def may_split(self) -> bool:
        """The grower takes under a tenth of a row of other classes for none. A student need not."""
        return self._stop(split_nearly_pure=True) is None

    def _stop(self, split_nearly_pure: bool) -> Reason | None:
        reason = stopping_reason(self.dataset, self.counts, len(self.path), split_nearly_pure)
        if reason != Reason.BEST:
            return reason
        return None if self.table.best else self.table.reason

    @cached_property
    def proposed(self) -> NodeSplit | None:
        """The winner of the gain table, if the node may be split and that gains enough."""
        return self.usual(self.table.best[0]) if self.may_split and self.table.reason == Reason.BEST else None

    @property
    def best(self) -> NodeSplit | None:
        """What the grower does here; None for a leaf."""
        return None if self.stop else self.proposed

    @property
    def gainless(self) -> bool:
        """Whether a leaf is right: the grower makes one, or a split that gains nothing."""
        return self.best is None or self.best.impurity_decrease <= SLACK

    def _cells(self, feature: int) -> AnyArray:
        return self.dataset.take(feature, self.sample.rows)

    def values(self, feature: int) -> list[int]:
        """The codes of a category's values here."""
        cells = self._cells(feature)
        return sorted(set(cells[~is_missing(cells)].tolist()))

    def usual(self, feature: int) -> NodeSplit | None:
        """The split that the gain table has for a feature."""
        if feature in self.varied and feature not in self._usual:
            self._usual[feature] = self._from_table(feature)
        return self._usual.get(feature)

    def _from_table(self, feature: int) -> NodeSplit:
        split, cells = self.table.splits[feature], self._cells(feature)
        taken = branch_of(cells, split.threshold, split.values, split.branches)
        branches = self._branches(feature, taken, split.threshold)
        return NodeSplit(feature, branches, taken, split.parts, split.impurity_decrease, split.score)

    def allows(self, node_split: NodeSplit) -> bool:
        recipe, single = self.model.recipe, any(len(branch.steps) == 1 for branch in node_split.branches)
        enough = np.count_nonzero(node_split.parts.sizes >= (recipe.min_leaf or 0) - SLACK) >= 2
        return bool(enough and (single or recipe.branching != "one-vs-rest"))

    def cut(self, feature: int, threshold: float) -> NodeSplit | None:
        taken = branch_of(self._cells(feature), threshold)
        return self._chosen(feature, taken, threshold) if 0 in taken and 1 in taken else None

    def halved(self, feature: int, first: Sequence[int]) -> NodeSplit | None:
        here = self.values(feature)
        halves = [[code for code in here if (code in first) == side] for side in (True, False)]
        return self.grouped(feature, sorted(halves))

    def grouped(self, feature: int, groups: list[list[int]]) -> NodeSplit | None:
        if len(groups) < 2 or not all(groups):
            return None
        branches = np.repeat(np.arange(len(groups)), [len(codes) for codes in groups])
        cells = self._cells(feature)
        return self._chosen(feature, branch_of(cells, None, np.concatenate(groups), branches), None)

    def _chosen(self, feature: int, taken: Ints, threshold: float | None) -> NodeSplit:
        parts = branch_stats(self.dataset, self.sample, taken)
        branches = self._branches(feature, taken, threshold)
        return NodeSplit(feature, branches, taken, parts, *decrease_and_score(self.model, parts))

    def _branches(self, feature: int, taken: Ints, threshold: float | None) -> list[Branch]:
        about, cells = self.model.features[feature], self._cells(feature)
        if threshold is not None:
            shown, last_low = show_number(threshold, about.notation), float(cells[taken == 0].max())
            signs = (("≤", "<="), (">", ">"))
            return [Branch(about.name, f"{sign} {shown}", (step,), last_low) for sign, step in signs]
        values, sides = about.values or (), sorted({*zip(cells.tolist(), taken.tolist(), strict=True)})
        groups = ([code for code, side in sides if side == branch] for branch in range(taken.max() + 1))
        return [
            Branch(about.name, labels.subset(about, codes, labels.PRINTED), tuple(values[c] for c in codes))
            for codes in groups
        ]

    def children(self, node_split: NodeSplit) -> list["Node"]:
        unknown = node_split.taken == NONE
        samples = (
            branch_sample(self.sample, node_split.taken == at, unknown)
            for at in range(len(node_split.branches))
        )
        return [
            _remembered(Node(self.source, sample, (*self.path, branch)))
            for sample, branch in zip(samples, node_split.branches, strict=True)
        ]


def _size(node: Node) -> int:
    """Roughly, in bytes, with its gain table and the table that it keeps alive."""
    return (1500 + 8 * len(node.sample.rows)) * (len(node.model.features) + 3)


@cached(LRUCache(REMEMBERED_BYTES, _size), key=lambda node: (node.source.digest, node.path), lock=Lock())
def _remembered(node: Node) -> Node:
    """The first node that was made for this place in this table."""
    return node


def solution(node: Node) -> Iterator[tuple[Node, NodeSplit | None]]:
    """The tree that the grower makes from here, in preorder, without empty leaves."""
    yield node, node.best
    for child in node.children(node.best) if node.best else []:
        yield from solution(child)
