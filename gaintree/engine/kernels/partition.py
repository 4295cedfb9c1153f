"""Partition a node's rows by branch, keeping every numeric feature sorted."""

from gaintree.engine.arrays import Ints
from gaintree.engine.kernels.compiler import no_alloc
from gaintree.engine.kernels.numeric_splits import count_known
from gaintree.engine.kernels.stack import PendingNode, keep_weights
from gaintree.engine.kernels.state import INDEX, ROW_MASK, Data, Scratch, copy


@no_alloc
def assign_by_cut(scratch: Scratch, keys: Ints, position: int) -> int:
    """Note each row's branch, and return the number of branches. A missing value gets the next number."""
    known = count_known(keys)
    for index in range(len(keys)):
        scratch.branch[keys[index] & ROW_MASK] = int(index >= position) + int(index >= known)
    return 2


@no_alloc
def assign_by_value(data: Data, scratch: Scratch, rows: Ints, column: int) -> int:
    """As `assign_by_cut`, with a branch for each value of the table."""
    missing_slot = data.first_slot[column]
    branches = int(data.first_slot[column + 1] - missing_slot - 1)
    for row in rows:
        slot = data.slots[row & INDEX, column & INDEX]
        scratch.branch[row & INDEX] = branches if slot == missing_slot else slot - missing_slot - 1
    return branches


@no_alloc
def assign_by_subset(data: Data, scratch: Scratch, rows: Ints, column: int, side: Ints) -> int:
    """As `assign_by_cut`, by the side of each value's slot."""
    for row in rows:
        slot = data.slots[row & INDEX, column & INDEX]
        scratch.branch[row & INDEX] = 2 if slot == data.first_slot[column] else side[slot]
    return 2


@no_alloc
def partition(scratch: Scratch, pending: PendingNode, branches: int) -> None:
    """Group every line by branch, stably, missing values last. Fills `bounds` and `branch_weight`."""
    order, weights, (start, end) = pending.order, pending.weights, pending.span
    bounds, cursor, rows = scratch.bounds, scratch.cursor, order[0][start:end]
    bounds[: branches + 2] = 0
    scratch.branch_weight[: branches + 1] = 0.0
    for row in rows:
        taken = scratch.branch[row & INDEX]
        bounds[taken + 1] += 1
        scratch.goes_right[row & INDEX] = taken == 1
        if len(weights):
            scratch.branch_weight[taken] += scratch.weight[row & INDEX]
    known_weight = 0.0
    for branch in range(branches):
        if not len(weights):
            scratch.branch_weight[branch] = bounds[branch + 1]
        known_weight += scratch.branch_weight[branch]
        bounds[branch + 1] += bounds[branch]
    scratch.branch_weight[branches], bounds[branches + 1] = known_weight, len(rows)

    lone_rows = len(rows) == 2 == bounds[2] == branches  # which become leaves, and need no other line
    for line in range(1 if lone_rows else len(order)):
        keys = order[line][start:end]
        if branches == 2 and bounds[2] == len(keys):
            partition_in_two(scratch, keys)
            continue
        for branch in range(branches + 1):
            cursor[branch] = bounds[branch]
        for key in keys:
            taken = scratch.branch[key & ROW_MASK]
            place = cursor[taken]
            scratch.buffer[place & INDEX], cursor[taken] = key, place + 1
        copy(scratch.buffer[: len(keys)], keys)
    keep_weights(scratch, pending)


@no_alloc
def partition_in_two(scratch: Scratch, keys: Ints) -> None:
    """The common case, with no jump for the processor to mispredict: write each key to both sides."""
    left = right = 0
    for index in range(len(keys)):
        key = keys[index]
        side = int(scratch.goes_right[key & ROW_MASK])
        keys[left & ROW_MASK] = scratch.buffer[right & ROW_MASK] = key
        left += 1 - side
        right += side
    copy(scratch.buffer[:right], keys[left:])
