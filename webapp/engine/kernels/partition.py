"""Send a node's rows down its branches."""

from typing import NamedTuple

import numpy as np

from webapp.engine.arrays import Floats, Ints
from webapp.engine.kernels.cuts import count_known
from webapp.engine.kernels.marks import helper, hot
from webapp.engine.kernels.state import INDEX, ROW_MASK, Data, Scratch

LIGHTEST = 1e-200  # a row's weight never rounds to nothing, however often it is shared
PAST_EVERY_KEY = 2**63 - 1
Span = tuple[int, int]


class Task(NamedTuple):
    """A node that waits its turn."""

    node: int
    order: Ints
    weights: Floats  # beside line 0 of `order`; empty when every row counts once
    span: Span
    gaps: Span  # the parent's rows that lack its feature
    share: float


@hot
def mark_cut(scratch: Scratch, keys: Ints, position: int) -> int:
    """Note each row's branch, and return the number of branches. Rows with a gap get the next number."""
    known = count_known(keys)
    for index in range(len(keys)):
        scratch.branch[keys[index] & ROW_MASK] = int(index >= position) + int(index >= known)
    return 2


@hot
def mark_values(data: Data, scratch: Scratch, rows: Ints, column: int) -> int:
    """As `mark_cut`, with a branch for each value of the table."""
    gap = data.first_slot[column]
    branches = int(data.first_slot[column + 1] - gap - 1)
    for row in rows:
        slot = data.slots[row & INDEX, column & INDEX]
        scratch.branch[row & INDEX] = branches if slot == gap else slot - gap - 1
    return branches


@hot
def mark_subsets(data: Data, scratch: Scratch, rows: Ints, column: int, side: Ints) -> int:
    """As `mark_cut`, by the side of each value's slot."""
    for row in rows:
        slot = data.slots[row & INDEX, column & INDEX]
        scratch.branch[row & INDEX] = 2 if slot == data.first_slot[column] else side[slot]
    return 2


@hot
def partition(scratch: Scratch, task: Task, branches: int) -> None:
    """Group every line by branch, stably and with the gaps last. Fills `bounds` and `branch_weight`."""
    order, weights, (start, end) = task.order, task.weights, task.span
    bounds, cursor, rows = scratch.bounds, scratch.cursor, order[0][start:end]
    bounds[: branches + 2] = 0
    scratch.branch_weight[: branches + 1] = 0.0
    for row in rows:
        taken = scratch.branch[row & INDEX]
        bounds[taken + 1] += 1
        if len(weights):
            scratch.branch_weight[taken] += scratch.weight[row & INDEX]
    if len(weights) == 0:
        for branch in range(branches):
            scratch.branch_weight[branch] = bounds[branch + 1]
    scratch.branch_weight[branches] = 0.0  # from here on, the weight of all the rows that have a value
    for branch in range(branches + 1):
        bounds[branch + 1] += bounds[branch]
        scratch.branch_weight[branches] += scratch.branch_weight[branch] if branch < branches else 0.0

    for line in range(len(order)):
        keys = order[line][start:end]
        if branches == 2 and bounds[2] == len(keys):
            part_in_two(scratch, keys)
            continue
        for branch in range(branches + 1):
            cursor[branch] = bounds[branch]
        for key in keys:
            taken = scratch.branch[key & ROW_MASK]
            place = cursor[taken]
            scratch.buffer[place & INDEX], cursor[taken] = key, place + 1
        for index in range(len(keys)):
            keys[index] = scratch.buffer[index]
    if len(weights):
        for index in range(len(rows)):
            weights[start + index] = scratch.weight[rows[index]]


@hot
def part_in_two(scratch: Scratch, keys: Ints) -> None:
    """The common case, with no jump for the processor to mispredict: write each key to both sides."""
    left = right = 0
    for index in range(len(keys)):
        key = keys[index]
        side = int(scratch.branch[key & ROW_MASK])
        keys[left & ROW_MASK] = scratch.buffer[right & ROW_MASK] = key
        left += 1 - side
        right += side
    rest = keys[left:]
    for index in range(right):
        rest[index] = scratch.buffer[index]


@hot
def branch_task(
    span: Span, bounds: Ints, sizes: Floats, branch: int, branches: int
) -> tuple[Span, Span, float]:
    """After `partition`: a branch's own rows, those with a gap, and the share of these that it gets."""
    own = (span[0] + int(bounds[branch]), span[0] + int(bounds[branch + 1]))
    return own, (span[0] + int(bounds[branches]), span[1]), float(sizes[branch] / sizes[branches])


@helper
def take_up(task: Task, by_row: Floats) -> Task:
    """Give a node its share of the rows that lack its parent's feature, and put its weights in `by_row`."""
    if task.gaps[0] < task.gaps[1]:
        order, weights = with_gaps(task.order, task.weights, task.span, task.gaps, task.share)
        task = Task(task.node, order, weights, (0, len(weights)), (0, 0), 1.0)
    if len(task.weights):
        for index in range(task.span[0], task.span[1]):
            by_row[task.order[0, index]] = task.weights[index]
    return task


@helper
def with_gaps(order: Ints, weights: Floats, own: Span, gaps: Span, share: float) -> tuple[Ints, Floats]:
    """A branch's own rows, merged with its share of the rows that lack the value."""
    size = own[1] - own[0] + gaps[1] - gaps[0]
    merged, merged_weights = np.empty((len(order), size), np.int64), np.empty(size, np.float64)
    for line in range(len(order)):
        keys, into, first, second = order[line], merged[line], own[0] & INDEX, gaps[0] & INDEX
        following = keys[second]
        for index in range(size):
            if first < own[1] and keys[first & INDEX] < following:
                source, factor = first, 1.0
                first += 1
            else:
                source, factor = second, share
                second += 1
                following = keys[second] if second < gaps[1] else PAST_EVERY_KEY
            into[index] = keys[source & INDEX]
            if line == 0:
                merged_weights[index] = max(factor * (weights[source] if len(weights) else 1.0), LIGHTEST)
    return merged, merged_weights
