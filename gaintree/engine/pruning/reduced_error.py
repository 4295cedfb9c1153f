"""Reduced-error pruning, and pre-pruning, by validation rows.

A row with a missing value counts in each branch by its share.
"""

import heapq
from typing import NamedTuple

import numpy as np

from gaintree.engine.arrays import Floats, Ints, Mask
from gaintree.engine.dataset import Cases
from gaintree.engine.growing.assembly import below_any
from gaintree.engine.predict import classify, losses
from gaintree.engine.pruning.decisions import Pruned, apply_decisions
from gaintree.engine.tree import NONE, Tree


class Losses(NamedTuple):
    """By node, on the validation rows: those that it gets wrong, or its squared error."""

    as_leaf: Floats  # over all the rows that reach it
    own: Floats  # over those that end there
    rows: int
    tie: float


def deepest_first(tree: Tree, cases: Cases) -> Pruned:
    """As in Zhou: from the deepest level up, a node becomes a leaf where that is strictly better."""
    loss, inner = _losses(tree, cases), np.flatnonzero(tree.feature != NONE)
    nodes = inner[np.argsort(-tree.depth[inner], kind="stable")]
    below, change = loss.own.copy(), np.zeros(len(tree))
    np.add.at(below, tree.parent[1:], (loss.own * (tree.feature == NONE))[1:])
    for level in np.split(nodes, np.flatnonzero(np.diff(tree.depth[nodes])) + 1):
        change[level] = loss.as_leaf[level] - below[level]
        left = np.where(change[level] < -loss.tie, loss.as_leaf[level], below[level])
        np.add.at(below, tree.parent[level[level > 0]], left[level > 0])
    return _decided(tree, loss, nodes, change[nodes] < -loss.tie, change[nodes])


def best_first(tree: Tree, cases: Cases) -> Pruned:
    """As in Mitchell: the node that helps most becomes a leaf, again and again, while that is no worse."""
    loss, inner = _losses(tree, cases), np.flatnonzero(tree.feature != NONE)
    change = (loss.as_leaf - tree.subtree_sums(loss.own)).tolist()
    waiting = [(round(change[node] / loss.tie), node) for node in inner.tolist()]
    heapq.heapify(waiting)
    gone, nodes, changes = np.zeros(len(tree), bool), [], []
    while waiting:
        rank, node = heapq.heappop(waiting)
        if gone[node]:
            continue
        if rank != (now := round(change[node] / loss.tie)):  # pruning below it has left it less to gain
            heapq.heappush(waiting, (now, node))
            continue
        nodes.append(node)
        changes.append(change[node] if rank else 0.0)
        if rank <= 0:
            gone[node : tree.end[node]] = True
            for ancestor in tree.path(node)[:-1] if rank else ():
                change[ancestor] -= change[node]
    return _decided(tree, loss, np.array(nodes, int), np.array(changes) <= 0, np.array(changes))


def validation_first(tree: Tree, cases: Cases) -> Pruned:
    """Zhou's pre-pruning: from the root down, a node splits only if that one split is strictly better."""
    loss, inner = _losses(tree, cases), tree.feature != NONE
    change = loss.own + tree.child_sums(loss.as_leaf) - loss.as_leaf
    stop = inner & (change >= -loss.tie)
    nodes = np.flatnonzero(inner & ~below_any(tree, stop))
    before = loss.as_leaf[0] + _so_far(change[nodes] * ~stop[nodes])
    return _pruned(tree, loss, nodes, stop[nodes], before + change[nodes], before)


def _decided(tree: Tree, loss: Losses, nodes: Ints, prune: Mask, change: Floats) -> Pruned:
    before = loss.own.sum() + _so_far(change * prune)
    return _pruned(tree, loss, nodes, prune, before, before + change)


def _so_far(changes: Floats) -> Floats:
    return np.cumsum(changes) - changes


def _pruned(tree: Tree, loss: Losses, nodes: Ints, prune: Mask, kept: Floats, as_leaf: Floats) -> Pruned:
    """The figures that are shown are those of the whole tree, as the books give them."""
    if tree.model.regression:
        return apply_decisions(tree, "squared-error", nodes, prune, kept / loss.rows, as_leaf / loss.rows)
    return apply_decisions(tree, "accuracy", nodes, prune, 1 - kept / loss.rows, 1 - as_leaf / loss.rows)


def _losses(tree: Tree, cases: Cases) -> Losses:
    batches = list(classify(tree, cases.matrix))
    node, share = (np.concatenate([getattr(batch, name) for batch in batches]) for name in ("stop", "share"))
    target = np.repeat(cases.target, np.concatenate([np.diff(batch.start) for batch in batches]))
    answers = tree.mean if tree.model.regression else tree.prediction
    each = share * losses(tree, answers[node], target)
    own, as_leaf = np.bincount(node, each, len(tree)).astype(float), np.zeros(len(tree))
    while len(node):
        np.add.at(as_leaf, node, share * losses(tree, answers[node], target))
        node, share, target = tree.parent[node[node > 0]], share[node > 0], target[node > 0]
    return Losses(as_leaf, own, len(cases.target), 1e-10 * max(as_leaf[0], own.sum()) or 1e-10)
