"""In a large tree most branches and most leaves are like others, so an export words each kind once."""

from collections.abc import Callable, Hashable
from typing import TypeVar

from gaintree.engine.tree import NONE, Tree

T = TypeVar("T")


def by_branch(tree: Tree, write: Callable[[int], T]) -> Callable[[int], T]:
    """For what follows from a branch's feature and its categories. Cuts are seldom alike."""
    start, value, feature, parent = (
        tree.value_start.data,
        tree.value.data,
        tree.feature.data,
        tree.parent.data,
    )

    def kind(node: int) -> Hashable:
        values = value[start[node] : start[node + 1]].tobytes()
        return (feature[parent[node]], values) if values else None

    return _once(write, kind)


def by_leaf(tree: Tree, write: Callable[[int], T]) -> Callable[[int], T]:
    """For what follows from a leaf's classes, its answer and its reason. Other nodes are all unlike."""
    start, label, weight = tree.count_start.data, tree.count_class.data, tree.count_weight.data
    feature, prediction, reason, rows = (
        tree.feature.data,
        tree.prediction.data,
        tree.reason.data,
        tree.weight.data,
    )

    def kind(node: int) -> Hashable:
        if feature[node] != NONE or not node:
            return None
        span = slice(start[node], start[node + 1])
        return label[span].tobytes(), weight[span].tobytes(), rows[node], prediction[node], reason[node]

    return write if tree.model.regression else _once(write, kind)


def _once(write: Callable[[int], T], kind: Callable[[int], Hashable]) -> Callable[[int], T]:
    written: dict[Hashable, T] = {}

    def lookup(node: int) -> T:
        if (like := kind(node)) is None:
            return write(node)
        if like not in written:
            written[like] = write(node)
        return written[like]

    return lookup
