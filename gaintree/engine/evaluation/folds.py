"""Deal rows into folds, or hold some out, keeping the share of each class."""

import numpy as np

from gaintree.engine.arrays import Ints, Mask
from gaintree.engine.dataset import Dataset


def _turns(dataset: Dataset, seed: int) -> Ints:
    """Each row's turn, when the rows are shuffled and then dealt class by class."""
    order = np.random.RandomState(seed).permutation(len(dataset))  # NumPy keeps this stream fixed for good
    if not dataset.model.regression:
        # By each class's first row, so that the folds do not depend on how a recipe numbers the classes.
        _labels, first_row, label = np.unique(dataset.target, return_index=True, return_inverse=True)
        order = order[np.argsort(first_row[label[order]], kind="stable")]
    turns = np.empty(len(dataset), np.int64)
    turns[order] = np.arange(len(dataset))
    return turns


def assign_folds(dataset: Dataset, folds: int, seed: int) -> Ints:
    """The fold of each row."""
    return _turns(dataset, seed) % folds


def hold_out(dataset: Dataset, share: float, seed: int) -> Mask:
    """Which rows are held out: of two or more, at least one and never all."""
    turns, rows = _turns(dataset, seed), len(dataset)
    count = min(max(round(share * rows), 1), rows - 1)
    return np.asarray(
        (2 * (turns + 1) * count + rows) // (2 * rows) > (2 * turns * count + rows) // (2 * rows)
    )
