"""What the kernels work on.

The rows of a node are a range of columns in an `order` array. Its line 0 lists them in file order, and each
further line lists them by one numeric feature, as keys that pack the value's rank, the class and the row.
The lines are sorted once, at the root, and every split partitions them stably.
"""

from typing import NamedTuple

import numpy as np

from webapp.engine.arrays import Amounts, Floats, Ints
from webapp.engine.kernels.marks import helper

ROW_BITS = 25
CLASS_BITS = 13
RANK_SHIFT = ROW_BITS + CLASS_BITS
ROW_MASK = (1 << ROW_BITS) - 1
CLASS_MASK = (1 << CLASS_BITS) - 1
GAP_RANK = ROW_MASK  # rows without a value sort last

TIE = 1e-10  # scores this close are equal
SLACK = 1e-9  # a weight this close to a limit is on it

# How a feature stands at a node.
CANDIDATE = 0
ONE_VALUE = 1
TOO_FEW_ROWS = 2


class Data(NamedTuple):
    numeric: Amounts  # by feature
    place: Ints  # by feature: its line of `order`, or its column of `slots`
    slots: Amounts  # by row and nominal feature: the slot in which the row's value is tallied
    first_slot: Ints  # by nominal feature: the slot of its gaps, which those of its values follow
    target: Ints
    classes: int
    table: Floats  # the criterion's term for each whole count


class Rules(NamedTuple):
    max_depth: int
    min_split: float
    min_leaf: float
    min_gain: float


class Tally(NamedTuple):
    """Room to count in: whole numbers where every row at the node counts once, since that is faster."""

    node: Amounts  # by class
    left: Amounts
    right: Amounts
    cells: Amounts  # by slot, then by class among those present; all zero between nodes


class Scratch(NamedTuple):
    weight: Floats  # by row, at the node in hand
    present: Ints  # the classes at the node
    local: Ints  # by class: its position in `present`
    branch: Amounts  # by row
    buffer: Ints
    bounds: Ints  # by branch: where its rows start
    cursor: Ints
    branch_weight: Floats


class Scores(NamedTuple):
    """A node's gain table, by feature."""

    standing: Ints
    gain: Floats
    position: Ints  # how many rows lie below the best cut
    tied_cuts: Ints  # how many higher cuts are as good


@helper
def most_values(data: Data) -> int:
    most = 2
    for column in range(len(data.first_slot) - 1):
        most = max(most, data.first_slot[column + 1] - data.first_slot[column])
    return most


@helper
def new_tally(data: Data, like: Amounts) -> Tally:
    return Tally(
        np.zeros(data.classes, like.dtype),
        np.zeros(data.classes, like.dtype),
        np.zeros(data.classes, like.dtype),
        np.zeros(data.first_slot[-1] * data.classes, like.dtype),
    )


@helper
def new_scratch(data: Data) -> Scratch:
    rows, branches = len(data.target), most_values(data) + 2
    return Scratch(
        np.zeros(rows, np.float64),
        np.zeros(data.classes, np.int64),
        np.zeros(data.classes, np.int64),
        np.zeros(rows, np.uint32),
        np.zeros(rows, np.int64),
        np.zeros(branches, np.int64),
        np.zeros(branches, np.int64),
        np.zeros(branches, np.float64),
    )


@helper
def new_scores(data: Data) -> Scores:
    features = len(data.place)
    return Scores(
        np.zeros(features, np.int64),
        np.zeros(features, np.float64),
        np.zeros(features, np.int64),
        np.zeros(features, np.int64),
    )
