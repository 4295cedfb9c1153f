"""Entropy, Gini, error and variance as the books define them, for the figures that are shown."""

from collections.abc import Callable

import numpy as np

from gaintree.engine.arrays import Floats
from gaintree.engine.kernels import state
from gaintree.engine.model import Model
from gaintree.engine.tree import NONE, Tree


def shares(counts: Floats) -> Floats:
    return np.asarray(counts / np.maximum(counts.sum(axis=-1, keepdims=True), np.finfo(float).tiny))


# What one row adds, by its class's share. The error is no such mean, since it looks at the majority alone.
ROW_IMPURITY: dict[int, Callable[[Floats], Floats]] = {
    state.ENTROPY: lambda p: 0.0 - np.log2(np.where(p > 0, p, 1)),
    state.GINI: lambda p: 1 - p,
}
IMPURITY_OF_CRITERION = {
    "gain": state.ENTROPY,
    "gain-ratio": state.ENTROPY,
    "column-order": state.ENTROPY,
    "gini": state.GINI,
    "error": state.ERROR,
}


def impurity_of(model: Model) -> int:
    return state.VARIANCE if model.regression else IMPURITY_OF_CRITERION[model.recipe.criterion or "gain"]


def impurity_from_counts(impurity: int, counts: Floats) -> Floats:
    """Along the last axis."""
    p = shares(counts)
    if impurity == state.ERROR:
        return np.asarray(p.sum(axis=-1) - p.max(axis=-1, initial=0))
    return np.asarray((p * ROW_IMPURITY[impurity](p)).sum(axis=-1))


def entropy(counts: Floats) -> Floats:
    """In bits."""
    return impurity_from_counts(state.ENTROPY, counts)


def gini(counts: Floats) -> Floats:
    return impurity_from_counts(state.GINI, counts)


def error(counts: Floats) -> Floats:
    return impurity_from_counts(state.ERROR, counts)


def node_errors(tree: Tree) -> Floats:
    """The weight of the rows that it gets wrong, or its squared error."""
    if tree.model.regression:
        return tree.weight * tree.variance
    wrong = tree.count_class != tree.prediction[tree.count_node]
    return np.bincount(tree.count_node, tree.count_weight * wrong, len(tree)).astype(float)


def weighted_impurities(tree: Tree) -> Floats:
    """Its weight times the impurity that the tree was grown by."""
    impurity = impurity_of(tree.model)
    if impurity not in ROW_IMPURITY:
        return node_errors(tree)
    each = ROW_IMPURITY[impurity](tree.count_weight / tree.weight[tree.count_node])
    return np.bincount(tree.count_node, tree.count_weight * each, len(tree)).astype(float)


def importances(tree: Tree) -> Floats:
    """Each feature's share of all the impurity that the tree's splits remove."""
    impurity, inner = weighted_impurities(tree), tree.feature != NONE
    decreases = np.maximum(impurity - tree.child_sums(impurity), 0)[inner]
    totals = np.bincount(tree.feature[inner], decreases, len(tree.model.features)).astype(float)
    return np.asarray(totals / totals.sum() if totals.sum() > 1e-12 * impurity[0] else 0 * totals)
