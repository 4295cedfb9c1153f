"""Take the next node off the agenda, with its share of the rows that lack its parent's feature."""

from gaintree.engine.arrays import Ints
from gaintree.engine.kernels.agenda import (
    END,
    GAPS,
    GAPS_END,
    NODE,
    PLACE,
    START,
    TOP,
    Agenda,
    Span,
    Task,
    columns_of,
    next_rows,
)
from gaintree.engine.kernels.marks import helper, hot
from gaintree.engine.kernels.state import INDEX, Scratch, copy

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
