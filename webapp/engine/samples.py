"""Find again which rows reached a node."""

import numpy as np
from numpy.typing import NDArray

from webapp.engine.arrays import Amounts
from webapp.engine.dataset import Dataset, Sample, gaps
from webapp.engine.kernels.partition import LIGHTEST
from webapp.engine.tree import Tree


def takes(tree: Tree, child: int, cells: Amounts) -> NDArray[np.bool_]:
    """Which of these cells, of the parent's feature, take the branch into `child`."""
    parent = int(tree.parent[child])
    if not tree.asks(parent).numeric:
        return np.isin(cells, tree.codes(child))
    cut = float(tree.threshold[parent])
    return cells <= cut if child == parent + 1 else cells > cut


def narrow(dataset: Dataset, tree: Tree, sample: Sample, child: int) -> Sample:
    """From the rows at a node to those at one of its children."""
    cells = dataset.take(int(tree.feature[tree.parent[child]]), sample.rows)
    own, unknown = takes(tree, child, cells), gaps(cells)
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
