"""Send a sample's rows down the branches of a split, and find again which rows reached a node."""

import numpy as np

from gaintree.engine.arrays import AnyArray, Ints, Mask
from gaintree.engine.dataset import Dataset, Sample, is_missing
from gaintree.engine.kernels.stack import LEAST_WEIGHT
from gaintree.engine.kernels.traversal import side_of_cut
from gaintree.engine.tree import NONE, Tree

NO_VALUES = np.zeros(0, np.int64)


def branch_of(
    cells: AnyArray, threshold: float | None, values: Ints = NO_VALUES, branches: Ints = NO_VALUES
) -> Ints:
    """The branch that each cell takes: by a cut, or by the `branches` of these `values`.

    It is NONE for a missing value, and for a value that is not listed. Numbers with no cut are one branch.
    """
    if cells.dtype.kind == "f":
        return np.asarray(side_of_cut(cells, np.inf if threshold is None else threshold))
    by_code = np.full(max(values.max(initial=0), cells.max(initial=0)) + 2, NONE)  # MISSING indexes the last
    by_code[values] = branches
    return by_code[cells]


def child_taken(tree: Tree, node: int, cells: AnyArray, children: list[int]) -> Ints:
    """Where each cell goes from an inner node, or that node. A value is looked for only in `children`."""
    if tree.split_feature(node).numeric:
        return np.array([*tree.children(node), node])[branch_of(cells, float(tree.threshold[node]))]
    codes = [np.array(tree.codes(child), np.int64) for child in children]
    branches = np.repeat(np.arange(len(codes)), [len(some) for some in codes])
    return np.array([*children, node])[branch_of(cells, None, np.concatenate(codes), branches)]


def child_sample(dataset: Dataset, tree: Tree, sample: Sample, child: int) -> Sample:
    """From the rows at a node to those at one of its children."""
    node = int(tree.parent[child])
    cells = dataset.take(int(tree.feature[node]), sample.rows)
    share = float(tree.weight[child] / (tree.weight[node] or 1))
    return branch_sample(sample, child_taken(tree, node, cells, [child]) == child, is_missing(cells), share)


def branch_sample(sample: Sample, own: Mask, unknown: Mask, share: float = 0) -> Sample:
    """A branch's own rows, and those with a missing value, which keep the branch's share of their weight.

    A given tree may ask for a value that no row at the node has. Only then is that `share` used.
    """
    if not unknown.all():
        share = sample.weights[own].sum() / sample.weights[~unknown].sum()
    if not share or not unknown.any():
        return Sample(sample.rows[own], sample.weights[own])
    weights = np.maximum(np.where(unknown, share * sample.weights, sample.weights), LEAST_WEIGHT)
    return Sample(sample.rows[own | unknown], weights[own | unknown])


def sample_at(dataset: Dataset, tree: Tree, node: int) -> Sample:
    sample = dataset.all_rows()
    for child in tree.path(node)[1:]:
        sample = child_sample(dataset, tree, sample, child)
    return sample


def branches_taken(dataset: Dataset, tree: Tree, sample: Sample, node: int) -> Ints:
    """For each row at a node, its child; or the node itself, for a missing value and at a leaf."""
    if tree.is_leaf(node):
        return np.full(len(sample.rows), node)
    return child_taken(tree, node, dataset.take(int(tree.feature[node]), sample.rows), tree.children(node))
