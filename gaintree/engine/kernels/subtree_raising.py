"""Part rows by the questions of a tree that is being pruned, and write down what is left of it.

The grown tree is not changed. `source[n]` is the node whose question and branches node n has now, or NONE
once n is a leaf. Raising a subtree sends it rows that it never saw, so the rows are parted anew throughout.
"""

import math
from typing import NamedTuple

import numpy as np

from gaintree.engine.arrays import Floats, Ints
from gaintree.engine.kernels.compiler import helper, hot
from gaintree.engine.kernels.criteria import tally_target, weight_and_errors
from gaintree.engine.kernels.node_arrays import (
    ABOVE,
    BELOW,
    BRANCH,
    FEATURE,
    PARENT,
    Draft,
    add_children,
    extended,
    lacks_room,
    new_draft,
    number_in_preorder,
    record,
    with_room,
)
from gaintree.engine.kernels.partition import mark_values, partition
from gaintree.engine.kernels.stack import (
    Agenda,
    Task,
    is_cramped,
    new_agenda,
    next_node_number,
    push,
    push_again,
    push_branch,
    take_up,
    widened,
)
from gaintree.engine.kernels.state import (
    VALUES,
    Data,
    Rules,
    Scratch,
    Tally,
    new_scratch,
    new_tally,
    room_for_a_node,
)
from gaintree.engine.kernels.traversal import Routes, next_node
from gaintree.engine.recipe import DEEPEST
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
def redraft_many(bench: Bench, agenda: Agenda, draft: Draft) -> None:
    data, scratch = bench.data, bench.scratch
    while agenda.size[0] and not is_cramped(agenda, bench.room) and not lacks_room(draft, bench.room):
        task = take_up(agenda, scratch)
        node, rows = draft.nodes[task.node], task.order[0][task.span[0] : task.span[1]]
        classes = tally_target(data, bench.tally, scratch, scratch.weight, rows)
        record(data, bench.tally, scratch, classes, node, draft)
        above = int(draft.nodes[node[PARENT], ABOVE])
        grown = child_on(bench, above, int(node[BRANCH])) if task.node else 0
        node[BELOW], node[ABOVE] = grown, NONE if grown == NONE else bench.source[grown]
        if not is_leaf(bench, grown):
            node[FEATURE] = bench.routes.feature[bench.source[grown]]
            branches = divide(bench, task, bench.source[grown])
            add_children(data, bench.rules, scratch, task, branches, draft, agenda)


@helper
def redraft(bench: Bench, root: Task) -> Draft:
    """The pruned tree. As BELOW and ABOVE, each node has its grown node and that one's source."""
    agenda, draft = new_agenda(root, bench.scratch), new_draft(0, root.span[1])
    while agenda.size[0]:
        agenda, draft = widened(agenda, bench.room), with_room(draft, bench.room)
        redraft_many(bench, agenda, draft)
    number_in_preorder(draft)
    return draft


KEEP, PRUNE, RAISE = range(3)
LEEWAY = 0.1  # errors; the smaller tree wins when it is no worse than this
EQUAL = 1e-6
FIGURES = 5  # to a decision
# A case is open for each node above the one in hand. FLOOR is the agenda's size when all below it is done.
# SUM adds up the errors of its branches, and then, once KEPT has those, of its rows down the HEAVIEST child.
FLOOR, HEAVIEST, ALONE, KEPT, SUM = range(5)
CASE_FIELDS = 5


@hot
def upper_errors(weight: float, errors: float, confidence: float, z: float) -> float:
    """The upper confidence limit of the errors of a leaf."""
    counted = max(errors, 1.0)
    limit = max(weight, counted)
    if counted + 0.5 < weight:
        rate = (counted + 0.5) / weight
        root = math.sqrt(rate / weight - rate * rate / weight + z * z / (4 * weight * weight))
        limit = weight * (rate + z * z / (2 * weight) + z * root) / (1 + z * z / weight)
    if errors >= 1:
        return limit
    spotless = weight * (1 - math.pow(confidence, 1 / weight))
    return spotless + errors * (limit - spotless)


@hot
def as_leaf(bench: Bench, task: Task) -> float:
    rows = task.order[0][task.span[0] : task.span[1]]
    classes = tally_target(bench.data, bench.tally, bench.scratch, bench.scratch.weight, rows)
    weight, errors = weight_and_errors(bench.data, bench.tally, bench.scratch, classes)
    return upper_errors(weight, errors, bench.confidence, bench.z)


@hot
def branch_out(bench: Bench, task: Task, agenda: Agenda) -> int:
    """Push each branch with rows, the first on top. Return the node on the last heaviest branch."""
    node, sizes = bench.source[task.node], bench.scratch.branch_weight
    branches, heaviest = divide(bench, task, node), NONE
    for branch in range(branches - 1, -1, -1):
        if sizes[branch] > 0:
            push_branch(agenda, bench.scratch, task, child_on(bench, node, branch), branch, branches)
            heaviest = branch if heaviest == NONE or sizes[branch] > sizes[heaviest] + EQUAL else heaviest
    return child_on(bench, node, heaviest)


@hot
def go_down(bench: Bench, agenda: Agenda, cases: Floats, depth: int) -> int:
    """Add the next node's errors to the open case, or go on to its branches. Gives the new depth."""
    task, trying = take_up(agenda, bench.scratch), cases[depth, KEPT] >= 0
    if is_leaf(bench, task.node):
        cases[depth, SUM] += as_leaf(bench, task)
        return depth
    if not trying:
        push(agenda, task.node, task.span, (0, 0), 1.0, task.top)  # it waits below its branches
        depth += 1
        cases[depth, FLOOR], cases[depth, ALONE] = agenda.size[0], as_leaf(bench, task)
        cases[depth, KEPT], cases[depth, SUM] = -1.0, 0.0
    heaviest = branch_out(bench, task, agenda)
    if not trying:
        cases[depth, HEAVIEST] = heaviest
    return depth


@hot
def try_raising(bench: Bench, agenda: Agenda, case: Floats) -> None:
    """The node's branches are pruned. Now send all its rows down the subtree of the heaviest."""
    case[KEPT], case[SUM] = case[SUM], case[ALONE]
    if not is_leaf(bench, int(case[HEAVIEST])):
        case[SUM] = 0.0
        push_again(agenda, int(case[HEAVIEST]))


@hot
def close(bench: Bench, agenda: Agenda, case: Floats, decision: Floats) -> float:
    """Decide on a node, and give its errors. After raising it stays on the agenda, to be pruned again."""
    node, kept, alone, raised = next_node_number(agenda), case[KEPT], case[ALONE], case[SUM]
    action = RAISE if raised <= kept + LEEWAY + EQUAL else KEEP
    action = PRUNE if alone <= min(kept, raised) + LEEWAY + EQUAL else action
    decision[0], decision[1], decision[2], decision[3], decision[4] = (
        bench.source[node],
        action,
        kept,
        alone,
        raised,
    )
    if action == RAISE:
        bench.source[node] = bench.source[int(case[HEAVIEST])]
        return 0.0
    agenda.size[0] -= 1
    bench.source[node] = NONE if action == PRUNE else bench.source[node]
    return float(alone if action == PRUNE else kept)


@hot
def decide_many(
    bench: Bench, agenda: Agenda, cases: Floats, decisions: Floats, depth: int, made: int
) -> tuple[int, int]:
    """Up to a step that needs memory. Gives the depth of the open case, and the decisions made."""
    while agenda.size[0] and not is_cramped(agenda, bench.room) and (made + 1) * FIGURES <= len(decisions):
        if agenda.size[0] > cases[depth, FLOOR]:
            depth = go_down(bench, agenda, cases, depth)
        elif cases[depth, KEPT] < 0:
            try_raising(bench, agenda, cases[depth])
        else:
            cases[depth - 1, SUM] += close(bench, agenda, cases[depth], decisions[made * FIGURES :])
            depth, made = depth - 1, made + 1
    return depth, made


@helper
def decide(bench: Bench, root: Task) -> Floats:
    """Prune, children first. A decision is a node, an action, and its errors kept, as a leaf and raised."""
    agenda, decisions, depth, made = new_agenda(root, bench.scratch), np.empty(0), 0, 0
    cases = np.zeros((DEEPEST + 2, CASE_FIELDS))
    cases[0, KEPT] = -1.0
    while agenda.size[0]:
        agenda, decisions = widened(agenda, bench.room), extended(decisions, made * FIGURES, FIGURES)
        depth, made = decide_many(bench, agenda, cases, decisions, depth, made)
    return decisions[: made * FIGURES].reshape(made, FIGURES)


def prune_and_raise(
    data: Data, rules: Rules, routes: Routes, root: Task, source: Ints, confidence: float, z: float
) -> tuple[Floats, Draft]:
    """`root` has every row, each with a weight of 1."""
    scratch, room = new_scratch(data), room_for_a_node(data) + 1
    bench = Bench(data, rules, routes, new_tally(data, scratch.weight), scratch, source, confidence, z, room)
    spare = Task(root.node, root.order.copy(), root.weights.copy(), root.span, root.top)
    return decide(bench, root), redraft(bench, spare)
