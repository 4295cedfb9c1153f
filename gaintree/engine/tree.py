"""A grown tree, as flat arrays with one entry for each node, in preorder."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from enum import IntEnum
from functools import cached_property

import numpy as np

from gaintree.engine.arrays import Floats, Ints
from gaintree.engine.model import Feature, Model

NONE = -1  # the root's parent, and a leaf's feature
MOST_EMPTY_LEAVES = 12  # a node with more has one leaf that stands for them all
CLASS_TIE = 1e-10


class Reason(IntEnum):
    """Why a node is what it is. Stored trees hold these numbers, and JSON the names."""

    BEST = 0  # an inner node with the winner of its gain table
    BY_HAND = 1  # an inner node or a leaf
    PURE = 2
    NEARLY_PURE = 3
    NO_CANDIDATE = 4
    MAX_DEPTH = 5
    MIN_SPLIT = 6
    MIN_LEAF = 7
    MIN_GAIN = 8
    DEPTH_LIMIT = 9
    EMPTY = 10
    OTHER = 11  # the empty leaves of one node, folded into one; always the last child
    PRUNED = 12
    COLLAPSED = 13  # J48 undid a split that corrected no training row
    RAISED = 14  # an inner node or a leaf that pruning moved up, so it has more rows than it was grown with
    GIVEN = 15  # an inner node or a leaf of a tree that was made elsewhere

    @property
    def code(self) -> str:
        return self.name.lower().replace("_", "-")


@dataclass(frozen=True, eq=False)
class Tree:
    """Node 0 is the root, and the subtree of node `n` is `range(n, end[n])`."""

    model: Model
    parent: Ints
    end: Ints
    depth: Ints
    feature: Ints  # a position in `model.features`
    threshold: Floats  # NaN unless the node cuts a number; its first child is then `<=`
    reason: Ints
    weight: Floats  # how many rows reach the node
    prediction: Ints  # a position in `model.classes`
    # The codes of the values that lead into node n are `value[value_start[n]:value_start[n + 1]]`.
    value_start: Ints
    value: Ints
    # Likewise its classes and their weights, zeros left out.
    count_start: Ints
    count_class: Ints
    count_weight: Floats
    # In regression, these take the place of the classes.
    mean: Floats = field(default_factory=lambda: np.empty(0))
    variance: Floats = field(default_factory=lambda: np.empty(0))

    def __len__(self) -> int:
        return len(self.parent)

    def is_leaf(self, node: int) -> bool:
        return bool(self.feature[node] == NONE)

    def children(self, node: int) -> list[int]:
        found, child, end = [], node + 1, self.end[node]
        while child < end:
            found.append(child)
            child = int(self.end[child])
        return found

    def path(self, node: int) -> list[int]:
        """The nodes from the root down to this one."""
        nodes = [node]
        while nodes[-1]:
            nodes.append(int(self.parent[nodes[-1]]))
        return nodes[::-1]

    def paths_to(self, nodes: Iterable[int], root: int = 0) -> frozenset[int]:
        """These nodes and their ancestors, as far as they are in the subtree of `root`."""
        found, subtree = set(), range(root, int(self.end[root]))
        for node in nodes:
            while node in subtree and node not in found:
                found.add(node)
                node = int(self.parent[node])
        return frozenset(found)

    def split_feature(self, node: int) -> Feature:
        """The feature on which an inner node splits."""
        return self.model.features[int(self.feature[node])]

    def answer(self, node: int) -> str | float:
        if self.model.regression:
            return float(self.mean[node])
        return self.model.classes[int(self.prediction[node])]

    def codes(self, node: int) -> list[int]:
        """The values that take the branch into a node: none under a cut, and none for folded empty leaves."""
        if self.is_rest(node):
            parent = int(self.parent[node])
            (one,) = self.codes(parent + 1)
            return [code for code in range(len(self.split_feature(parent).values or ())) if code != one]
        return sorted(self.value[self.value_start[node] : self.value_start[node + 1]].tolist())

    def is_rest(self, node: int) -> bool:
        """Whether this is the second branch of one value against the rest, whose values are not stored."""
        if self.model.recipe.branching != "one-vs-rest" or node <= self.parent[node] + 1:
            return False
        return not self.split_feature(int(self.parent[node])).numeric

    def counts(self, node: int) -> dict[int, float]:
        """The weight of each class at a node, by its position in `model.classes`."""
        span = slice(self.count_start[node], self.count_start[node + 1])
        return dict(zip(self.count_class[span].tolist(), self.count_weight[span].tolist(), strict=True))

    @cached_property
    def count_node(self) -> Ints:
        """The node that each entry of `count_class` and `count_weight` belongs to."""
        return np.repeat(np.arange(len(self)), np.diff(self.count_start))

    @cached_property
    def counted_at(self) -> Ints:
        """For each node, itself or, if no row reaches it, the nearest node above it that has rows."""
        found = np.arange(len(self))
        while len(empty := np.flatnonzero(self.weight[found] == 0)):
            found[empty] = self.parent[found[empty]]
        return found

    def subtree_sums(self, amounts: Floats) -> Floats:
        """For each node, the sum of these amounts over its subtree."""
        running = np.concatenate(([0], np.cumsum(amounts)))
        return np.asarray(running[self.end] - running[:-1])

    def child_sums(self, amounts: Floats) -> Floats:
        """For each node, the sum of these amounts over its children."""
        return np.bincount(self.parent[1:], amounts[1:], len(self)).astype(float)

    @cached_property
    def leaves(self) -> int:
        return int(np.count_nonzero(self.feature == NONE))

    @cached_property
    def mean_range(self) -> tuple[float, float]:
        """The least and the greatest answer of a regression tree."""
        return float(self.mean.min()), float(self.mean.max())

    @cached_property
    def height(self) -> int:
        return int(self.depth.max())

    @cached_property
    def used_features(self) -> list[int]:
        """The positions of the features that some node splits on."""
        positions: list[int] = np.unique(self.feature[self.feature != NONE]).tolist()
        return positions

    @property
    def inputs(self) -> list[Feature]:
        """Those features, as a row gives them."""
        return [self.model.unbinned.features[position] for position in self.used_features]
