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
MUCH_SMALLER = 8
MOST_HANDED_OVER = 64  # they all wait in memory, and gaps may make any number of large nodes
FREE = -2  # for `Start.feature`


class Start(NamedTuple):
    depth: int
    feature: int  # FREE, or a split chosen by hand, or NONE for a leaf chosen by hand
    position: int  # how many rows lie below a cut chosen by hand
    sides: Ints  # by value, the branch that it takes in subsets chosen by hand
    most_nodes: int
    most_steps: int
    hand_over: int = 0  # a node of up to this many rows is left to the caller, unless it is much smaller


class Built(NamedTuple):
    draft: Draft
    handed_over: list[Task]
    nodes: int  # growth stopped short if this or `steps` is past its limit
    steps: int
    blame: Floats  # by feature: how much its splits multiplied the work


@hot
def survey(
    data: Data,
    rules: Rules,
    tally: Tally,
    scratch: Scratch,
    weights: Floats | None,
    rows: Ints,
    node: Ints,
    draft: Draft,
) -> tuple[int, float, float]:
    """Record a node's counts, answer and reason to stop. Give its classes, weight and unbeatable score."""
    classes = tally_target(data, tally, scratch, weights, rows)
    weight, errors = record(data, tally, scratch, classes, node, draft)
    node[REASON] = reason_to_stop(data, rules, scratch, classes, weight, errors, node[DEPTH])
    return classes, weight, unbeatable(data, rules, tally, scratch, classes)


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


@hot
def nodes_worth(used: Ints) -> int:
    """The memory that the nodes below a draft's root take, with their counts and values."""
    return int(used[NODES] - 1 + (used[COUNTS] + used[LISTED]) // ENTRIES_TO_A_NODE)


def build(data: Data, rules: Rules, start: Start, root: Task, gauges: Floats) -> Built:
    scratch, scores, blame = new_scratch(data), new_scores(data), np.zeros(len(data.place), np.float64)
    whole, shared = new_tally(data, scratch.buffer), new_tally(data, scratch.weight)
    draft, room, steps = new_draft(start.depth), room_for_a_node(data), 0
    used, todo, handed_over = draft.used, [root], [root]
    handed_over.pop()  # Numba has learnt the list's type

    while len(todo) and steps <= start.most_steps and nodes_worth(used) <= start.most_nodes:
        if gauges[STOP]:
            break
        if lacks_room(draft, room):
            draft = with_room(draft, room)
        task = take_up(todo.pop(), scratch.weight)
        node, rows = draft.nodes[task.node], task.span[1] - task.span[0]
        if start.hand_over // MUCH_SMALLER < rows <= start.hand_over and len(handed_over) < MOST_HANDED_OVER:
            handed_over.append(task)
            continue
        order, span = task.order, task.span
        own = order[0][span[0] : span[1]]
        # Called from here, as from `score_node`, `score_features` is compiled once for both kernels.
        if len(task.weights):
            classes, weight, enough = survey(data, rules, shared, scratch, scratch.weight, own, node, draft)
            if node[REASON] == Reason.BEST.value:
                score_features(
                    data, rules, shared, scratch, scratch.weight, order, span, classes, scores, enough
                )
        else:
            classes, weight, enough = survey(data, rules, whole, scratch, None, own, node, draft)
            if node[REASON] == Reason.BEST.value:
                score_features(data, rules, whole, scratch, None, order, span, classes, scores, enough)
        if node[REASON] == Reason.BEST.value:
            node[FEATURE], node[REASON] = choose(data, rules, scratch, scores)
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
    return Built(draft, handed_over, nodes_worth(used), steps, blame)
