"""The impurity and the errors of each node of a tree, and the feature importances that follow."""

import numpy as np

from gaintree.engine.arrays import Floats
from gaintree.engine.impurities import ROW_IMPURITY, impurity_of
from gaintree.engine.tree import NONE, Tree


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
