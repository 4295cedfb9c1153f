"""Grow a tree depth first, from a stack of nodes that wait their turn."""

from typing import NamedTuple

import numpy as np

from webapp.engine.arrays import Floats, Ints
from webapp.engine.kernels.marks import helper
from webapp.engine.kernels.partition import mark_cut, mark_values, partition, with_gaps
from webapp.engine.kernels.splitter import choose, reason_to_stop, score_features, tally_classes
from webapp.engine.kernels.state import (
    ROW_MASK,
    Data,
    Rules,
    Scores,
    Scratch,
    Tally,
    new_scores,
    new_scratch,
    new_tally,
)
from webapp.engine.tree import CLASS_TIE, MOST_EMPTY_LEAVES, NONE, Reason

# The fields of a node. BELOW and ABOVE are the rows on either side of its cut.
PARENT, DEPTH, VALUE, FEATURE, REASON, PREDICTION, BELOW, ABOVE, COUNTS_FROM, COUNTS_TO, PLACE, SIZE = range(
    12
)
FIELDS = 12
# The gauges that the caller shares with a running kernel.
SETTLED, STOP = range(2)
WEIGHTED_STEP = (
    4  # how many steps a cell counts for when its row has a weight, and logarithms are not looked up
)
FREE = -2  # for `Start.feature`


class Start(NamedTuple):
    depth: int
    feature: int  # FREE, or a split chosen by hand, or NONE for a leaf chosen by hand
    position: int  # how many rows lie below a cut chosen by hand
    most_nodes: int
    most_steps: int


class Task(NamedTuple):
    node: int
    order: Ints
    weights: Floats  # beside line 0 of `order`; empty when every row counts once
    span: tuple[int, int]
    gaps: tuple[int, int]  # the parent's rows that lack its feature
    share: float


class Draft(NamedTuple):
    """Nodes in the order of their making, siblings side by side. PLACE is their number in preorder."""

    finished: bool
    nodes: Ints
    count_class: Ints
    count_weight: Floats
    blame: Floats  # by feature: how much its splits multiplied the work


@helper
def add_node(nodes: Ints, made: int, parent: int, value: int, reason: int) -> None:
    node = nodes[made]
    node[:] = 0
    node[PARENT], node[VALUE], node[FEATURE], node[REASON] = parent, value, NONE, reason
    node[DEPTH], node[PREDICTION] = nodes[parent, DEPTH] + 1, nodes[parent, PREDICTION]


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
    classes = tally_classes(data, tally, scratch, weights, task.order[0][task.span[0] : task.span[1]])
    weight, majority = 0.0, 0.0
    node[COUNTS_FROM], node[COUNTS_TO], node[PREDICTION] = len(counts), len(counts) + classes, data.classes
    for label in scratch.present[:classes]:
        counts.append((int(label), float(tally.node[label])))
        weight, majority = weight + tally.node[label], max(majority, float(tally.node[label]))
    for label in scratch.present[:classes]:
        if tally.node[label] >= majority - CLASS_TIE:
            node[PREDICTION] = min(node[PREDICTION], label)

    node[REASON] = reason_to_stop(rules, classes, weight, majority, node[DEPTH])
    if node[REASON] == Reason.BEST.value:
        score_features(data, rules, tally, scratch, weights, task.order, task.span, classes, scores)
        node[FEATURE], node[REASON] = choose(rules, scores)
    return weight


@helper
def add_children(
    scratch: Scratch, task: Task, branches: int, nominal: bool, nodes: Ints, made: int, todo: list[Task]
) -> int:
    """Make a node for each branch, and a task for each that has rows. Return the new number of nodes."""
    start, bounds, sizes = task.span[0], scratch.bounds, scratch.branch_weight[:branches]
    gaps = (start + int(bounds[branches]), task.span[1])
    known, heaviest, empty = 0.0, 0, 0
    for branch in range(branches):
        known, empty = known + sizes[branch], empty + int(sizes[branch] == 0)
        heaviest = branch if sizes[branch] > sizes[heaviest] else heaviest
    first_task = len(todo)
    for branch in range(branches):
        if sizes[branch] > 0:
            span = (start + int(bounds[branch]), start + int(bounds[branch + 1]))
            todo.append(Task(made, task.order, task.weights, span, gaps, float(sizes[branch] / known)))
            if branch == heaviest:  # it goes last, when no sibling keeps the parent's rows in memory
                todo[first_task], todo[-1] = todo[-1], todo[first_task]
        elif empty > MOST_EMPTY_LEAVES:
            continue
        add_node(nodes, made, task.node, branch if nominal else NONE, Reason.EMPTY.value)
        made += 1
    if empty > MOST_EMPTY_LEAVES:
        add_node(nodes, made, task.node, NONE, Reason.OTHER.value)
        made += 1
    return made


@helper
def number_in_preorder(nodes: Ints) -> None:
    for node in range(len(nodes) - 1, -1, -1):
        nodes[node, SIZE] += 1
        if node:
            nodes[nodes[node, PARENT], SIZE] += nodes[node, SIZE]
    for node in range(1, len(nodes)):
        if node > 1 and nodes[node - 1, PARENT] == nodes[node, PARENT]:
            nodes[node, PLACE] = nodes[node - 1, PLACE] + nodes[node - 1, SIZE]
        else:
            nodes[node, PLACE] = nodes[nodes[node, PARENT], PLACE] + 1


@helper
def with_room(nodes: Ints, wanted: int) -> Ints:
    larger = np.empty((2 * wanted, FIELDS), np.int32)
    old, new = nodes.reshape(-1), larger.reshape(-1)
    for index in range(len(old)):
        new[index] = old[index]
    return larger


def build(data: Data, rules: Rules, start: Start, order: Ints, weights: Floats, gauges: Floats) -> Draft:
    scratch, scores, blame = new_scratch(data), new_scores(data), np.zeros(len(data.place))
    whole, shared = new_tally(data, scratch.buffer), new_tally(data, scratch.weight)
    nodes: Ints = np.zeros((64, FIELDS), np.int32)
    add_node(nodes, 0, NONE, NONE, Reason.BEST.value)
    nodes[0, DEPTH] = start.depth
    counts, made, steps = [(0, 0.0)], 1, 0
    todo = [Task(made - 1, order, weights, (steps, len(data.target)), (steps, steps), 1.0)]

    while len(todo) and made <= start.most_nodes and steps <= start.most_steps and gauges[STOP] == 0:
        task = todo.pop()
        if task.gaps[0] < task.gaps[1]:
            order, weights = with_gaps(task.order, task.weights, task.span, task.gaps, task.share)
            task = Task(task.node, order, weights, (0, len(weights)), (0, 0), 1.0)
        (first, last), node = task.span, nodes[task.node]
        if len(task.weights):
            for index in range(first, last):
                scratch.weight[task.order[0, index]] = task.weights[index]
            weight = settle(data, rules, shared, scratch, scratch.weight, task, node, counts, scores)
        else:
            weight = settle(data, rules, whole, scratch, None, task, node, counts, scores)
        if task.node == 0 and start.feature != FREE:
            node[FEATURE], node[REASON] = start.feature, Reason.BY_HAND.value
            scores.position[start.feature] = start.position
        feature = node[FEATURE]
        cost = (1 if feature == NONE else len(data.place)) * (WEIGHTED_STEP if len(task.weights) else 1)
        steps += (last - first) * cost
        if feature == NONE:
            gauges[SETTLED] += weight
            continue

        if data.numeric[feature]:
            keys, position = task.order[data.place[feature]][first:last], scores.position[feature]
            node[BELOW], node[ABOVE] = keys[position - 1] & ROW_MASK, keys[position] & ROW_MASK
            branches = mark_cut(scratch, keys, position)
        else:
            branches = mark_values(data, scratch, task.order[0][first:last], data.place[feature])
        partition(scratch, task.order, task.weights, first, last, branches)
        if made + branches > len(nodes):
            nodes = with_room(nodes, made + branches)
        before = made
        made = add_children(scratch, task, branches, not data.numeric[feature], nodes, made, todo)
        blame[feature] += (made - before) * (1 + last - first - scratch.bounds[branches])
        steps += branches

    number_in_preorder(nodes[:made])
    count_class, count_weight = np.empty(len(counts), np.int32), np.empty(len(counts))
    for index in range(len(counts)):
        count_class[index], count_weight[index] = counts[index]
    return Draft(len(todo) == 0, nodes[:made], count_class, count_weight, blame)
