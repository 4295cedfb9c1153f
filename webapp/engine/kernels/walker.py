"""Send rows down a grown tree."""

import math
from typing import NamedTuple

import numpy as np

from webapp.engine.arrays import Amounts, Floats, Ints
from webapp.engine.kernels.marks import hot
from webapp.engine.kernels.state import INDEX
from webapp.engine.model import UNSEEN
from webapp.engine.tree import NONE

BLOCK = 256  # rows that go down together


class Routes(NamedTuple):
    feature: Ints
    threshold: Floats
    end: Ints
    weight: Floats
    # Node n sends the sorted values `value[first[n]:first[n + 1]]` to the matching `child`. A cut has its two
    # children there too, since to look one up is faster than a jump that the processor cannot foresee. For
    # the same reason a feature of few values has them all there, even those that lead to `otherwise`.
    first: Ints
    value: Ints
    child: Ints
    otherwise: Ints  # the child that takes the other values: folded empty leaves, the rest, or NONE


@hot
def next_node(routes: Routes, node: int, cell: float) -> int:
    """The child that a known cell leads to, or NONE."""
    low = routes.first[node]
    if not math.isnan(routes.threshold[node]):
        return int(routes.child[low + (cell > routes.threshold[node]) & INDEX])
    high = routes.first[node + 1]
    if 0 <= cell < high - low and routes.value[low + int(cell) & INDEX] == cell:  # none before it is absent
        return int(routes.child[low + int(cell) & INDEX])
    while low < high:
        middle = (low + high) // 2
        if routes.value[middle] == cell:
            return int(routes.child[middle])
        low, high = (middle + 1, high) if routes.value[middle] < cell else (low, middle)
    return NONE if cell == UNSEEN else int(routes.otherwise[node])


@hot
def descend(routes: Routes, block: Floats, at: Ints, moving: Amounts) -> None:
    """Take each row as far as it goes whole: a level at a time, so that no step waits for the last."""
    for row in range(len(block)):
        at[row], moving[row] = 0, row
    count = len(block) if routes.feature[0] != NONE else 0
    while count:
        before, count = count, 0
        for index in range(before):
            row = moving[index]
            node = at[row] & INDEX
            cell = block[row, routes.feature[node] & INDEX]
            child = NONE if math.isnan(cell) else next_node(routes, node, cell)
            if child != NONE:
                at[row], moving[count & INDEX] = child, row
                count += int(routes.feature[child & INDEX] != NONE)


def find_stops(routes: Routes, matrix: Floats, enough: int) -> tuple[Ints, Ints, Floats]:
    """Where each row comes to rest, and with what share of itself: a gap sends it down every branch.

    Row r has the stops `start[r]:start[r + 1]`. Once there are `enough` stops, the other rows are left.
    """
    room = enough + len(routes.end)
    start, stop, stop_share = np.zeros(len(matrix) + 1, np.int64), np.empty(room, np.int64), np.empty(room)
    waiting, waiting_share = np.empty(len(routes.end), np.int64), np.empty(len(routes.end))
    at, moving = np.empty(BLOCK, np.int64), np.empty(BLOCK, np.uint32)
    row = stops = 0
    while row < len(matrix) and stops < enough:
        if row % BLOCK == 0:
            descend(routes, matrix[row : row + BLOCK], at, moving)
        waiting[0], waiting_share[0], count = at[row % BLOCK], 1.0, 1
        while count:
            count -= 1
            node, share, gap = waiting[count], waiting_share[count], False
            while routes.feature[node & INDEX] != NONE:
                cell = matrix[row, routes.feature[node]]
                gap = math.isnan(cell)
                child = NONE if gap else next_node(routes, node, cell)
                if child == NONE:
                    break
                node = child
            if not gap:
                stop[stops], stop_share[stops] = node, share
                stops += 1
                continue
            child = node + 1
            while child < routes.end[node]:
                if routes.weight[child] > 0:
                    waiting[count] = child
                    waiting_share[count] = share * routes.weight[child] / routes.weight[node]
                    count += 1
                child = routes.end[child]
        row += 1
        start[row] = stops
    return start[: row + 1], stop[:stops], stop_share[:stops]
