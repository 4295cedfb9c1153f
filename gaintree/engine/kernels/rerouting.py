"""Part rows by the questions of a tree that is being pruned, and write down what is left of it.

The grown tree is not changed. `source[n]` is the node whose question and branches node n has now, or NONE
once n is a leaf. Raising a subtree sends it rows that it never saw, so the rows are parted anew throughout.
"""

import math
from typing import NamedTuple

from gaintree.engine.arrays import Ints
from gaintree.engine.kernels import drafting
from gaintree.engine.kernels.agenda import Agenda, Task, is_cramped, new_agenda, widened
from gaintree.engine.kernels.marks import helper, hot
from gaintree.engine.kernels.partition import mark_values, partition
from gaintree.engine.kernels.state import VALUES, Data, Rules, Scratch, Tally
from gaintree.engine.kernels.taking import take_up
from gaintree.engine.kernels.targets import tally_target
from gaintree.engine.kernels.walker import Routes, next_node
from gaintree.engine.tree import NONE


class Bench(NamedTuple):
    data: Data
    rules: Rules
    routes: Routes
    tally: Tally
    scratch: Scratch
    source: Ints
    confidence: float
    z: float  # the normal deviate of that confidence
    room: int  # the most that one step adds to the agenda or the draft


@hot
def is_leaf(bench: Bench, node: int) -> bool:
    return bool(node == NONE or bench.source[node] == NONE)


@hot
def child_on(bench: Bench, node: int, branch: int) -> int:
    """The grown node on a branch, or NONE for a value that had none."""
    if bench.rules.branching == VALUES and not bench.data.numeric[bench.routes.feature[node]]:
        return next_node(bench.routes, node, float(branch))
    return int(bench.routes.end[node + 1]) if branch else node + 1


@hot
def code_of(data: Data, row: int, column: int) -> float:
    """A nominal cell as `next_node` takes it: the code of its value, or NaN."""
    code = data.slots[row, column] - data.first_slot[column] - 1
    return float(code) if code >= 0 else math.nan


@hot
def divide(bench: Bench, task: Task, node: int) -> int:
    """Part a task's rows by the question of a grown node. A value in neither subset goes with the heavier."""
    data, routes, scratch = bench.data, bench.routes, bench.scratch
    rows, place, branches = task.order[0][task.span[0] : task.span[1]], data.place[routes.feature[node]], 2
    numeric, heavier = (
        data.numeric[routes.feature[node]],
        int(2 * routes.weight[node + 1] < routes.weight[node]),
    )
    if bench.rules.branching == VALUES and not numeric:
        branches = mark_values(data, scratch, rows, place)
    else:
        for row in rows:
            cell = data.numbers[place - 1, row] if numeric else code_of(data, row, place)
            child = next_node(routes, node, cell)
            scratch.branch[row] = (
                2 if math.isnan(cell) else heavier if child == NONE else int(child != node + 1)
            )
    partition(scratch, task, branches)
    return branches


@hot
def redraft_many(bench: Bench, agenda: Agenda, draft: drafting.Draft) -> None:
    data, scratch = bench.data, bench.scratch
    while (
        agenda.size[0] and not is_cramped(agenda, bench.room) and not drafting.lacks_room(draft, bench.room)
    ):
        task = take_up(agenda, scratch)
        node, rows = draft.nodes[task.node], task.order[0][task.span[0] : task.span[1]]
        classes = tally_target(data, bench.tally, scratch, scratch.weight, rows)
        drafting.record(data, bench.tally, scratch, classes, node, draft)
        above = int(draft.nodes[node[drafting.PARENT], drafting.ABOVE])
        grown = child_on(bench, above, int(node[drafting.BRANCH])) if task.node else 0
        node[drafting.BELOW], node[drafting.ABOVE] = grown, NONE if grown == NONE else bench.source[grown]
        if not is_leaf(bench, grown):
            node[drafting.FEATURE] = bench.routes.feature[bench.source[grown]]
            branches = divide(bench, task, bench.source[grown])
            drafting.add_children(data, bench.rules, scratch, task, branches, draft, agenda)


@helper
def redraft(bench: Bench, root: Task) -> drafting.Draft:
    """The pruned tree. As BELOW and ABOVE, each node has its grown node and that one's source."""
    agenda, draft = new_agenda(root, bench.scratch), drafting.new_draft(0, root.span[1])
    while agenda.size[0]:
        agenda, draft = widened(agenda, bench.room), drafting.with_room(draft, bench.room)
        redraft_many(bench, agenda, draft)
    drafting.number_in_preorder(draft)
    return draft
