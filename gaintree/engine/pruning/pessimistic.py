"""Pessimistic pruning: C4.5 collapses the splits that correct nothing, then prunes by estimated errors."""

from statistics import NormalDist
from typing import Any

import numpy as np

from gaintree.engine.dataset import Dataset
from gaintree.engine.growing.assembly import assemble, below_any, cut_back
from gaintree.engine.kernel_inputs import pack_data, rules
from gaintree.engine.kernels.compiler import quickest
from gaintree.engine.kernels.stack import PendingNode
from gaintree.engine.kernels.subtree_raising import prune_and_raise
from gaintree.engine.predict import routes
from gaintree.engine.pruning.decisions import Decisions, Pruned
from gaintree.engine.splits import impurities
from gaintree.engine.tree import NONE, Reason, Tree

COLLAPSE_TOLERANCE = 0.001


def collapse(tree: Tree) -> Tree:
    """A split that was chosen by hand stays."""
    errors = impurities.node_errors(tree)
    useless = tree.subtree_sums(errors * (tree.feature == NONE)) >= errors - COLLAPSE_TOLERANCE
    by_hand = tree.subtree_sums(((tree.reason == Reason.BY_HAND) & (tree.feature != NONE)) * 1.0) > 0
    return cut_back(tree, useless & ~by_hand, Reason.COLLAPSED)


def kernel_arguments(tree: Tree, dataset: Dataset) -> tuple[Any, ...]:
    rows, confidence = len(dataset), tree.model.recipe.confidence
    root = PendingNode(0, np.arange(rows, dtype=np.int64).reshape(1, rows), np.ones(rows), (0, rows), top=0)
    source = np.where(tree.feature == NONE, NONE, np.arange(len(tree), dtype=np.int64))
    data = pack_data(dataset, dataset.all_rows())
    numbers = [dataset.columns[feature] for feature in np.flatnonzero(data.numeric).tolist()]
    data = data._replace(numbers=np.array(numbers, float).reshape(len(numbers), rows))
    return data, rules(dataset), routes(tree), root, source, confidence, NormalDist().inv_cdf(1 - confidence)


def prune_pessimistically(tree: Tree, dataset: Dataset) -> Pruned:
    steps = int((tree.weight * (1.0 + tree.depth)).sum()) + 20 * len(tree)
    table, built = quickest(prune_and_raise, steps)(*kernel_arguments(tree, dataset))
    pruned, grown, source = assemble(built, tree.model)

    filled, inner = pruned.weight > 0, pruned.feature != NONE
    pruned.threshold[inner] = tree.threshold[source[inner]]
    raised = inner & (source != grown)
    moved = filled & (raised | below_any(pruned, raised))
    pruned.reason[filled] = tree.reason[grown[filled]]
    pruned.reason[moved] = Reason.RAISED
    pruned.reason[moved & ~inner & (np.diff(pruned.count_start) == 1)] = Reason.PURE
    leaves = filled & ~inner & (grown != NONE)
    pruned.reason[leaves & (tree.feature[grown] != NONE)] = Reason.PRUNED

    stays = np.zeros(len(tree), bool)
    stays[source[inner]] = True
    stays |= (tree.weight == 0) & stays[tree.parent]  # the empty leaves of the splits that stay
    stays[grown[leaves]] = True
    kept, as_leaf, if_raised = table[:, 2:].T.copy()
    node, action = table[:, :2].T.astype(int)
    return Pruned(pruned, Decisions("estimated-errors", node, action, kept, as_leaf, if_raised, ~stays))
