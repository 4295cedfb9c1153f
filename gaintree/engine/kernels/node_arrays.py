"""Write down the nodes of a tree as they are made."""

from typing import NamedTuple

import numpy as np

from gaintree.engine.arrays import Amounts, Floats, Ints
from gaintree.engine.kernels.compiler import helper, hot
from gaintree.engine.kernels.criteria import weight_and_errors
from gaintree.engine.kernels.stack import Agenda, Task, overwrite_parent, push_branch
from gaintree.engine.kernels.state import (
    INDEX,
    MEAN,
    SPREAD,
    SUBSETS,
    VALUES,
    VARIANCE,
    Data,
    Rules,
    Scratch,
    Tally,
    copy,
)
from gaintree.engine.tree import CLASS_TIE, MOST_EMPTY_LEAVES, NONE, Reason

# The fields of a node. BELOW and ABOVE are the rows on either side of its cut, BRANCH is its number among
# its parent's branches, and PLACE its number in preorder.
PARENT, DEPTH, BRANCH, FEATURE, REASON, PREDICTION, BELOW, ABOVE = range(8)
VALUES_FROM, VALUES_TO, COUNTS_FROM, COUNTS_TO, PLACE, SIZE = range(8, 14)
FIELDS = 14
NODES, LISTED, COUNTS = range(3)  # for `Draft.used`


class Draft(NamedTuple):
    """Nodes in the order of their making, siblings side by side."""

    nodes: Ints
    values: Ints
    count_class: Ints
    count_weight: Floats  # in regression, three for each node: its weight, its mean and its variance
    used: Ints  # how many nodes, values and counts there are so far


@helper
def new_draft(depth: int, rows: int) -> Draft:
    """With room for the usual tree of this many rows. Memory costs nothing until it is written to."""
    nodes, used = np.empty((2 * rows + 1, FIELDS), np.int32), np.zeros(3, np.int64)
    for field in range(FIELDS):
        nodes[0, field] = 0
    nodes[0, PARENT], nodes[0, FEATURE], nodes[0, DEPTH], used[NODES] = NONE, NONE, depth, 1
    return Draft(nodes, np.empty(rows, np.int32), np.empty(6 * rows, np.int32), np.empty(6 * rows), used)


@hot
def lacks_room(draft: Draft, room: int) -> bool:
    used = draft.used
    spare = min(len(draft.nodes) - used[NODES], len(draft.values) - used[LISTED])
    return bool(min(spare, len(draft.count_class) - used[COUNTS]) < room)


@helper
def extended(array: Amounts, used: int, room: int) -> Amounts:
    if used + room <= len(array):
        return array
    larger = np.empty(2 * (used + room), array.dtype)
    copy(array[:used], larger)
    return larger


@helper
def with_room(draft: Draft, room: int) -> Draft:
    """With room for this many more nodes, values and counts."""
    used = draft.used
    return Draft(
        extended(draft.nodes.reshape(-1), used[NODES] * FIELDS, room * FIELDS).reshape(-1, FIELDS),
        extended(draft.values, used[LISTED], room),
        extended(draft.count_class, used[COUNTS], room),
        extended(draft.count_weight, used[COUNTS], room),
        used,
    )


@hot
def add_count(draft: Draft, label: int, weight: float) -> None:
    draft.count_class[draft.used[COUNTS]], draft.count_weight[draft.used[COUNTS]] = label, weight
    draft.used[COUNTS] += 1


@hot
def record(
    data: Data, tally: Tally, scratch: Scratch, classes: int, node: Ints, draft: Draft
) -> tuple[float, float]:
    """Write down a tallied node's counts and answer. Return its weight and its errors."""
    weight, errors = weight_and_errors(data, tally, scratch, classes)
    node[COUNTS_FROM] = draft.used[COUNTS]
    if data.impurity == VARIANCE:
        for figure in (weight, float(scratch.moments[MEAN]), float(scratch.moments[SPREAD])):
            add_count(draft, classes, figure)
    else:
        node[PREDICTION] = data.classes
        for label in scratch.present[:classes]:
            add_count(draft, label, float(tally.node[label]))
            if tally.node[label] >= weight - errors - CLASS_TIE:
                node[PREDICTION] = min(node[PREDICTION], label)
    node[COUNTS_TO] = draft.used[COUNTS]
    return weight, errors


@hot
def add_node(draft: Draft, parent: int, branch: int, reason: int) -> None:
    node, above = draft.nodes[draft.used[NODES]], draft.nodes[parent]
    for field in range(FIELDS):
        node[field] = 0
    node[PARENT], node[BRANCH], node[FEATURE], node[REASON] = parent, branch, NONE, reason
    node[DEPTH], node[PREDICTION] = above[DEPTH] + 1, above[PREDICTION]
    node[VALUES_FROM] = node[VALUES_TO] = draft.used[LISTED]
    draft.used[NODES] += 1


@hot
def add_value(draft: Draft, code: int) -> None:
    """To those that lead into the newest node."""
    draft.values[draft.used[LISTED]] = code
    draft.used[LISTED] += 1
    draft.nodes[draft.used[NODES] - 1, VALUES_TO] += 1


@hot
def list_values(data: Data, scratch: Scratch, rows: Ints, column: int, draft: Draft) -> None:
    """Add each value that these rows have, once."""
    met, first, zero = scratch.met, draft.used[LISTED], data.first_slot[column] + 1
    for row in rows:
        code = data.slots[row & INDEX, column & INDEX] - zero & INDEX
        if not met[code]:
            met[code] = True
            add_value(draft, code)
    for code in draft.values[first : draft.used[LISTED]]:
        met[code] = False


@hot
def add_children(
    data: Data, rules: Rules, scratch: Scratch, task: Task, branches: int, draft: Draft, agenda: Agenda
) -> None:
    """After `partition`: a node for each branch, and an entry on the agenda for each that has rows."""
    first = int(draft.used[NODES])
    feature, sizes, empty = draft.nodes[task.node, FEATURE], scratch.branch_weight, 0
    for branch in range(branches):
        empty += int(sizes[branch] == 0 and rules.empty_leaves)
    for branch in range(branches):
        if sizes[branch] == 0 and not 0 < empty <= MOST_EMPTY_LEAVES:
            continue
        add_node(draft, task.node, branch, Reason.EMPTY.value)
        if not data.numeric[feature] and rules.branching == VALUES:
            add_value(draft, branch)
        elif not data.numeric[feature] and (rules.branching == SUBSETS or branch == 0):
            rows = task.order[0][task.span[0] :][scratch.bounds[branch] : scratch.bounds[branch + 1]]
            list_values(data, scratch, rows, data.place[feature], draft)
    if empty > MOST_EMPTY_LEAVES:
        add_node(draft, task.node, branches, Reason.OTHER.value)
    add_tasks(agenda, scratch, task, branches, draft, first)


@hot
def add_tasks(agenda: Agenda, scratch: Scratch, task: Task, branches: int, draft: Draft, first: int) -> None:
    """For the nodes from `first` on. The heaviest goes last, when no sibling needs their parent's rows."""
    sizes, heaviest = scratch.branch_weight, first
    last = int(draft.used[NODES]) - int(draft.nodes[draft.used[NODES] - 1, BRANCH] == branches)
    for child in range(first, last):
        heavier = sizes[draft.nodes[child, BRANCH]] > sizes[draft.nodes[heaviest, BRANCH]]
        heaviest = child if heavier else heaviest
    push_branch(agenda, scratch, task, heaviest, int(draft.nodes[heaviest, BRANCH]), branches)
    overwrite_parent(agenda, task)
    for child in range(first, last):
        if child != heaviest and sizes[draft.nodes[child, BRANCH]] > 0:
            push_branch(agenda, scratch, task, child, int(draft.nodes[child, BRANCH]), branches)


@hot
def number_in_preorder(draft: Draft) -> None:
    nodes = draft.nodes[: draft.used[NODES]]
    for node in range(len(nodes) - 1, -1, -1):
        nodes[node, SIZE] += 1
        if node:
            nodes[nodes[node, PARENT], SIZE] += nodes[node, SIZE]
    for node in range(1, len(nodes)):
        if nodes[node - 1, PARENT] == nodes[node, PARENT]:
            nodes[node, PLACE] = nodes[node - 1, PLACE] + nodes[node - 1, SIZE]
        else:
            nodes[node, PLACE] = nodes[nodes[node, PARENT], PLACE] + 1
