"""The nodes that wait their turn, as a stack of numbers, so that no step allocates or counts references.

A node's rows lie within its parent's. Only where the parent has rows with a gap, which go down every branch,
are a node's rows written anew: in the `spare` lines, above those of its ancestors.
"""

from typing import NamedTuple

import numpy as np

from gaintree.engine.arrays import Floats, Ints
from gaintree.engine.kernels.compiler import helper, hot
from gaintree.engine.kernels.state import INDEX, Scratch, copy

Span = tuple[int, int]

# The fields of an entry. It has its own rows, and a share of those from GAPS to GAPS_END. TOP is its parent's
# `top`, and PLACE is where in the spare lines the two sets of rows are merged.
NODE, START, END, GAPS, GAPS_END, TOP, PLACE = range(7)
FIELDS = 7


class Task(NamedTuple):
    """A node with its rows."""

    node: int
    order: Ints
    weights: Floats  # beside line 0 of `order`; empty when every row counts once
    span: Span
    top: int  # how many of the spare columns are taken; 0 when `order` is the root's


class Agenda(NamedTuple):
    root: Task
    spare: Ints
    spare_weights: Floats
    entries: Ints
    shares: Floats
    size: Ints  # one number: how many entries wait


@helper
def new_agenda(root: Task, scratch: Scratch) -> Agenda:
    for row in root.order[0][root.span[0] : root.span[1]]:
        scratch.weight[row] = 1.0  # and so it stays while the row's tasks have no weights
    spare, entries = np.empty((len(root.order), 0), np.int64), np.empty((1, FIELDS), np.int64)
    agenda = Agenda(root, spare, np.empty(0), entries, np.empty(1), np.zeros(1, np.int64))
    push(agenda, root.node, root.span, (0, 0), 1.0, 0)
    return agenda


@hot
def push(agenda: Agenda, node: int, own: Span, gaps: Span, share: float, top: int) -> None:
    entry = agenda.entries[agenda.size[0] & INDEX]
    entry[NODE], (entry[START], entry[END]), (entry[GAPS], entry[GAPS_END]) = node, own, gaps
    entry[TOP] = entry[PLACE] = top
    agenda.shares[agenda.size[0] & INDEX] = share
    agenda.size[0] += 1


@hot
def push_branch(agenda: Agenda, scratch: Scratch, task: Task, node: int, branch: int, branches: int) -> None:
    """After `partition`: a branch has its own rows, and its share of those with a gap."""
    start, bounds, sizes = task.span[0], scratch.bounds, scratch.branch_weight
    own = (start + int(bounds[branch]), start + int(bounds[branch + 1]))
    gaps = (start + int(bounds[branches]), task.span[1])
    push(agenda, node, own, gaps, float(sizes[branch] / sizes[branches]), task.top)


@hot
def push_again(agenda: Agenda, node: int) -> None:
    """The rows of the newest entry, which has no gaps, for another node."""
    entry = agenda.entries[agenda.size[0] - 1]
    push(agenda, node, (int(entry[START]), int(entry[END])), (0, 0), 1.0, int(entry[TOP]))


@hot
def overwrite_parent(agenda: Agenda, task: Task) -> None:
    """Let the newest entry, which goes after its siblings, take the place of their parent `task`.

    So a long chain of nodes needs no more room than its first.
    """
    if task.top:
        agenda.entries[agenda.size[0] - 1, PLACE] = task.span[0]


@hot
def next_node_number(agenda: Agenda) -> int:
    return int(agenda.entries[agenda.size[0] - 1, NODE])


@hot
def next_rows(agenda: Agenda) -> int:
    entry = agenda.entries[agenda.size[0] - 1 & INDEX]
    return int(entry[END] - entry[START] + entry[GAPS_END] - entry[GAPS])


@hot
def spare_needed(agenda: Agenda) -> int:
    """How many spare columns there must be to take up the next entry."""
    entry = agenda.entries[agenda.size[0] - 1 & INDEX]
    return int(entry[PLACE]) + next_rows(agenda) if agenda.size[0] and entry[GAPS] < entry[GAPS_END] else 0


@hot
def is_cramped(agenda: Agenda, room: int) -> bool:
    return bool(agenda.size[0] + room > len(agenda.shares) or spare_needed(agenda) > agenda.spare.shape[1])


@helper
def columns_of(order: Ints, weights: Floats, span: Span, width: int) -> tuple[Ints, Floats]:
    """New lines of this width, which start with the columns of `span`."""
    new, new_weights = np.empty((len(order), width), np.int64), np.empty(width)
    for line in range(len(order)):
        copy(order[line][span[0] : span[1]], new[line])
    copy(weights[span[0] : span[1]], new_weights)
    return new, new_weights


@helper
def widened(agenda: Agenda, room: int) -> Agenda:
    """With room to take up the next entry, and to push this many more."""
    root, spare, weights, entries, shares, size = agenda
    if spare_needed(agenda) > spare.shape[1]:
        taken = (0, int(entries[size[0] - 1, TOP]))
        spare, weights = columns_of(spare, weights, taken, 2 * spare_needed(agenda))
    if size[0] + room > len(shares):
        entries, shares = np.empty((2 * (size[0] + room), FIELDS), np.int64), np.empty(2 * (size[0] + room))
        copy(agenda.entries.reshape(-1), entries.reshape(-1))
        copy(agenda.shares, shares)
    return Agenda(root, spare, weights, entries, shares, size)


LIGHTEST = 1e-200  # a row's weight never rounds to nothing, however often it is shared
PAST_EVERY_KEY = 2**63 - 1


@hot
def take_up(agenda: Agenda, scratch: Scratch) -> Task:
    """Pop the next node, and put the weights of its rows in `scratch.weight`. For `hot` callers only."""
    rows = next_rows(agenda)
    agenda.size[0] -= 1
    entry = agenda.entries[agenda.size[0] & INDEX]
    node, own, top = int(entry[NODE]), (int(entry[START]), int(entry[END])), int(entry[TOP])
    order = agenda.spare if top else agenda.root.order
    weights = agenda.spare_weights if top else agenda.root.weights
    if len(weights):
        for index in range(own[0], own[1]):
            scratch.weight[order[0, index & INDEX] & INDEX] = weights[index & INDEX]
    if entry[GAPS] == entry[GAPS_END]:
        return Task(node, order, weights, own, top)

    gaps = (int(entry[GAPS]), int(entry[GAPS_END]))
    place, share = int(entry[PLACE]), agenda.shares[agenda.size[0]]
    for index in range(gaps[0], gaps[1]):
        weight = share * (weights[index & INDEX] if len(weights) else 1.0)
        scratch.weight[order[0, index & INDEX] & INDEX] = max(weight, LIGHTEST)
    for line in range(len(order)):
        merge(order[line][own[0] : own[1]], order[line][gaps[0] : gaps[1]], scratch.buffer)
        copy(scratch.buffer[:rows], agenda.spare[line][place:])
    task = Task(node, agenda.spare, agenda.spare_weights, (place, place + rows), max(top, place + rows))
    keep_weights(scratch, task)
    return task


@hot
def take_up_apart(agenda: Agenda, scratch: Scratch) -> tuple[int, Span, int]:
    """`take_up` without the arrays, for a caller that counts references."""
    task = take_up(agenda, scratch)
    return task.node, task.span, task.top


@helper
def detach(agenda: Agenda, scratch: Scratch) -> Task:
    """Pop the next node, as a task that outlasts the agenda."""
    node, span, top = take_up_apart(agenda, scratch)
    if top == 0:
        return Task(node, agenda.root.order, agenda.root.weights, span, 0)
    order, weights = columns_of(agenda.spare, agenda.spare_weights, span, span[1] - span[0])
    return Task(node, order, weights, (0, len(weights)), 0)


@hot
def keep_weights(scratch: Scratch, task: Task) -> None:
    """Write the weight of each of a task's rows beside it."""
    rows, weights = task.order[0][task.span[0] : task.span[1]], task.weights[task.span[0] : task.span[1]]
    for index in range(len(weights)):
        weights[index] = scratch.weight[rows[index] & INDEX]


@hot
def merge(many: Ints, few: Ints, into: Ints) -> None:
    first = 0
    for second in range(len(few) + 1):
        following = few[second] if second < len(few) else PAST_EVERY_KEY
        while first < len(many) and many[first & INDEX] < following:
            into[first + second & INDEX] = many[first & INDEX]
            first += 1
        if second < len(few):
            into[first + second & INDEX] = following
