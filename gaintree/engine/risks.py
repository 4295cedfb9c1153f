"""How badly each node of a tree does on its own training rows, if it were a leaf."""

import numpy as np

from gaintree.engine.arrays import Floats
from gaintree.engine.impurities import SURPRISES, impurity_of
from gaintree.engine.tree import NONE, Tree


def errors(tree: Tree) -> Floats:
    """The weight of the rows that it gets wrong, or its squared error."""
    if tree.model.regression:
        return tree.weight * tree.variance
    wrong = tree.count_class != tree.prediction[tree.count_node]
    return np.bincount(tree.count_node, tree.count_weight * wrong, len(tree)).astype(float)


def masses(tree: Tree) -> Floats:
    """Its weight times the impurity that the tree was grown by."""
    impurity = impurity_of(tree.model)
    if impurity not in SURPRISES:
        return errors(tree)
    each = SURPRISES[impurity](tree.count_weight / tree.weight[tree.count_node])
    return np.bincount(tree.count_node, tree.count_weight * each, len(tree)).astype(float)


def importances(tree: Tree) -> Floats:
    """Each feature's share of all the impurity that the tree's splits remove."""
    mass, inner = masses(tree), tree.feature != NONE
    falls = np.maximum(mass - tree.of_children(mass), 0)[inner]
    totals = np.bincount(tree.feature[inner], falls, len(tree.model.features)).astype(float)
    return np.asarray(totals / totals.sum() if totals.sum() > 1e-12 * mass[0] else 0 * totals)
