"""Pessimistic pruning with subtree raising, as C4.5 and Weka's J48 do it.

The grown tree is not changed. `source[n]` is the node whose split and branches node n has now, or NONE once n
is a leaf. Raising a subtree sends it rows that it never saw, so the rows are partitioned anew throughout.
"""

import math
from typing import NamedTuple

import numpy as np

from gaintree.engine.arrays import Floats, Ints
from gaintree.engine.kernels import state
from gaintree.engine.kernels.compiler import jitable, no_alloc
from gaintree.engine.kernels.criteria import sum_target, weight_and_errors
from gaintree.engine.kernels.node_arrays import (
    ABOVE,
    BELOW,
    BRANCH,
    FEATURE,
    PARENT,
    NodeArrays,
    add_children,
    arrays_are_full,
    extended,
    new_arrays,
    number_in_preorder,
    record,
    reserve_arrays,
)
from gaintree.engine.kernels.partition import assign_by_value, partition
from gaintree.engine.kernels.stack import (
    NodeStack,
    PendingNode,
    new_stack,
    next_node_number,
    pop,
    push,
    push_again,
    push_branch,
    reserve_stack,
    stack_is_full,
)
from gaintree.engine.kernels.state import ClassCounts, Data, Rules, Scratch
from gaintree.engine.kernels.traversal import Routes, next_node
from gaintree.engine.recipe import DEEPEST
from gaintree.engine.tree import NONE

KEEP, PRUNE, RAISE = range(3)
TOLERANCE = 0.1  # errors; the smaller tree wins when it is no worse than this
EQUAL = 1e-6
FIGURES = 5  # to a decision
# A frame is open for each node above the one in hand. FLOOR is the stack's size when all below it is done.
# SUM adds up the errors of its branches, and then, once KEPT has those, of its rows down the HEAVIEST child.
FLOOR, HEAVIEST, AS_LEAF, KEPT, SUM = range(5)
FRAME_FIELDS = 5


class Pruner(NamedTuple):
    data: Data
    rules: Rules
    routes: Routes
    counts: ClassCounts
    scratch: Scratch
    source: Ints
    confidence: float
    z: float  # the normal deviate of that confidence
    room: int  # the most that one step adds to the stack or the node arrays


@no_alloc
def is_leaf(pruner: Pruner, node: int) -> bool:
    return bool(node == NONE or pruner.source[node] == NONE)


@no_alloc
def child_on(pruner: Pruner, node: int, branch: int) -> int:
    """The grown node on a branch, or NONE for a value that had none."""
    if pruner.rules.branching == state.VALUES and not pruner.data.numeric[pruner.routes.feature[node]]:
        return next_node(pruner.routes, node, float(branch))
    return int(pruner.routes.end[node + 1]) if branch else node + 1


@no_alloc
def code_of(data: Data, row: int, column: int) -> float:
    """A nominal cell as `next_node` takes it: the code of its value, or NaN."""
    code = data.slots[row, column] - data.first_slot[column] - 1
    return float(code) if code >= 0 else math.nan


@no_alloc
def split_rows(pruner: Pruner, pending: PendingNode, node: int) -> int:
    """Partition rows by the split of a grown node. A value in neither subset goes with the heavier."""
    data, routes, scratch = pruner.data, pruner.routes, pruner.scratch
    rows, feature = pending.order[0][pending.span[0] : pending.span[1]], routes.feature[node]
    numeric, place, branches = data.numeric[feature], data.place[feature], 2
    if pruner.rules.branching == state.VALUES and not numeric:
        branches = assign_by_value(data, scratch, rows, place)
    else:
        heavier = int(2 * routes.weight[node + 1] < routes.weight[node])
        for row in rows:
            cell = data.numbers[place - 1, row] if numeric else code_of(data, row, place)
            child = next_node(routes, node, cell)
            branch = heavier if child == NONE else int(child != node + 1)
            scratch.branch[row] = branches if math.isnan(cell) else branch
    partition(scratch, pending, branches)
    return branches


@no_alloc
def rebuild_nodes(pruner: Pruner, stack: NodeStack, arrays: NodeArrays) -> None:
    data, scratch, room = pruner.data, pruner.scratch, pruner.room
    while stack.size[0] and not stack_is_full(stack, room) and not arrays_are_full(arrays, room):
        pending = pop(stack, scratch)
        node, rows = arrays.nodes[pending.node], pending.order[0][pending.span[0] : pending.span[1]]
        classes = sum_target(data, pruner.counts, scratch, scratch.weight, rows)
        record(data, pruner.counts, scratch, classes, node, arrays)
        above = int(arrays.nodes[node[PARENT], ABOVE])
        grown = child_on(pruner, above, int(node[BRANCH])) if pending.node else 0
        node[BELOW], node[ABOVE] = grown, NONE if grown == NONE else pruner.source[grown]
        if not is_leaf(pruner, grown):
            node[FEATURE] = pruner.routes.feature[pruner.source[grown]]
            branches = split_rows(pruner, pending, pruner.source[grown])
            add_children(data, pruner.rules, scratch, pending, branches, arrays, stack)


@jitable
def rebuild(pruner: Pruner, root: PendingNode) -> NodeArrays:
    """The pruned tree. As BELOW and ABOVE, each node has its grown node and that one's source."""
    stack, arrays = new_stack(root, pruner.scratch), new_arrays(0, root.span[1])
    while stack.size[0]:
        stack, arrays = reserve_stack(stack, pruner.room), reserve_arrays(arrays, pruner.room)
        rebuild_nodes(pruner, stack, arrays)
    number_in_preorder(arrays)
    return arrays


@no_alloc
def estimated_errors(weight: float, errors: float, confidence: float, z: float) -> float:
    """The upper confidence limit of the errors of a leaf."""
    counted = max(errors, 1.0)
    limit = max(weight, counted)
    if counted + 0.5 < weight:
        rate = (counted + 0.5) / weight
        root = math.sqrt(rate / weight - rate * rate / weight + z * z / (4 * weight * weight))
        limit = weight * (rate + z * z / (2 * weight) + z * root) / (1 + z * z / weight)
    if errors >= 1:
        return limit
    without_errors = weight * (1 - math.pow(confidence, 1 / weight))
    return without_errors + errors * (limit - without_errors)


@no_alloc
def errors_as_leaf(pruner: Pruner, pending: PendingNode) -> float:
    rows = pending.order[0][pending.span[0] : pending.span[1]]
    classes = sum_target(pruner.data, pruner.counts, pruner.scratch, pruner.scratch.weight, rows)
    weight, errors = weight_and_errors(pruner.data, pruner.counts, pruner.scratch, classes)
    return estimated_errors(weight, errors, pruner.confidence, pruner.z)


@no_alloc
def push_branches(pruner: Pruner, pending: PendingNode, stack: NodeStack) -> int:
    """Push each branch with rows, the first on top. Return the node on the last heaviest branch."""
    node, sizes = pruner.source[pending.node], pruner.scratch.branch_weight
    branches, heaviest = split_rows(pruner, pending, node), NONE
    for branch in range(branches - 1, -1, -1):
        if sizes[branch] > 0:
            push_branch(stack, pruner.scratch, pending, child_on(pruner, node, branch), branch, branches)
            heaviest = branch if heaviest == NONE or sizes[branch] > sizes[heaviest] + EQUAL else heaviest
    return child_on(pruner, node, heaviest)


@no_alloc
def visit(pruner: Pruner, stack: NodeStack, frames: Floats, depth: int) -> int:
    """Add the next node's errors to the open frame, or go on to its branches. Gives the new depth."""
    pending, trying = pop(stack, pruner.scratch), frames[depth, KEPT] >= 0
    if is_leaf(pruner, pending.node):
        frames[depth, SUM] += errors_as_leaf(pruner, pending)
        return depth
    if not trying:
        push(stack, pending.node, pending.span, (0, 0), 1.0, pending.top)  # it waits below its branches
        depth += 1
        frames[depth, FLOOR], frames[depth, AS_LEAF] = stack.size[0], errors_as_leaf(pruner, pending)
        frames[depth, KEPT], frames[depth, SUM] = -1.0, 0.0
    heaviest = push_branches(pruner, pending, stack)
    if not trying:
        frames[depth, HEAVIEST] = heaviest
    return depth


@no_alloc
def try_raising(pruner: Pruner, stack: NodeStack, frame: Floats) -> None:
    """The node's branches are pruned. Now send all its rows down the subtree of the heaviest."""
    frame[KEPT], frame[SUM] = frame[SUM], frame[AS_LEAF]
    if not is_leaf(pruner, int(frame[HEAVIEST])):
        frame[SUM] = 0.0
        push_again(stack, int(frame[HEAVIEST]))


@no_alloc
def decide_node(pruner: Pruner, stack: NodeStack, frame: Floats, decision: Floats) -> float:
    """Decide on a node, and give its errors. After raising it stays on the stack, to be pruned again."""
    node, kept, as_leaf, raised = next_node_number(stack), frame[KEPT], frame[AS_LEAF], frame[SUM]
    action = RAISE if raised <= kept + TOLERANCE + EQUAL else KEEP
    action = PRUNE if as_leaf <= min(kept, raised) + TOLERANCE + EQUAL else action
    decision[0], decision[1] = pruner.source[node], action
    decision[2], decision[3], decision[4] = kept, as_leaf, raised
    if action == RAISE:
        pruner.source[node] = pruner.source[int(frame[HEAVIEST])]
        return 0.0
    stack.size[0] -= 1
    pruner.source[node] = NONE if action == PRUNE else pruner.source[node]
    return float(as_leaf if action == PRUNE else kept)


@no_alloc
def prune_nodes(
    pruner: Pruner, stack: NodeStack, frames: Floats, decisions: Floats, depth: int, made: int
) -> tuple[int, int]:
    """Up to a step that needs memory. Gives the depth of the open frame, and the decisions made."""
    while stack.size[0] and not stack_is_full(stack, pruner.room) and (made + 1) * FIGURES <= len(decisions):
        if stack.size[0] > frames[depth, FLOOR]:
            depth = visit(pruner, stack, frames, depth)
        elif frames[depth, KEPT] < 0:
            try_raising(pruner, stack, frames[depth])
        else:
            frames[depth - 1, SUM] += decide_node(pruner, stack, frames[depth], decisions[made * FIGURES :])
            depth, made = depth - 1, made + 1
    return depth, made


@jitable
def prune(pruner: Pruner, root: PendingNode) -> Floats:
    """Prune, children first. A decision is a node, an action, and its errors kept, as a leaf and raised."""
    stack, decisions, depth, made = new_stack(root, pruner.scratch), np.empty(0), 0, 0
    frames = np.zeros((DEEPEST + 2, FRAME_FIELDS))
    frames[0, KEPT] = -1.0
    while stack.size[0]:
        stack, decisions = reserve_stack(stack, pruner.room), extended(decisions, made * FIGURES, FIGURES)
        depth, made = prune_nodes(pruner, stack, frames, decisions, depth, made)
    return decisions[: made * FIGURES].reshape(made, FIGURES)


def prune_and_raise(
    data: Data, rules: Rules, routes: Routes, root: PendingNode, source: Ints, confidence: float, z: float
) -> tuple[Floats, NodeArrays]:
    """`root` has every row, each with a weight of 1."""
    scratch, room = state.new_scratch(data), state.room_for_a_node(data) + 1
    counts = state.new_counts(data, scratch.weight)
    pruner = Pruner(data, rules, routes, counts, scratch, source, confidence, z, room)
    spare = PendingNode(root.node, root.order.copy(), root.weights.copy(), root.span, root.top)
    return prune(pruner, root), rebuild(pruner, spare)
