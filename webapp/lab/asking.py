"""Twenty questions: ask only what a row's path needs, one feature at a time."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from webapp.engine.arrays import Floats
from webapp.engine.impurities import entropy
from webapp.engine.predict import Batch, classify
from webapp.engine.tree import NONE, Tree


class Standing(NamedTuple):
    doubts: list[float]  # before any answer and after each: bits left, or a regression's standard deviation
    node: int | None  # the node whose question comes next
    probabilities: Floats


def ask(tree: Tree, row: Floats, answered: Sequence[int]) -> Standing:
    """`answered` has the features in the order in which they were answered, "don't know" included."""
    so_far = np.full((len(answered) + 1, len(row)), np.nan)
    for turn, feature in enumerate(answered, 1):
        so_far[turn:, feature] = row[feature]
    batches = [next(classify(tree, so_far[turn : turn + 1])) for turn in range(len(so_far))]
    last = batches[-1]
    # After "don't know" the row is on several paths, and the heaviest open question comes first.
    reach = tree.under(np.bincount(last.stop, last.share, len(tree)).astype(float)).round(9)
    reach[(tree.feature == NONE) | np.isin(tree.feature, answered)] = 0
    probabilities = np.empty(0) if tree.model.regression else last.probabilities[0]
    return Standing(list(map(_doubt, batches)), int(np.argmax(reach)) if reach.any() else None, probabilities)


def _doubt(batch: Batch) -> float:
    tree = batch.tree
    if not tree.model.regression:
        return float(entropy(batch.probabilities[0]))
    speaker = np.where(tree.weight[batch.stop] > 0, batch.stop, tree.parent[batch.stop])
    return float(
        np.sqrt(batch.share @ (tree.variance[speaker] + (tree.mean[speaker] - batch.predictions[0]) ** 2))
    )
