"""Make a `Tree`: from the builder's arrays, by replacing a subtree, or by turning nodes into leaves."""

from dataclasses import replace

import numpy as np

from gaintree.engine.arrays import AnyArray, Ints, Mask, spans
from gaintree.engine.kernels import node_arrays
from gaintree.engine.model import Model
from gaintree.engine.tree import NONE, Reason, Tree

BY_NODE = ("depth", "feature", "threshold", "reason", "weight", "prediction", "mean", "variance")


def assemble(built: node_arrays.NodeArrays, model: Model) -> tuple[Tree, Ints, Ints]:
    """The tree, with its thresholds still to fill in, and each node's BELOW and ABOVE."""
    size = int(built.used[node_arrays.NODES])
    place = built.nodes[:size, node_arrays.PLACE]
    source = np.empty(size, np.intp)
    source[place] = np.arange(size)
    nodes = np.ascontiguousarray(np.take(built.nodes, source, axis=0).T)
    parent = place[nodes[node_arrays.PARENT]]
    parent[0] = NONE
    value_start, values = spans(nodes[node_arrays.VALUES_FROM], nodes[node_arrays.VALUES_TO])
    count_start, counts = spans(nodes[node_arrays.COUNTS_FROM], nodes[node_arrays.COUNTS_TO])
    figures, filled = built.count_weight[counts], np.diff(count_start) > 0
    weight, moments = np.zeros(size), np.zeros((2, size if model.regression else 0))
    if model.regression:
        weight[filled], moments[:, filled] = figures[::3], figures.reshape(-1, 3).T[1:]
        moments[0, ~filled] = moments[0, parent[~filled]]
        count_start, counts = np.zeros_like(count_start), counts[:0]
    else:
        weight[filled] = np.add.reduceat(figures, count_start[:-1][filled])
    tree = Tree(
        model=model,
        parent=parent,
        end=nodes[node_arrays.PLACE] + nodes[node_arrays.SIZE],
        depth=nodes[node_arrays.DEPTH].astype(np.int16),
        feature=nodes[node_arrays.FEATURE].copy(),
        threshold=np.full(size, np.nan),
        reason=nodes[node_arrays.REASON].astype(np.int8),
        weight=weight,
        prediction=nodes[node_arrays.PREDICTION].copy(),
        value_start=value_start,
        value=built.values[values],
        count_start=count_start,
        count_class=built.count_class[counts],
        count_weight=built.count_weight[counts],
        mean=moments[0],
        variance=moments[1],
    )
    return tree, nodes[node_arrays.BELOW], nodes[node_arrays.ABOVE]


def graft(tree: Tree, node: int, subtree: Tree) -> Tree:
    """Replace the subtree at `node` by one that was grown from the same rows."""
    end = int(tree.end[node])
    shift = len(subtree) - (end - node)

    def splice(old: AnyArray, new: AnyArray, start: int = node, stop: int = end) -> AnyArray:
        return np.concatenate((old[:start], new, old[stop:]))

    def starts(old: Ints, new: Ints, first: int) -> Ints:
        return np.concatenate(([0], np.cumsum(splice(np.diff(old), np.diff(new), first))))

    values = int(tree.value_start[node + 1]), int(tree.value_start[end])
    counts = int(tree.count_start[node]), int(tree.count_start[end])
    return Tree(
        model=tree.model,
        parent=splice(tree.parent + shift * (tree.parent >= end), subtree.parent[1:] + node, node + 1),
        end=splice(tree.end + shift * (tree.end >= end), subtree.end + node),
        value_start=starts(tree.value_start, subtree.value_start[1:], node + 1),
        value=splice(tree.value, subtree.value, *values),
        count_start=starts(tree.count_start, subtree.count_start, node),
        count_class=splice(tree.count_class, subtree.count_class, *counts),
        count_weight=splice(tree.count_weight, subtree.count_weight, *counts),
        **{name: splice(getattr(tree, name), getattr(subtree, name)) for name in BY_NODE},
    )


def below_any(tree: Tree, marked: Mask) -> Mask:
    """Which nodes have a marked ancestor."""
    last_end = np.maximum.accumulate(np.where(marked, tree.end, 0))
    return np.concatenate(([False], last_end[:-1] > np.arange(1, len(tree))))


def cut_back(tree: Tree, cut: Mask, reason: Reason) -> Tree:
    """Make a leaf of each of these nodes."""
    cut = cut & (tree.feature != NONE)
    tree = replace(
        tree,
        feature=np.where(cut, NONE, tree.feature),
        threshold=np.where(cut, np.nan, tree.threshold),
        reason=np.where(cut, np.int8(reason), tree.reason),
    )
    stays = ~below_any(tree, cut)
    kept, number = np.flatnonzero(stays), np.concatenate(([0], np.cumsum(stays)))
    value_start, values = spans(tree.value_start[kept], tree.value_start[kept + 1])
    count_start, counts = spans(tree.count_start[kept], tree.count_start[kept + 1])
    return Tree(
        model=tree.model,
        parent=np.where(kept > 0, number[tree.parent[kept]], NONE),
        end=number[tree.end[kept]],
        value_start=value_start,
        value=tree.value[values],
        count_start=count_start,
        count_class=tree.count_class[counts],
        count_weight=tree.count_weight[counts],
        **{name: (array := getattr(tree, name))[stays[: len(array)]] for name in BY_NODE},
    )
