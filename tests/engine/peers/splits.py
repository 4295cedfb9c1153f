"""Compare a tree with a peer's, which is given as the nodes that each row passes."""

import numpy as np
import pytest

from gaintree.engine.predict import classify
from tests.engine import naive


def paths_of(tree, dataset):
    stops = np.concatenate([batch.stop for batch in classify(tree, dataset.matrix(tree.used_features))])
    return [tree.path(stop) for stop in stops.tolist()]


def parted(paths, rows, depth):
    """How the node that holds these rows parts them; into nothing, at a leaf."""
    parts = {}
    for row in rows:
        if len(paths[row]) > depth + 1:
            parts.setdefault(paths[row][depth + 1], []).append(row)
    return list(parts.values())


def count_ties(tree, dataset, theirs):
    """Each node must part its rows as theirs does, or else exactly as well. Count the latter."""

    def weighted_impurity(parts):
        return sum(
            naive.weighted_impurity([(None, target[row], 1) for row in part], tree.model) for part in parts
        )

    ours, target, ties, todo = paths_of(tree, dataset), dataset.target.tolist(), 0, [(range(len(dataset)), 0)]
    while todo:
        rows, depth = todo.pop()
        here, there = parted(ours, rows, depth), parted(theirs, rows, depth)
        if here == there:
            todo += [(part, depth + 1) for part in here]
        else:
            assert weighted_impurity(here or [rows]) == pytest.approx(
                weighted_impurity(there or [rows]), abs=1e-9 * weighted_impurity([rows])
            )
            ties += 1
    return ties
