"""The flat arrays into which the builder writes a tree's nodes."""

from typing import NamedTuple

import numpy as np

from gaintree.engine.arrays import AnyArray, Floats, Ints
from gaintree.engine.kernels import state
from gaintree.engine.kernels.compiler import jitable, no_alloc
from gaintree.engine.kernels.criteria import weight_and_errors
from gaintree.engine.kernels.stack import NodeStack, PendingNode, overwrite_parent, push_branch
from gaintree.engine.kernels.state import INDEX, ClassCounts, Data, Rules, Scratch
from gaintree.engine.tree import CLASS_TIE, MOST_EMPTY_LEAVES, NONE, Reason

# The fields of a node. BELOW and ABOVE are the rows on either side of its cut, BRANCH is its number among
# its parent's branches, and PLACE its number in preorder.
PARENT, DEPTH, BRANCH, FEATURE, REASON, PREDICTION, BELOW, ABOVE = range(8)
VALUES_FROM, VALUES_TO, COUNTS_FROM, COUNTS_TO, PLACE, SIZE = range(8, 14)
FIELDS = 14
NODES, LISTED, COUNTS = range(3)  # for `NodeArrays.used`


class NodeArrays(NamedTuple):
    """Nodes in the order of their making, siblings side by side."""

    nodes: Ints
    values: Ints
    count_class: Ints
    count_weight: Floats  # in regression, three for each node: its weight, its mean and its variance
    used: Ints  # how many nodes, values and counts there are so far


@jitable
def new_arrays(depth: int, rows: int) -> NodeArrays:
    """With room for the usual tree of this many rows. Memory costs nothing until it is written to."""
    nodes, used = np.empty((2 * rows + 1, FIELDS), np.int32), np.zeros(3, np.int64)
    for field in range(FIELDS):
        nodes[0, field] = 0
    nodes[0, PARENT], nodes[0, FEATURE], nodes[0, DEPTH], used[NODES] = NONE, NONE, depth, 1
    return NodeArrays(nodes, np.empty(rows, np.int32), np.empty(6 * rows, np.int32), np.empty(6 * rows), used)


@no_alloc
def arrays_are_full(arrays: NodeArrays, room: int) -> bool:
    used = arrays.used
    spare = min(len(arrays.nodes) - used[NODES], len(arrays.values) - used[LISTED])
    return bool(min(spare, len(arrays.count_class) - used[COUNTS]) < room)


@jitable
def extended(array: AnyArray, used: int, room: int) -> AnyArray:
    if used + room <= len(array):
        return array
    larger = np.empty(2 * (used + room), array.dtype)
    state.copy(array[:used], larger)
    return larger


@jitable
def reserve_arrays(arrays: NodeArrays, room: int) -> NodeArrays:
    """With room for this many more nodes, values and counts."""
    used = arrays.used
    return NodeArrays(
        extended(arrays.nodes.reshape(-1), used[NODES] * FIELDS, room * FIELDS).reshape(-1, FIELDS),
        extended(arrays.values, used[LISTED], room),
        extended(arrays.count_class, used[COUNTS], room),
        extended(arrays.count_weight, used[COUNTS], room),
        used,
    )


@no_alloc
def add_count(arrays: NodeArrays, label: int, weight: float) -> None:
    arrays.count_class[arrays.used[COUNTS]], arrays.count_weight[arrays.used[COUNTS]] = label, weight
    arrays.used[COUNTS] += 1


@no_alloc
def record(
    data: Data, counts: ClassCounts, scratch: Scratch, classes: int, node: Ints, arrays: NodeArrays
) -> tuple[float, float]:
    """Write down a counted node's counts and prediction. Return its weight and its errors."""
    weight, errors = weight_and_errors(data, counts, scratch, classes)
    node[COUNTS_FROM] = arrays.used[COUNTS]
    if data.impurity == state.VARIANCE:
        moments = scratch.moments
        for figure in (weight, float(moments[state.NODE_MEAN]), float(moments[state.NODE_VARIANCE])):
            add_count(arrays, classes, figure)
    else:
        node[PREDICTION] = data.classes
        for label in scratch.present[:classes]:
            add_count(arrays, label, float(counts.node[label]))
            if counts.node[label] >= weight - errors - CLASS_TIE:
                node[PREDICTION] = min(node[PREDICTION], label)
    node[COUNTS_TO] = arrays.used[COUNTS]
    return weight, errors


@no_alloc
def add_node(arrays: NodeArrays, parent: int, branch: int, reason: int) -> None:
    node, above = arrays.nodes[arrays.used[NODES]], arrays.nodes[parent]
    for field in range(FIELDS):
        node[field] = 0
    node[PARENT], node[BRANCH], node[FEATURE], node[REASON] = parent, branch, NONE, reason
    node[DEPTH], node[PREDICTION] = above[DEPTH] + 1, above[PREDICTION]
    node[VALUES_FROM] = node[VALUES_TO] = arrays.used[LISTED]
    arrays.used[NODES] += 1


@no_alloc
def add_value(arrays: NodeArrays, code: int) -> None:
    """To those that lead into the newest node."""
    arrays.values[arrays.used[LISTED]] = code
    arrays.used[LISTED] += 1
    arrays.nodes[arrays.used[NODES] - 1, VALUES_TO] += 1


@no_alloc
def list_values(data: Data, scratch: Scratch, rows: Ints, column: int, arrays: NodeArrays) -> None:
    """Add each value that these rows have, once."""
    met, first, zero = scratch.met, arrays.used[LISTED], data.first_slot[column] + 1
    for row in rows:
        code = data.slots[row & INDEX, column & INDEX] - zero & INDEX
        if not met[code]:
            met[code] = True
            add_value(arrays, code)
    for code in arrays.values[first : arrays.used[LISTED]]:
        met[code] = False


@no_alloc
def add_children(
    data: Data,
    rules: Rules,
    scratch: Scratch,
    pending: PendingNode,
    branches: int,
    arrays: NodeArrays,
    stack: NodeStack,
) -> None:
    """After `partition`: a node for each branch, and an entry on the stack for each that has rows."""
    first = int(arrays.used[NODES])
    feature, sizes, empty = arrays.nodes[pending.node, FEATURE], scratch.branch_weight, 0
    for branch in range(branches):
        empty += int(sizes[branch] == 0 and rules.empty_leaves)
    for branch in range(branches):
        if sizes[branch] == 0 and not 0 < empty <= MOST_EMPTY_LEAVES:
            continue
        add_node(arrays, pending.node, branch, Reason.EMPTY.value)
        if not data.numeric[feature] and rules.branching == state.VALUES:
            add_value(arrays, branch)
        elif not data.numeric[feature] and (rules.branching == state.SUBSETS or branch == 0):
            rows = pending.order[0][pending.span[0] :][scratch.bounds[branch] : scratch.bounds[branch + 1]]
            list_values(data, scratch, rows, data.place[feature], arrays)
    if empty > MOST_EMPTY_LEAVES:
        add_node(arrays, pending.node, branches, Reason.OTHER.value)
    push_children(stack, scratch, pending, branches, arrays, first)


@no_alloc
def push_children(
    stack: NodeStack, scratch: Scratch, pending: PendingNode, branches: int, arrays: NodeArrays, first: int
) -> None:
    """For the nodes from `first` on. The heaviest goes last, when no sibling needs their parent's rows."""
    sizes, heaviest = scratch.branch_weight, first
    last = int(arrays.used[NODES]) - int(arrays.nodes[arrays.used[NODES] - 1, BRANCH] == branches)
    for child in range(first, last):
        heavier = sizes[arrays.nodes[child, BRANCH]] > sizes[arrays.nodes[heaviest, BRANCH]]
        heaviest = child if heavier else heaviest
    push_branch(stack, scratch, pending, heaviest, int(arrays.nodes[heaviest, BRANCH]), branches)
    overwrite_parent(stack, pending)
    for child in range(first, last):
        if child != heaviest and sizes[arrays.nodes[child, BRANCH]] > 0:
            push_branch(stack, scratch, pending, child, int(arrays.nodes[child, BRANCH]), branches)


@no_alloc
def number_in_preorder(arrays: NodeArrays) -> None:
    nodes = arrays.nodes[: arrays.used[NODES]]
    for node in range(len(nodes) - 1, -1, -1):
        nodes[node, SIZE] += 1
        if node:
            nodes[nodes[node, PARENT], SIZE] += nodes[node, SIZE]
    for node in range(1, len(nodes)):
        if nodes[node - 1, PARENT] == nodes[node, PARENT]:
            nodes[node, PLACE] = nodes[node - 1, PLACE] + nodes[node - 1, SIZE]
        else:
            nodes[node, PLACE] = nodes[nodes[node, PARENT], PLACE] + 1
