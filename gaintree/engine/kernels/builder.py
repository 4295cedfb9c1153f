"""Grow a tree depth first, from a stack of nodes that wait their turn."""

import math
from typing import NamedTuple

import numpy as np

from gaintree.engine.arrays import Floats, Ints
from gaintree.engine.kernels.compiler import hot
from gaintree.engine.kernels.criteria import tally_target
from gaintree.engine.kernels.node_arrays import (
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
    lacks_room,
    new_draft,
    number_in_preorder,
    record,
    with_room,
)
from gaintree.engine.kernels.partition import mark_cut, mark_subsets, mark_values, partition
from gaintree.engine.kernels.splitter import choose, reason_to_stop, score_features
from gaintree.engine.kernels.stack import (
    Agenda,
    Task,
    detach,
    is_cramped,
    new_agenda,
    next_rows,
    take_up,
    widened,
)
from gaintree.engine.kernels.state import (
    ROW_MASK,
    SPREAD,
    VALUES,
    VARIANCE,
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
from gaintree.engine.tree import NONE, Reason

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


class Bench(NamedTuple):
    data: Data
    rules: Rules
    start: Start
    scratch: Scratch
    scores: Scores
    whole: Tally  # for a node whose rows all count once
    shared: Tally
    gauges: Floats
    blame: Floats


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
) -> tuple[int, float]:
    """Record a node's counts, answer and reason to stop. Give its classes and weight."""
    classes = tally_target(data, tally, scratch, weights, rows)
    weight, errors = record(data, tally, scratch, classes, node, draft)
    if data.impurity == VARIANCE:
        node[REASON] = reason_to_stop(rules, scratch.moments[SPREAD] == 0, weight, math.inf, node[DEPTH])
    else:
        node[REASON] = reason_to_stop(rules, classes == 1, weight, errors, node[DEPTH])
    return classes, weight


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


@hot
def settle(bench: Bench, task: Task, draft: Draft, agenda: Agenda) -> int:
    """Make a node a leaf or split it, and say how many steps that took."""
    data, rules, start, scratch, scores, whole, shared, gauges, blame = bench
    node, order, span, by_row = draft.nodes[task.node], task.order, task.span, scratch.weight
    own = order[0][span[0] : span[1]]
    # Called from here, as from `score_node`, `score_features` is compiled once for both kernels.
    if len(task.weights) or data.impurity == VARIANCE:
        classes, weight = survey(data, rules, shared, scratch, by_row, own, node, draft)
        if node[REASON] == Reason.BEST.value:
            score_features(data, rules, shared, scratch, by_row, order, span, classes, scores, True)
    else:
        classes, weight = survey(data, rules, whole, scratch, None, own, node, draft)
        if node[REASON] == Reason.BEST.value:
            score_features(data, rules, whole, scratch, None, order, span, classes, scores, True)
    if node[REASON] == Reason.BEST.value:
        unit = scratch.moments[SPREAD] if data.impurity == VARIANCE else 1.0
        node[FEATURE], node[REASON] = choose(rules, scores, unit)
    if task.node == 0 and start.feature != FREE:
        force(data, start, node, scores)
    steps = len(own) * (WEIGHTED_STEP if len(task.weights) else 1)
    if node[FEATURE] == NONE:
        gauges[SETTLED] += weight
        return steps
    branches, first = split(data, rules, scratch, scores, task, node), draft.used[NODES]
    add_children(data, rules, scratch, task, branches, draft, agenda)
    blame[node[FEATURE]] += (draft.used[NODES] - first) * (1 + len(own) - scratch.bounds[branches])
    return steps * len(data.place) + branches


@hot
def goes_on(bench: Bench, draft: Draft, agenda: Agenda, steps: int) -> bool:
    within = steps <= bench.start.most_steps and nodes_worth(draft.used) <= bench.start.most_nodes
    return bool(agenda.size[0] and within and not bench.gauges[STOP])


@hot
def is_handed_over(agenda: Agenda, most_rows: int) -> bool:
    return most_rows // MUCH_SMALLER < next_rows(agenda) <= most_rows


@hot
def settle_many(bench: Bench, draft: Draft, agenda: Agenda, steps: int, room: int, hand_over: int) -> int:
    """All the nodes up to one that needs memory. Gives the steps so far."""
    while goes_on(bench, draft, agenda, steps):
        if lacks_room(draft, room) or is_cramped(agenda, room) or is_handed_over(agenda, hand_over):
            break
        steps += settle(bench, take_up(agenda, bench.scratch), draft, agenda)
    return steps


def build(data: Data, rules: Rules, start: Start, root: Task, gauges: Floats) -> Built:
    scratch, blame = new_scratch(data), np.zeros(len(data.place), np.float64)
    whole, shared = new_tally(data, scratch.buffer), new_tally(data, scratch.weight)
    bench = Bench(data, rules, start, scratch, new_scores(data), whole, shared, gauges, blame)
    draft, agenda = new_draft(start.depth, root.span[1] - root.span[0]), new_agenda(root, scratch)
    room, steps, handed_over = room_for_a_node(data), 0, [root]
    handed_over.pop()  # Numba has learnt the list's type

    while goes_on(bench, draft, agenda, steps):
        draft, agenda = with_room(draft, room), widened(agenda, room)
        hand_over = start.hand_over if len(handed_over) < MOST_HANDED_OVER else 0
        if is_handed_over(agenda, hand_over):
            handed_over.append(detach(agenda, scratch))
        else:
            steps = settle_many(bench, draft, agenda, steps, room, hand_over)
    number_in_preorder(draft)
    return Built(draft, handed_over, nodes_worth(draft.used), steps, blame)
