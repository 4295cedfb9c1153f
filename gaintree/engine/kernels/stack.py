"""The builder's stack of pending nodes, held as plain numbers so that no step allocates.

A node's rows lie within its parent's. Only where the parent has rows with a missing value, which go down
every branch, are a node's rows written anew: in the `spare` lines, above those of its ancestors.
"""

from typing import NamedTuple

import numpy as np

from gaintree.engine.arrays import Floats, Ints
from gaintree.engine.kernels.compiler import jitable, no_alloc
from gaintree.engine.kernels.state import INDEX, Scratch, copy

Span = tuple[int, int]

# The fields of an entry. It has its own rows, and a share of those from MISSING_START to MISSING_END. TOP is
# its parent's `top`, and PLACE is where in the spare lines the two sets of rows are merged.
NODE, START, END, MISSING_START, MISSING_END, TOP, PLACE = range(7)
FIELDS = 7
LEAST_WEIGHT = 1e-200  # a row's weight never rounds to nothing, however often it is shared
PAST_EVERY_KEY = 2**63 - 1


class PendingNode(NamedTuple):
    """A node with its rows."""

    node: int
    order: Ints
    weights: Floats  # beside line 0 of `order`; empty when every row counts once
    span: Span
    top: int  # how many of the spare columns are taken; 0 when `order` is the root's


class NodeStack(NamedTuple):
    root: PendingNode
    spare: Ints
    spare_weights: Floats
    entries: Ints
    shares: Floats
    size: Ints  # one number: how many entries wait


@jitable
def new_stack(root: PendingNode, scratch: Scratch) -> NodeStack:
    for row in root.order[0][root.span[0] : root.span[1]]:
        scratch.weight[row] = 1.0  # and so it stays while the row's nodes have no weights
    spare, entries = np.empty((len(root.order), 0), np.int64), np.empty((1, FIELDS), np.int64)
    stack = NodeStack(root, spare, np.empty(0), entries, np.empty(1), np.zeros(1, np.int64))
    push(stack, root.node, root.span, (0, 0), 1.0, 0)
    return stack


@no_alloc
def push(stack: NodeStack, node: int, own: Span, missing: Span, share: float, top: int) -> None:
    entry = stack.entries[stack.size[0] & INDEX]
    entry[NODE], (entry[START], entry[END]), (entry[MISSING_START], entry[MISSING_END]) = node, own, missing
    entry[TOP] = entry[PLACE] = top
    stack.shares[stack.size[0] & INDEX] = share
    stack.size[0] += 1


@no_alloc
def push_branch(
    stack: NodeStack, scratch: Scratch, pending: PendingNode, node: int, branch: int, branches: int
) -> None:
    """After `partition`: a branch has its own rows, and its share of those with a missing value."""
    start, bounds, sizes = pending.span[0], scratch.bounds, scratch.branch_weight
    own = (start + int(bounds[branch]), start + int(bounds[branch + 1]))
    missing = (start + int(bounds[branches]), pending.span[1])
    push(stack, node, own, missing, float(sizes[branch] / sizes[branches]), pending.top)


@no_alloc
def push_again(stack: NodeStack, node: int) -> None:
    """The rows of the newest entry, which has no missing values, for another node."""
    entry = stack.entries[stack.size[0] - 1]
    push(stack, node, (int(entry[START]), int(entry[END])), (0, 0), 1.0, int(entry[TOP]))


@no_alloc
def overwrite_parent(stack: NodeStack, pending: PendingNode) -> None:
    """Let the newest entry, which goes after its siblings, take the place of their parent `pending`.

    So a long chain of nodes needs no more room than its first.
    """
    if pending.top:
        stack.entries[stack.size[0] - 1, PLACE] = pending.span[0]


@no_alloc
def next_node_number(stack: NodeStack) -> int:
    return int(stack.entries[stack.size[0] - 1, NODE])


@no_alloc
def next_rows(stack: NodeStack) -> int:
    entry = stack.entries[stack.size[0] - 1 & INDEX]
    return int(entry[END] - entry[START] + entry[MISSING_END] - entry[MISSING_START])


@no_alloc
def spare_needed(stack: NodeStack) -> int:
    """How many spare columns there must be to pop the next entry."""
    entry = stack.entries[stack.size[0] - 1 & INDEX]
    merges = stack.size[0] > 0 and entry[MISSING_START] < entry[MISSING_END]
    return int(entry[PLACE]) + next_rows(stack) if merges else 0


@no_alloc
def stack_is_full(stack: NodeStack, room: int) -> bool:
    return bool(stack.size[0] + room > len(stack.shares) or spare_needed(stack) > stack.spare.shape[1])


@jitable
def columns_of(order: Ints, weights: Floats, span: Span, width: int) -> tuple[Ints, Floats]:
    """New lines of this width, which start with the columns of `span`."""
    new, new_weights = np.empty((len(order), width), np.int64), np.empty(width)
    for line in range(len(order)):
        copy(order[line][span[0] : span[1]], new[line])
    copy(weights[span[0] : span[1]], new_weights)
    return new, new_weights


@jitable
def reserve_stack(stack: NodeStack, room: int) -> NodeStack:
    """With room to pop the next entry, and to push this many more."""
    root, spare, weights, entries, shares, size = stack
    if spare_needed(stack) > spare.shape[1]:
        taken = (0, int(entries[size[0] - 1, TOP]))
        spare, weights = columns_of(spare, weights, taken, 2 * spare_needed(stack))
    if size[0] + room > len(shares):
        entries, shares = np.empty((2 * (size[0] + room), FIELDS), np.int64), np.empty(2 * (size[0] + room))
        copy(stack.entries.reshape(-1), entries.reshape(-1))
        copy(stack.shares, shares)
    return NodeStack(root, spare, weights, entries, shares, size)


@no_alloc
def pop(stack: NodeStack, scratch: Scratch) -> PendingNode:
    """Pop the next node, and put the weights of its rows in `scratch.weight`. For `no_alloc` callers only."""
    rows = next_rows(stack)
    stack.size[0] -= 1
    entry = stack.entries[stack.size[0] & INDEX]
    node, own, top = int(entry[NODE]), (int(entry[START]), int(entry[END])), int(entry[TOP])
    order = stack.spare if top else stack.root.order
    weights = stack.spare_weights if top else stack.root.weights
    if len(weights):
        for index in range(own[0], own[1]):
            scratch.weight[order[0, index & INDEX] & INDEX] = weights[index & INDEX]
    if entry[MISSING_START] == entry[MISSING_END]:
        return PendingNode(node, order, weights, own, top)

    missing = (int(entry[MISSING_START]), int(entry[MISSING_END]))
    place, share = int(entry[PLACE]), stack.shares[stack.size[0]]
    for index in range(missing[0], missing[1]):
        weight = share * (weights[index & INDEX] if len(weights) else 1.0)
        scratch.weight[order[0, index & INDEX] & INDEX] = max(weight, LEAST_WEIGHT)
    for line in range(len(order)):
        merge(order[line][own[0] : own[1]], order[line][missing[0] : missing[1]], scratch.buffer)
        copy(scratch.buffer[:rows], stack.spare[line][place:])
    end = place + rows
    pending = PendingNode(node, stack.spare, stack.spare_weights, (place, end), max(top, end))
    keep_weights(scratch, pending)
    return pending


@no_alloc
def pop_without_arrays(stack: NodeStack, scratch: Scratch) -> tuple[int, Span, int]:
    """`pop` without the arrays, for a caller that counts references."""
    pending = pop(stack, scratch)
    return pending.node, pending.span, pending.top


@jitable
def pop_detached(stack: NodeStack, scratch: Scratch) -> PendingNode:
    """Pop the next node, in a form that outlasts the stack."""
    node, span, top = pop_without_arrays(stack, scratch)
    if top == 0:
        return PendingNode(node, stack.root.order, stack.root.weights, span, 0)
    order, weights = columns_of(stack.spare, stack.spare_weights, span, span[1] - span[0])
    return PendingNode(node, order, weights, (0, len(weights)), 0)


@no_alloc
def keep_weights(scratch: Scratch, pending: PendingNode) -> None:
    """Write the weight of each of a node's rows beside it."""
    start, end = pending.span
    rows, weights = pending.order[0][start:end], pending.weights[start:end]
    for index in range(len(weights)):
        weights[index] = scratch.weight[rows[index] & INDEX]


@no_alloc
def merge(many: Ints, few: Ints, into: Ints) -> None:
    """Two sorted arrays into one."""
    first = 0
    for second in range(len(few) + 1):
        following = few[second] if second < len(few) else PAST_EVERY_KEY
        while first < len(many) and many[first & INDEX] < following:
            into[first + second & INDEX] = many[first & INDEX]
            first += 1
        if second < len(few):
            into[first + second & INDEX] = following
