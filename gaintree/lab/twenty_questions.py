"""The game of twenty questions: predict for a row by asking for one feature at a time."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from gaintree.engine.arrays import Floats, Mask
from gaintree.engine.growing.assembly import below_any
from gaintree.engine.predict import Batch, classify
from gaintree.engine.splits.impurities import entropy
from gaintree.engine.tree import NONE, Tree


class GameState(NamedTuple):
    """Where the game stands after some answers."""

    uncertainties: list[float]  # before any answer and after each: bits, or a standard deviation
    node: int | None  # the node whose question comes next
    probabilities: Floats
    blended: bool  # whether the row stands at several nodes, after "don't know"
    empty: bool  # whether it stands at a leaf with no training rows


def ask(tree: Tree, row: Floats, answered: Sequence[int]) -> GameState:
    """`answered` has the features in the order in which they were answered, "don't know" included."""
    turns = [_current_nodes(tree, row, list(answered[:turn])) for turn in range(len(answered) + 1)]
    now = turns[-1]
    # After "don't know" the row is on several paths, and the heaviest open question comes first.
    waiting = now.share.round(9) * _is_open(tree, answered)[now.stop]
    node = int(now.stop[np.argmax(waiting)]) if waiting.any() else None
    probabilities = np.empty(0) if tree.model.regression else now.probabilities[0]
    empty = not tree.weight[now.stop].all()
    return GameState(list(map(_uncertainty, turns)), node, probabilities, len(now.stop) > 1, empty)


def _is_open(tree: Tree, answered: Sequence[int]) -> Mask:
    """Which nodes ask a question that has not been answered."""
    return np.asarray((tree.feature != NONE) & ~np.isin(tree.feature, answered))


def _current_nodes(tree: Tree, row: Floats, answered: list[int]) -> Batch:
    """Where the row stands: on each of its paths, at the first open question or else at the path's end.

    To classify it would go on past those questions, and use the answers again further down.
    """
    known = np.full((1, len(row)), np.nan)
    known[0, answered] = row[answered]
    ends = next(classify(tree, known))
    ended, is_open = np.bincount(ends.stop, ends.share, len(tree)).astype(float), _is_open(tree, answered)
    share = np.where(is_open, tree.subtree_sums(ended), ended)
    nodes = np.flatnonzero(share * ~below_any(tree, is_open))
    return Batch(tree, np.array([0, len(nodes)]), nodes, share[nodes])


def _uncertainty(batch: Batch) -> float:
    tree = batch.tree
    if not tree.model.regression:
        return float(entropy(batch.probabilities[0]))
    distances = tree.mean[batch.answering] - batch.predictions[0]
    return float(np.sqrt(batch.share @ (tree.variance[batch.answering] + distances**2)))
