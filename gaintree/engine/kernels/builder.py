"""The builder: grow a tree depth first, from a stack of pending nodes."""

import math
from typing import NamedTuple

import numpy as np

from gaintree.engine.arrays import Floats, Ints
from gaintree.engine.kernels import state
from gaintree.engine.kernels.compiler import no_alloc
from gaintree.engine.kernels.criteria import sum_target
from gaintree.engine.kernels.node_arrays import (
    ABOVE,
    BELOW,
    COUNTS,
    DEPTH,
    FEATURE,
    LISTED,
    NODES,
    REASON,
    NodeArrays,
    add_children,
    arrays_are_full,
    new_arrays,
    number_in_preorder,
    record,
    reserve_arrays,
)
from gaintree.engine.kernels.partition import assign_by_cut, assign_by_subset, assign_by_value, partition
from gaintree.engine.kernels.splitter import choose, reason_to_stop, score_features
from gaintree.engine.kernels.stack import (
    NodeStack,
    PendingNode,
    new_stack,
    next_rows,
    pop,
    pop_detached,
    reserve_stack,
    stack_is_full,
)
from gaintree.engine.kernels.state import ROW_MASK, ClassCounts, Data, Rules, Scores, Scratch
from gaintree.engine.tree import NONE, Reason

PROGRESS, STOP = range(2)  # the signals that the caller shares with a running kernel
WEIGHTED_STEP = 4  # how many steps a cell counts for when its row has a weight
ENTRIES_TO_A_NODE = 4  # this many counts or values take the memory of a node
MUCH_SMALLER = 8
MOST_HANDED_OVER = 64  # they all wait in memory, and missing values can make any number of large nodes
FREE = -2  # for `BuildOptions.feature`


class BuildOptions(NamedTuple):
    depth: int
    feature: int  # FREE, or a split chosen by hand, or NONE for a leaf chosen by hand
    position: int  # how many rows lie below a cut chosen by hand
    sides: Ints  # by value, the branch that it takes in subsets chosen by hand
    most_nodes: int
    most_steps: int
    hand_over: int = 0  # a node of up to this many rows is left to the caller, unless it is much smaller


class BuildResult(NamedTuple):
    arrays: NodeArrays
    handed_over: list[PendingNode]
    nodes: int  # growth stopped short if this or `steps` is past its limit
    steps: int
    blame: Floats  # by feature: how much its splits multiplied the work


class Builder(NamedTuple):
    data: Data
    rules: Rules
    options: BuildOptions
    scratch: Scratch
    scores: Scores
    whole: ClassCounts  # for a node whose rows all count once
    weighted: ClassCounts
    signals: Floats
    blame: Floats


@no_alloc
def record_node(
    data: Data,
    rules: Rules,
    counts: ClassCounts,
    scratch: Scratch,
    weights: Floats | None,
    rows: Ints,
    node: Ints,
    arrays: NodeArrays,
) -> tuple[int, float]:
    """Record a node's counts, prediction and reason to stop. Give its classes and weight."""
    classes = sum_target(data, counts, scratch, weights, rows)
    weight, errors = record(data, counts, scratch, classes, node, arrays)
    pure = classes == 1
    if data.impurity == state.VARIANCE:
        pure, errors = scratch.moments[state.NODE_VARIANCE] == 0, math.inf
    node[REASON] = reason_to_stop(rules, pure, weight, errors, node[DEPTH])
    return classes, weight


@no_alloc
def apply_manual_split(data: Data, options: BuildOptions, node: Ints, scores: Scores) -> None:
    node[FEATURE], node[REASON] = options.feature, Reason.BY_HAND.value
    scores.position[options.feature] = options.position
    for code in range(len(options.sides)):
        scores.side[data.first_slot[data.place[options.feature]] + 1 + code] = options.sides[code]


@no_alloc
def split(
    data: Data, rules: Rules, scratch: Scratch, scores: Scores, pending: PendingNode, node: Ints
) -> int:
    """Partition a node's rows by its feature, and return the number of branches."""
    (first, last), place = pending.span, data.place[node[FEATURE]]
    if data.numeric[node[FEATURE]]:
        keys, position = pending.order[place][first:last], scores.position[node[FEATURE]]
        node[BELOW], node[ABOVE] = keys[position - 1] & ROW_MASK, keys[position] & ROW_MASK
        branches = assign_by_cut(scratch, keys, position)
    elif rules.branching == state.VALUES:
        branches = assign_by_value(data, scratch, pending.order[0][first:last], place)
    else:
        branches = assign_by_subset(data, scratch, pending.order[0][first:last], place, scores.side)
    partition(scratch, pending, branches)
    return branches


@no_alloc
def size_in_nodes(used: Ints) -> int:
    """The memory that the nodes below the root take, with their counts and values."""
    return int(used[NODES] - 1 + (used[COUNTS] + used[LISTED]) // ENTRIES_TO_A_NODE)


@no_alloc
def grow_node(builder: Builder, pending: PendingNode, arrays: NodeArrays, stack: NodeStack) -> int:
    """Make a node a leaf or split it, and say how many steps that took."""
    data, rules, options, scratch, scores, whole, weighted, signals, blame = builder
    node, order, span, by_row = arrays.nodes[pending.node], pending.order, pending.span, scratch.weight
    own = order[0][span[0] : span[1]]
    # Called from here, as from `score_node`, `score_features` is compiled once for both kernels.
    if len(pending.weights) or data.impurity == state.VARIANCE:
        classes, weight = record_node(data, rules, weighted, scratch, by_row, own, node, arrays)
        if node[REASON] == Reason.BEST.value:
            score_features(data, rules, weighted, scratch, by_row, order, span, classes, scores, True)
    else:
        classes, weight = record_node(data, rules, whole, scratch, None, own, node, arrays)
        if node[REASON] == Reason.BEST.value:
            score_features(data, rules, whole, scratch, None, order, span, classes, scores, True)
    if node[REASON] == Reason.BEST.value:
        unit = scratch.moments[state.NODE_VARIANCE] if data.impurity == state.VARIANCE else 1.0
        node[FEATURE], node[REASON] = choose(rules, scores, unit)
    if pending.node == 0 and options.feature != FREE:
        apply_manual_split(data, options, node, scores)
    steps = len(own) * (WEIGHTED_STEP if len(pending.weights) else 1)
    if node[FEATURE] == NONE:
        signals[PROGRESS] += weight
        return steps
    branches, first = split(data, rules, scratch, scores, pending, node), arrays.used[NODES]
    add_children(data, rules, scratch, pending, branches, arrays, stack)
    blame[node[FEATURE]] += (arrays.used[NODES] - first) * (1 + len(own) - scratch.bounds[branches])
    return steps * len(data.place) + branches


@no_alloc
def has_work(builder: Builder, arrays: NodeArrays, stack: NodeStack, steps: int) -> bool:
    within = steps <= builder.options.most_steps and size_in_nodes(arrays.used) <= builder.options.most_nodes
    return bool(stack.size[0] and within and not builder.signals[STOP])


@no_alloc
def is_handed_over(stack: NodeStack, most_rows: int) -> bool:
    return most_rows // MUCH_SMALLER < next_rows(stack) <= most_rows


@no_alloc
def grow_nodes(
    builder: Builder, arrays: NodeArrays, stack: NodeStack, steps: int, room: int, hand_over: int
) -> int:
    """All the nodes up to one that needs memory. Gives the steps so far."""
    while has_work(builder, arrays, stack, steps):
        if arrays_are_full(arrays, room) or stack_is_full(stack, room) or is_handed_over(stack, hand_over):
            break
        steps += grow_node(builder, pop(stack, builder.scratch), arrays, stack)
    return steps


def build(data: Data, rules: Rules, options: BuildOptions, root: PendingNode, signals: Floats) -> BuildResult:
    """The kernel that grows a tree. It allocates here, since `grow_nodes` and all that it calls cannot."""
    scratch, blame = state.new_scratch(data), np.zeros(len(data.place))
    whole, weighted = state.new_counts(data, scratch.buffer), state.new_counts(data, scratch.weight)
    builder = Builder(data, rules, options, scratch, state.new_scores(data), whole, weighted, signals, blame)
    arrays, stack = new_arrays(options.depth, root.span[1] - root.span[0]), new_stack(root, scratch)
    room, steps, handed_over = state.room_for_a_node(data), 0, [root]
    handed_over.pop()  # Numba has learnt the list's type

    while has_work(builder, arrays, stack, steps):
        arrays, stack = reserve_arrays(arrays, room), reserve_stack(stack, room)
        hand_over = options.hand_over if len(handed_over) < MOST_HANDED_OVER else 0
        if is_handed_over(stack, hand_over):
            handed_over.append(pop_detached(stack, scratch))
        else:
            steps = grow_nodes(builder, arrays, stack, steps, room, hand_over)
    number_in_preorder(arrays)
    return BuildResult(arrays, handed_over, size_in_nodes(arrays.used), steps, blame)
