"""Grow a tree depth first, from a stack of nodes that wait their turn."""

from typing import NamedTuple

import numpy as np

from webapp.engine.arrays import Floats, Ints
from webapp.engine.kernels.drafting import (
    ABOVE,
    BELOW,
    DEPTH,
    FEATURE,
    REASON,
    Draft,
    add_children,
    finish,
    new_nodes,
    record,
    with_room,
)
from webapp.engine.kernels.marks import helper
from webapp.engine.kernels.partition import Task, mark_cut, mark_subsets, mark_values, partition, take_up
from webapp.engine.kernels.splitter import choose, reason_to_stop, score_features
from webapp.engine.kernels.state import (
    ROW_MASK,
    VALUES,
    Data,
    Rules,
    Scores,
    Scratch,
    Tally,
    new_scores,
    new_scratch,
    new_tally,
)
from webapp.engine.kernels.targets import tally_target
from webapp.engine.tree import NONE, Reason

SETTLED, STOP = range(2)  # the gauges that the caller shares with a running kernel
WEIGHTED_STEP = 4  # how many steps a cell counts for when its row has a weight
ENTRIES_TO_A_NODE = 4  # this many counts or values take the memory of a node
FREE = -2  # for `Start.feature`


class Start(NamedTuple):
    depth: int
    feature: int  # FREE, or a split chosen by hand, or NONE for a leaf chosen by hand
    position: int  # how many rows lie below a cut chosen by hand
    sides: Ints  # by value, the branch that it takes in subsets chosen by hand
    most_nodes: int
    most_steps: int


class Built(NamedTuple):
    finished: bool
    draft: Draft
    blame: Floats  # by feature: how much its splits multiplied the work


@helper
def settle(
    data: Data,
    rules: Rules,
    tally: Tally,
    scratch: Scratch,
    weights: Floats | None,
    task: Task,
    node: Ints,
    counts: list[tuple[int, float]],
    scores: Scores,
) -> float:
    """Record a node's counts, its answer, and its feature or why it has none. Return its weight."""
    classes = tally_target(data, tally, scratch, weights, task.order[0][task.span[0] : task.span[1]])
    weight, errors = record(data, tally, scratch, classes, node, counts)
    node[REASON] = reason_to_stop(data, rules, scratch, classes, weight, errors, node[DEPTH])
    if node[REASON] == Reason.BEST.value:
        score_features(data, rules, tally, scratch, weights, task.order, task.span, classes, scores)
        node[FEATURE], node[REASON] = choose(data, rules, scratch, scores)
    return weight


@helper
def force(data: Data, start: Start, node: Ints, scores: Scores) -> None:
    node[FEATURE], node[REASON] = start.feature, Reason.BY_HAND.value
    scores.position[start.feature] = start.position
    for code in range(len(start.sides)):
        scores.side[data.first_slot[data.place[start.feature]] + 1 + code] = start.sides[code]


@helper
def split(data: Data, rules: Rules, scratch: Scratch, scores: Scores, task: Task, node: Ints) -> int:
    """Part a node's rows by its feature, and return the number of branches."""
    (first, last), place = task.span, data.place[node[FEATURE]]
    if data.numeric[node[FEATURE]]:
        keys, position = task.order[place][first:last], scores.position[node[FEATURE]]
        node[BELOW], node[ABOVE] = keys[position - 1] & ROW_MASK, keys[position] & ROW_MASK
        branches = mark_cut(scratch, keys, position)
    elif rules.branching == VALUES:
        branches = mark_values(data, scratch, task.order[0][first:last], place)
    else:
        branches = mark_subsets(data, scratch, task.order[0][first:last], place, scores.side)
    partition(scratch, task, branches)
    return branches


def build(data: Data, rules: Rules, start: Start, order: Ints, weights: Floats, gauges: Floats) -> Built:
    scratch, scores, blame = new_scratch(data), new_scores(data), np.zeros(len(data.place), np.float64)
    whole, shared = new_tally(data, scratch.buffer), new_tally(data, scratch.weight)
    # Numba takes the type of a list from its first item, so each starts with one that nothing refers to.
    nodes, values, counts, made, steps = new_nodes(start.depth), [0], [(0, 0.0)], 1, 0
    todo = [Task(made - 1, order, weights, (steps, len(data.target)), (steps, steps), 1.0)]

    while len(todo) and steps <= start.most_steps and gauges[STOP] == 0:
        if made + (len(counts) + len(values)) // ENTRIES_TO_A_NODE > start.most_nodes:
            break
        task = take_up(todo.pop(), scratch)
        node, rows = nodes[task.node], task.span[1] - task.span[0]
        if len(task.weights):
            weight = settle(data, rules, shared, scratch, scratch.weight, task, node, counts, scores)
        else:
            weight = settle(data, rules, whole, scratch, None, task, node, counts, scores)
        if task.node == 0 and start.feature != FREE:
            force(data, start, node, scores)
        feature = node[FEATURE]
        steps += (
            rows * (1 if feature == NONE else len(data.place)) * (WEIGHTED_STEP if len(task.weights) else 1)
        )
        if feature == NONE:
            gauges[SETTLED] += weight
            continue
        branches, before = split(data, rules, scratch, scores, task, node), made
        nodes = with_room(nodes, made + branches)
        made = add_children(data, rules, scratch, task, branches, nodes, made, values, todo)
        blame[feature] += (made - before) * (1 + rows - scratch.bounds[branches])
        steps += branches
    return Built(len(todo) == 0, finish(nodes[:made], values, counts), blame)
