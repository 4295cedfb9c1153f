"""What the kernels work on.

The rows of a node are a range of columns in an `order` array. Its line 0 lists them in file order, and each
further line lists them by one numeric feature, as keys that pack the value's rank, the class and the row.
The lines are sorted once, at the root, and every split partitions them stably.
"""

from typing import NamedTuple

import numpy as np

from gaintree.engine.arrays import AnyArray, Floats, Ints
from gaintree.engine.kernels.compiler import jitable, no_alloc
from gaintree.engine.recipe import MOST_CLASSES, MOST_ROWS

ROW_BITS, CLASS_BITS = MOST_ROWS.bit_length(), MOST_CLASSES.bit_length()
RANK_SHIFT = ROW_BITS + CLASS_BITS
ROW_MASK = (1 << ROW_BITS) - 1
CLASS_MASK = (1 << CLASS_BITS) - 1
INDEX = 2**31 - 1  # a mask, which tells the compiler that an index is not negative and needs no wraparound
MISSING_RANK = ROW_MASK  # rows without a value sort last

ENTROPY, GINI, ERROR, VARIANCE = range(4)  # what a split lowers
BY_DECREASE, BY_RATIO, BY_RATIO_FROM_AVERAGE, BY_ORDER = range(4)  # what picks a feature
VALUES, SUBSETS, ONE_VS_REST = range(3)  # how a nominal feature branches
CANDIDATE, BELOW_AVERAGE, ONE_VALUE, TOO_FEW_ROWS, NO_GAIN = range(5)  # a feature's status at a node
# Regression sums a weight and a sum of deviations as if they were two classes.
WEIGHT, DEVIATION = range(2)
NODE_MEAN, NODE_VARIANCE = range(2)


class Data(NamedTuple):
    """The training rows."""

    numeric: AnyArray  # by feature
    place: Ints  # by feature: its line of `order`, or its column of `slots`
    slots: AnyArray  # by row and nominal feature: the slot in which the row's value is counted
    first_slot: Ints  # by nominal feature: the slot of its missing values, which those of its values follow
    numbers: Floats  # by line of `order` less one, then by rank for J48 and by row for pruning; else empty
    target: AnyArray
    amounts: Floats  # the target, in regression
    classes: int
    impurity: int
    table: Floats  # the impurity's term for each whole count


class Rules(NamedTuple):
    """The recipe, as numbers."""

    pick: int
    branching: int
    empty_leaves: bool
    max_depth: int
    min_split: float
    min_leaf: float
    min_gain: float
    tie: float  # scores this close are equal
    slack: float  # a weight this close to a limit is on it
    purity: float  # a node is a leaf when less weight than this disagrees with its majority
    j48: bool
    many_values: float  # J48 leaves a feature with this many out of the average gain


class ClassCounts(NamedTuple):
    """Room to count in: whole numbers where every row at the node counts once, since that is faster."""

    node: AnyArray  # by class
    left: AnyArray
    right: AnyArray
    cells: AnyArray  # by slot, then by class among those present; all zero between nodes
    # One nominal feature, by class among those present:
    known: AnyArray  # the rows that have a value
    by_value: AnyArray  # the same, for each of its values at the node


class Scratch(NamedTuple):
    """Work arrays, allocated once for a tree."""

    weight: Floats  # by row, at the node in hand
    deviation: Floats  # by row: its weight times its distance from the node's mean, in standard deviations
    moments: Floats  # the node's NODE_MEAN, and its variance as NODE_VARIANCE
    present: Ints  # the classes at the node
    local: Ints  # by class: its position in `present`
    left_term: Floats  # by class, on either side of a cut, so that no logarithm is taken twice
    right_term: Floats
    value_slot: Ints
    value_key: Floats
    value_order: Ints
    branch: AnyArray  # by row
    goes_right: AnyArray  # the same for a split in two, in a quarter of the memory
    buffer: Ints
    bounds: Ints  # by branch: where its rows start
    cursor: Ints
    branch_weight: Floats
    met: AnyArray  # by value; all false between uses


class Scores(NamedTuple):
    """A node's gain table, by feature."""

    status: Ints
    decrease: Floats  # in impurity; in regression, as a share of the node's variance
    penalty: Floats  # what J48 takes off a gain for the number of cuts that were tried
    score: Floats
    position: Ints  # how many rows lie below the best cut
    ties: Ints  # how many later cuts or subsets are as good
    side: Ints  # by slot: which of two subsets takes the value


@no_alloc
def copy(source: AnyArray, into: AnyArray) -> None:
    """To assign a slice takes Numba seconds to compile."""
    for index in range(len(source)):
        into[index] = source[index]


@no_alloc
def most_values(data: Data) -> int:
    most = 2
    for column in range(len(data.first_slot) - 1):
        most = max(most, data.first_slot[column + 1] - data.first_slot[column])
    return most


@no_alloc
def room_for_a_node(data: Data) -> int:
    """The most children, values or counts that one node adds to the `NodeArrays`."""
    return max(most_values(data), data.classes) + 1


@jitable
def new_counts(data: Data, like: AnyArray) -> ClassCounts:
    classes, kind = data.classes, like.dtype
    cells, values = np.zeros(data.first_slot[-1] * classes, kind), np.zeros(most_values(data) * classes, kind)
    by_class = np.zeros(4 * classes, kind).reshape(4, classes)
    return ClassCounts(by_class[0], by_class[1], by_class[2], cells, by_class[3], values)


@jitable
def new_scratch(data: Data) -> Scratch:
    rows, branches = len(data.target), most_values(data) + 2
    return Scratch(
        np.empty(rows),
        np.empty(len(data.amounts)),
        np.zeros(2),
        np.zeros(data.classes, np.int64),
        np.zeros(data.classes, np.int64),
        np.zeros(data.classes),
        np.zeros(data.classes),
        np.zeros(branches, np.int64),
        np.zeros(branches),
        np.zeros(branches, np.int64),
        np.empty(rows, np.uint32),
        np.empty(rows, np.uint8),
        np.empty(rows, np.int64),
        np.zeros(branches, np.int64),
        np.zeros(branches, np.int64),
        np.zeros(branches),
        np.zeros(branches, np.bool_),
    )


@jitable
def new_scores(data: Data) -> Scores:
    features = len(data.place)
    return Scores(
        np.zeros(features, np.int64),
        np.zeros(features),
        np.zeros(features),
        np.zeros(features),
        np.zeros(features, np.int64),
        np.zeros(features, np.int64),
        np.zeros(data.first_slot[-1], np.int64),
    )
