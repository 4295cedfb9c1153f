"""Write down the nodes of a tree as they are made."""

from typing import NamedTuple

import numpy as np

from webapp.engine.arrays import Floats, Ints
from webapp.engine.kernels.marks import helper
from webapp.engine.kernels.partition import Task, branch_task
from webapp.engine.kernels.state import MEAN, SPREAD, SUBSETS, VALUES, VARIANCE, Data, Rules, Scratch, Tally
from webapp.engine.kernels.targets import weight_and_errors
from webapp.engine.tree import CLASS_TIE, MOST_EMPTY_LEAVES, NONE, Reason

# The fields of a node. BELOW and ABOVE are the rows on either side of its cut, BRANCH is its number among
# its parent's branches, and PLACE its number in preorder.
PARENT, DEPTH, BRANCH, FEATURE, REASON, PREDICTION, BELOW, ABOVE = range(8)
VALUES_FROM, VALUES_TO, COUNTS_FROM, COUNTS_TO, PLACE, SIZE = range(8, 14)
FIELDS = 14


class Draft(NamedTuple):
    """Nodes in the order of their making, siblings side by side."""

    nodes: Ints
    values: Ints
    count_class: Ints
    count_weight: Floats  # in regression, three for each node: its weight, its mean and its variance


@helper
def new_nodes(depth: int) -> Ints:
    nodes = np.zeros((64, FIELDS), np.int32)
    nodes[0, PARENT], nodes[0, FEATURE], nodes[0, DEPTH] = NONE, NONE, depth
    return nodes


@helper
def with_room(nodes: Ints, wanted: int) -> Ints:
    if wanted <= len(nodes):
        return nodes
    larger = np.zeros((2 * wanted, FIELDS), np.int32)
    for node in range(len(nodes)):
        for field in range(FIELDS):
            larger[node, field] = nodes[node, field]
    return larger


@helper
def record(
    data: Data, tally: Tally, scratch: Scratch, classes: int, node: Ints, counts: list[tuple[int, float]]
) -> tuple[float, float]:
    """Write down a tallied node's counts and answer. Return its weight and its errors."""
    weight, errors = weight_and_errors(data, tally, scratch, classes)
    node[COUNTS_FROM] = len(counts)
    if data.impurity == VARIANCE:
        for figure in (weight, float(scratch.moments[MEAN]), float(scratch.moments[SPREAD])):
            counts.append((classes, figure))
    else:
        node[PREDICTION] = data.classes
        for label in scratch.present[:classes]:
            counts.append((int(label), float(tally.node[label])))
            if tally.node[label] >= weight - errors - CLASS_TIE:
                node[PREDICTION] = min(node[PREDICTION], label)
    node[COUNTS_TO] = len(counts)
    return weight, errors


@helper
def add_node(nodes: Ints, made: int, parent: int, branch: int, reason: int) -> None:
    node = nodes[made]
    node[PARENT], node[BRANCH], node[FEATURE], node[REASON] = parent, branch, NONE, reason
    node[DEPTH], node[PREDICTION] = nodes[parent, DEPTH] + 1, nodes[parent, PREDICTION]


@helper
def list_values(data: Data, scratch: Scratch, rows: Ints, column: int, values: list[int]) -> None:
    """Add each value that these rows have, once."""
    first, listed = len(values), scratch.cursor  # by value, where it may stand in `values`
    for row in rows:
        code = int(data.slots[row, column] - data.first_slot[column] - 1)
        if not first <= listed[code] < len(values) or values[listed[code]] != code:
            listed[code] = len(values)
            values.append(code)


@helper
def add_children(
    data: Data,
    rules: Rules,
    scratch: Scratch,
    task: Task,
    branches: int,
    nodes: Ints,
    made: int,
    values: list[int],
    todo: list[Task],
) -> int:
    """After `partition`: a node for each branch, and a task for each with rows. Return the new `made`."""
    feature, sizes, first_task = nodes[task.node, FEATURE], scratch.branch_weight, len(todo)
    heaviest = empty = 0
    for branch in range(branches):
        empty += int(sizes[branch] == 0 and rules.empty_leaves)
        heaviest = branch if sizes[branch] > sizes[heaviest] else heaviest
    for branch in range(branches):
        if sizes[branch] == 0 and not 0 < empty <= MOST_EMPTY_LEAVES:
            continue
        span, gaps, share = branch_task(task, scratch, branch, branches)
        add_node(nodes, made, task.node, branch, Reason.EMPTY.value)
        nodes[made, VALUES_FROM] = len(values)
        if not data.numeric[feature] and rules.branching == VALUES:
            values.append(branch)
        elif not data.numeric[feature] and (rules.branching == SUBSETS or branch == 0):
            list_values(data, scratch, task.order[0][span[0] : span[1]], data.place[feature], values)
        nodes[made, VALUES_TO] = len(values)
        if sizes[branch] > 0:
            todo.append(Task(made, task.order, task.weights, span, gaps, share))
        if branch == heaviest:  # it goes last, when no sibling keeps the parent's rows in memory
            todo[first_task], todo[-1] = todo[-1], todo[first_task]
        made += 1
    if empty > MOST_EMPTY_LEAVES:
        add_node(nodes, made, task.node, branches, Reason.OTHER.value)
        made += 1
    return made


@helper
def finish(nodes: Ints, values: list[int], counts: list[tuple[int, float]]) -> Draft:
    for node in range(len(nodes) - 1, -1, -1):
        nodes[node, SIZE] += 1
        if node:
            nodes[nodes[node, PARENT], SIZE] += nodes[node, SIZE]
    for node in range(1, len(nodes)):
        if nodes[node - 1, PARENT] == nodes[node, PARENT]:
            nodes[node, PLACE] = nodes[node - 1, PLACE] + nodes[node - 1, SIZE]
        else:
            nodes[node, PLACE] = nodes[nodes[node, PARENT], PLACE] + 1
    draft = Draft(
        nodes,
        np.zeros(len(values), np.int64),
        np.zeros(len(counts), np.int64),
        np.zeros(len(counts), np.float64),
    )
    for index in range(len(values)):
        draft.values[index] = values[index]
    for index in range(len(counts)):
        draft.count_class[index], draft.count_weight[index] = counts[index]
    return draft
