"""Pessimistic pruning with subtree raising, as C4.5 and Weka's J48 do it."""

import math

import numpy as np

from gaintree.engine.arrays import Floats, Ints
from gaintree.engine.kernels import drafting
from gaintree.engine.kernels.agenda import (
    Agenda,
    Task,
    is_cramped,
    new_agenda,
    next_node_number,
    push,
    push_again,
    push_branch,
    widened,
)
from gaintree.engine.kernels.marks import helper, hot
from gaintree.engine.kernels.rerouting import Bench, child_on, divide, is_leaf, redraft
from gaintree.engine.kernels.state import Data, Rules, new_scratch, new_tally, room_for_a_node
from gaintree.engine.kernels.taking import take_up
from gaintree.engine.kernels.targets import tally_target, weight_and_errors
from gaintree.engine.kernels.walker import Routes
from gaintree.engine.recipe import DEEPEST
from gaintree.engine.tree import NONE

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
        agenda, decisions = widened(agenda, bench.room), drafting.extended(decisions, made * FIGURES, FIGURES)
        depth, made = decide_many(bench, agenda, cases, decisions, depth, made)
    return decisions[: made * FIGURES].reshape(made, FIGURES)


def prune_and_raise(
    data: Data, rules: Rules, routes: Routes, root: Task, source: Ints, confidence: float, z: float
) -> tuple[Floats, drafting.Draft]:
    """`root` has every row, each with a weight of 1."""
    scratch, room = new_scratch(data), room_for_a_node(data) + 1
    bench = Bench(data, rules, routes, new_tally(data, scratch.weight), scratch, source, confidence, z, room)
    spare = Task(root.node, root.order.copy(), root.weights.copy(), root.span, root.top)
    return decide(bench, root), redraft(bench, spare)
