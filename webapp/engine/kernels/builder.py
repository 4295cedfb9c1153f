"""Grow a tree depth first, from a stack of nodes that wait their turn."""

from typing import NamedTuple

import numpy as np

from webapp.engine.arrays import Floats, Ints
from webapp.engine.kernels.drafting import (
    ABOVE,
    BELOW,
    COUNTS,
    DEPTH,
    FEATURE,
    LISTED,
    NODES,
    REASON,
    Draft,
    add_children,
    add_tasks,
    lacks_room,
    new_draft,
    number_in_preorder,
    record,
    with_room,
)
from webapp.engine.kernels.marks import hot
from webapp.engine.kernels.partition import Task, mark_cut, mark_subsets, mark_values, partition, take_up
from webapp.engine.kernels.splitter import choose, reason_to_stop, score_features, unbeatable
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
    room_for_a_node,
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


@hot
def settle(
    data: Data,
    rules: Rules,
    tally: Tally,
    scratch: Scratch,
    weights: Floats | None,
    task: Task,
    node: Ints,
    draft: Draft,
    scores: Scores,
) -> float:
    """Record a node's counts, its answer, and its feature or why it has none. Return its weight."""
    classes = tally_target(data, tally, scratch, weights, task.order[0][task.span[0] : task.span[1]])
    weight, errors = record(data, tally, scratch, classes, node, draft)
    node[REASON] = reason_to_stop(data, rules, scratch, classes, weight, errors, node[DEPTH])
    if node[REASON] == Reason.BEST.value:
        enough = unbeatable(data, rules, tally, scratch, classes)
        score_features(data, rules, tally, scratch, weights, task.order, task.span, classes, scores, enough)
        node[FEATURE], node[REASON] = choose(data, rules, scratch, scores)
    return weight


@hot
def force(data: Data, start: Start, node: Ints, scores: Scores) -> None:
    node[FEATURE], node[REASON] = start.feature, Reason.BY_HAND.value
    scores.position[start.feature] = start.position
    for code in range(len(start.sides)):
        scores.side[data.first_slot[data.place[start.feature]] + 1 + code] = start.sides[code]


@hot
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
    draft, room, steps = new_draft(start.depth), room_for_a_node(data), 0
    used = draft.used
    todo = [Task(steps, order, weights, (steps, len(data.target)), (steps, steps), 1.0)]

    while len(todo) and steps <= start.most_steps and gauges[STOP] == 0:
        if used[NODES] + (used[COUNTS] + used[LISTED]) // ENTRIES_TO_A_NODE > start.most_nodes:
            break
        if lacks_room(draft, room):
            draft = with_room(draft, room)
        task = take_up(todo.pop(), scratch.weight)
        node, rows = draft.nodes[task.node], task.span[1] - task.span[0]
        if len(task.weights):
            weight = settle(data, rules, shared, scratch, scratch.weight, task, node, draft, scores)
        else:
            weight = settle(data, rules, whole, scratch, None, task, node, draft, scores)
        if task.node == 0 and start.feature != FREE:
            force(data, start, node, scores)
        feature = node[FEATURE]
        steps += (
            rows * (1 if feature == NONE else len(data.place)) * (WEIGHTED_STEP if len(task.weights) else 1)
        )
        if feature == NONE:
            gauges[SETTLED] += weight
            continue
        branches, first = split(data, rules, scratch, scores, task, node), used[NODES]
        add_children(data, rules, scratch, task, branches, draft)
        children = draft.nodes[first : used[NODES]]
        add_tasks(todo, task, children, first, scratch.bounds, scratch.branch_weight, branches)
        blame[feature] += len(children) * (1 + rows - scratch.bounds[branches])
        steps += branches
    number_in_preorder(draft)
    return Built(len(todo) == 0, draft, blame)
