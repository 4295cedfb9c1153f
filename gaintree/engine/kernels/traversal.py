"""Send rows down a grown tree, to classify them."""

import math
from typing import Any, NamedTuple

import numpy as np

from gaintree.engine.arrays import AnyArray, Floats, Ints
from gaintree.engine.kernels.compiler import no_alloc
from gaintree.engine.kernels.state import INDEX, copy
from gaintree.engine.model import UNSEEN
from gaintree.engine.tree import NONE

BLOCK = 128  # rows that go down together
WIDEST_COPIED = 64  # columns; a row of a wider table has too many cells that no node reads
STRIDE = 4  # levels that they go down before those that have arrived are taken out


class Routes(NamedTuple):
    feature: Ints
    column: AnyArray  # the same, but 0 at a leaf
    threshold: Floats
    end: Ints
    weight: Floats
    # `hops[first[n]:first[n + 1]]` has node n itself, and then the child for each side of its cut or for each
    # value. To look one up is faster than a jump that the processor cannot foresee.
    first: AnyArray
    hops: AnyArray
    only_cuts: bool
    # A node with few of its feature's many values has them here, sorted: `value[listed[n]:listed[n + 1]]`.
    listed: Ints
    value: Ints
    child: Ints
    otherwise: Ints  # the child that takes the other values: folded empty leaves, the rest, or NONE


@no_alloc
def side_of_cut(cells: Any, threshold: float) -> Any:
    """0 for `<=`, 1 for `>` and NONE for a missing value: of one cell, or of each in an array."""
    return 2 * (cells > threshold) + (cells <= threshold) + NONE


@no_alloc
def look_up_child(routes: Routes, node: int, cell: float) -> int:
    """The child that `hops` has for a cell, or else the node itself."""
    first, cut = int(routes.first[node]), float(routes.threshold[node])
    offset = 1 + side_of_cut(float(cell), cut)
    if not routes.only_cuts:
        place = int(min(max(-1.0, cell), float(INDEX))) + 1  # 0 for a missing value
        offset += place & -int((first + place < routes.first[node + 1]) & math.isnan(cut))
    return int(routes.hops[first + offset & INDEX]) & INDEX


@no_alloc
def next_node(routes: Routes, node: int, cell: float) -> int:
    """The child that a known cell leads to, or NONE."""
    child = look_up_child(routes, node & INDEX, cell)
    if child != node:
        return child
    low, high = routes.listed[node], routes.listed[node + 1]
    while low < high:
        middle = (low + high) // 2
        if routes.value[middle] == cell:
            return int(routes.child[middle])
        low, high = (middle + 1, high) if routes.value[middle] < cell else (low, middle)
    return NONE if cell == UNSEEN else int(routes.otherwise[node])


@no_alloc
def descend(routes: Routes, block: Floats, reached: AnyArray, lanes: AnyArray) -> None:
    """Take each row as far as it hops: a level at a time, so that no step waits for the last."""
    moving, at, before, count = lanes[0], lanes[1], lanes[2], len(block)
    for row in range(count):
        moving[row], at[row], reached[row] = row, 0, 0
    while count and routes.feature[0] != NONE:  # a lone leaf's rows may have no column at all
        for _ in range(STRIDE):
            for index in range(count):
                before[index] = node = at[index]
                at[index] = look_up_child(routes, node, block[moving[index], routes.column[node]])
        waited, count = count, 0
        for index in range(waited):
            row, node = moving[index], at[index]
            goes_on = (node != before[index]) & (routes.feature[node] != NONE)
            reached[row], moving[count & INDEX], at[count & INDEX] = node, row, node
            count += int(goes_on)


def traverse(routes: Routes, matrix: Floats, enough: int) -> tuple[Ints, Ints, Floats]:
    """Where each row ends, and with what share of itself: a missing value sends it down every branch.

    Row r has the stops `start[r]:start[r + 1]`. Once there are `enough` stops, the other rows are left.
    """
    room = enough + len(routes.end)
    start, stop, stop_share = np.zeros(len(matrix) + 1, np.int64), np.empty(room, np.int64), np.empty(room)
    waiting, waiting_share = np.empty(len(routes.end), np.int64), np.empty(len(routes.end))
    at, lanes = np.empty(BLOCK, np.int64), np.empty((3, BLOCK), np.uint32)
    buffer = np.empty(BLOCK * WIDEST_COPIED)
    row = stops = 0
    while row < len(matrix) and stops < enough:
        if row % BLOCK == 0:
            block = matrix[row : row + BLOCK]
            if block.shape[1] <= WIDEST_COPIED:  # memory is read twice as fast in order as `descend` reads it
                copy(block.ravel(), buffer)
                block = buffer[: block.size].reshape(block.shape)
            descend(routes, block, at, lanes)
        waiting[0], waiting_share[0], count = at[row % BLOCK], 1.0, 1
        while count:
            count -= 1
            node, share, missing = waiting[count], waiting_share[count], False
            while routes.feature[node & INDEX] != NONE:
                cell = matrix[row, routes.feature[node]]
                missing = math.isnan(cell)
                child = NONE if missing else next_node(routes, node, cell)
                if child == NONE:
                    break
                node = child
            if not missing or not routes.weight[node]:  # a question of a given tree may have no rows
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
