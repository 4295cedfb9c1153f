"""Tell which nodes of two trees hold the same rows of one table, however the trees word their questions.

Each row gets a random number, and a node's fingerprint is the sum of those of its rows.
"""

from collections import deque
from dataclasses import dataclass

import numpy as np

from gaintree.engine.arrays import Floats, Ints
from gaintree.engine.dataset import Dataset
from gaintree.engine.predict import classify
from gaintree.engine.tree import NONE, Tree

TOLERANCE = 1e-12  # the rounding of a long sum, as a share of it


@dataclass(frozen=True, eq=False)
class Fingerprinted:
    tree: Tree
    fingerprints: Floats  # by node

    @classmethod
    def of(cls, tree: Tree, dataset: Dataset) -> "Fingerprinted":
        numbers, sums, done = np.random.default_rng(0).uniform(1, 2, len(dataset)), np.zeros(len(tree)), 0
        for batch in classify(tree, dataset.matrix(tree.used_features)):
            of_stops = np.repeat(numbers[done : done + len(batch)], np.diff(batch.start))
            sums += np.bincount(batch.stop, batch.share * of_stops, len(tree))
            done += len(batch)
        for depth in range(tree.height, 0, -1):  # a running sum over all nodes would round too much
            nodes = np.flatnonzero(tree.depth == depth)
            np.add.at(sums, tree.parent[nodes], sums[nodes])
        return cls(tree, sums)

    @property
    def size(self) -> int:
        """Nodes that no row reaches do not count."""
        return int(np.count_nonzero(self.tree.weight))

    def twins_in(self, other: "Fingerprinted") -> Ints:
        """For each node, one of the other tree that holds the same rows, or NONE."""
        order = np.argsort(other.fingerprints, kind="stable")
        margin = self.fingerprints * TOLERANCE
        nearest = order[
            np.searchsorted(other.fingerprints[order], self.fingerprints - margin).clip(max=len(order) - 1)
        ]
        same = np.abs(other.fingerprints[nearest] - self.fingerprints) <= margin
        return np.where(same & (self.tree.weight > 0), nearest, NONE)

    def filled_children(self, node: int) -> list[int]:
        """In the order of their fingerprints."""
        children = [child for child in self.tree.children(node) if self.tree.weight[child]]
        return sorted(children, key=self.fingerprints.__getitem__)


def first_difference(one: Fingerprinted, other: Fingerprinted) -> tuple[int, int] | None:
    """The topmost pair of nodes that hold the same rows, but part them otherwise or name another class."""
    todo = deque([(0, 0)])
    while todo:
        here, there = todo.popleft()
        first, second = one.filled_children(here), other.filled_children(there)
        if len(first) != len(second) or _name(one.tree, here) != _name(other.tree, there):
            return here, there
        if first and not np.allclose(
            one.fingerprints[first], other.fingerprints[second], rtol=TOLERANCE, atol=0
        ):
            return here, there
        todo += sorted(zip(first, second, strict=True))
    return None


def _name(tree: Tree, node: int) -> str | float | None:
    """The answers of a regression tree are left aside, since printouts round them."""
    if tree.is_leaf(node):
        return None if tree.model.regression else tree.answer(node)
    return tree.split_feature(node).name
