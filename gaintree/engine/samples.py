"""Find again which rows reached a node."""

import numpy as np
from numpy.typing import NDArray

from gaintree.engine.arrays import Amounts, Ints
from gaintree.engine.dataset import Dataset, Sample, gaps
from gaintree.engine.kernels.taking import LIGHTEST
from gaintree.engine.tree import Tree


def takes(tree: Tree, child: int, cells: Amounts) -> NDArray[np.bool_]:
    """Which of these cells, of the parent's feature, take the branch into `child`."""
    parent = int(tree.parent[child])
    if not tree.asks(parent).numeric:
        codes = tree.codes(child)
        return np.asarray(cells == codes[0]) if len(codes) == 1 else np.isin(cells, codes)
    cut = float(tree.threshold[parent])
    return cells <= cut if child == parent + 1 else cells > cut


def narrow(dataset: Dataset, tree: Tree, sample: Sample, child: int) -> Sample:
    """From the rows at a node to those at one of its children."""
    cells = dataset.take(int(tree.feature[tree.parent[child]]), sample.rows)
    return down_branch(sample, takes(tree, child, cells), gaps(cells))


def down_branch(sample: Sample, own: NDArray[np.bool_], unknown: NDArray[np.bool_]) -> Sample:
    """A branch's own rows, and those with a missing value, which keep the branch's share of their weight."""
    if not own.any() or not unknown.any():
        return Sample(sample.rows[own], sample.weights[own])
    share = sample.weights[own].sum() / sample.weights[~unknown].sum()
    weights = np.maximum(np.where(unknown, share * sample.weights, sample.weights), LIGHTEST)
    return Sample(sample.rows[own | unknown], weights[own | unknown])


def sample_at(dataset: Dataset, tree: Tree, node: int) -> Sample:
    sample = dataset.everything()
    for child in tree.path(node)[1:]:
        sample = narrow(dataset, tree, sample, child)
    return sample


def branches_taken(dataset: Dataset, tree: Tree, sample: Sample, node: int) -> Ints:
    """For each row at a node, the child that it goes to; or the node itself, for a gap and at a leaf."""
    if tree.is_leaf(node):
        return np.full(len(sample.rows), node)
    cells, children = dataset.take(int(tree.feature[node]), sample.rows), tree.children(node)
    values = tree.asks(node).values
    if values is None:
        return np.select([takes(tree, child, cells) for child in children], children, node)
    child_of = np.full(len(values) + 1, node)  # the code of a gap reaches the last
    for child in children:
        child_of[tree.codes(child)] = child
    return child_of[cells]
