"""Pessimistic pruning with subtree raising, as C4.5 and Weka's J48 do it.

The grown tree is not changed. `source[n]` is the node whose question and branches node n has now, or NONE
once n is a leaf. Raising a subtree sends it rows that it never saw, so the rows are parted anew throughout.
"""

import math
from typing import NamedTuple

import numpy as np

from webapp.engine.arrays import Floats, Ints
from webapp.engine.kernels import drafting
from webapp.engine.kernels.marks import helper, hot
from webapp.engine.kernels.partition import Task, branch_task, mark_values, partition, take_up
from webapp.engine.kernels.state import (
    VALUES,
    Data,
    Rules,
    Scratch,
    Tally,
    new_scratch,
    new_tally,
    room_for_a_node,
)
from webapp.engine.kernels.targets import tally_target, weight_and_errors
from webapp.engine.kernels.walker import Routes, next_node
from webapp.engine.tree import NONE

KEEP, PRUNE, RAISE = range(3)
LEEWAY = 0.1  # errors; the smaller tree wins when it is no worse than this
EQUAL = 1e-6


class Bench(NamedTuple):
    data: Data
    rules: Rules
    routes: Routes
    tally: Tally
    scratch: Scratch
    source: Ints
    confidence: float
    z: float  # the normal deviate of that confidence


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
def child_on(bench: Bench, node: int, branch: int) -> int:
    """The grown node on a branch, or NONE for a value that had none."""
    if bench.rules.branching == VALUES and not bench.data.numeric[bench.routes.feature[node]]:
        return next_node(bench.routes, node, float(branch))
    return int(bench.routes.end[node + 1]) if branch else node + 1


@hot
def divide(bench: Bench, task: Task, node: int) -> int:
    """Part a task's rows by the question of a grown node. A value in neither subset goes with the heavier."""
    data, routes, scratch = bench.data, bench.routes, bench.scratch
    rows, place, branches = task.order[0][task.span[0] : task.span[1]], data.place[routes.feature[node]], 2
    if data.numeric[routes.feature[node]]:
        for row in rows:
            number = data.numbers[place - 1, row]
            scratch.branch[row] = 2 if math.isnan(number) else int(number > routes.threshold[node])
    elif bench.rules.branching == VALUES:
        branches = mark_values(data, scratch, rows, place)
    else:
        heavier = int(2 * routes.weight[node + 1] < routes.weight[node])
        for row in rows:
            code = data.slots[row, place] - data.first_slot[place] - 1
            child = next_node(routes, node, float(code))
            scratch.branch[row] = 2 if code < 0 else heavier if child == NONE else int(child != node + 1)
    partition(scratch, task, branches)
    return branches


@helper
def branch_out(bench: Bench, task: Task, todo: list[Task]) -> int:
    """Add a task for each branch with rows, the first on top. Return the node on the last heaviest branch."""
    node, sizes = bench.source[task.node], bench.scratch.branch_weight
    branches, heaviest = divide(bench, task, node), NONE
    for branch in range(branches - 1, -1, -1):
        if sizes[branch] > 0:
            span, gaps, share = branch_task(task.span, bench.scratch.bounds, sizes, branch, branches)
            todo.append(Task(child_on(bench, node, branch), task.order, task.weights, span, gaps, share))
            heaviest = branch if heaviest == NONE or sizes[branch] > sizes[heaviest] + EQUAL else heaviest
    return child_on(bench, node, heaviest)


@hot
def is_leaf(bench: Bench, node: int) -> bool:
    return bool(node == NONE or bench.source[node] == NONE)


@helper
def if_raised(bench: Bench, task: Task, child: int) -> float:
    """The estimated errors when all of a node's rows go down the subtree of one child."""
    todo, total = [Task(child, task.order, task.weights, task.span, task.gaps, task.share)], 0.0
    while len(todo):
        task = take_up(todo.pop(), bench.scratch.weight)
        if is_leaf(bench, task.node):
            total += as_leaf(bench, task)
        else:
            branch_out(bench, task, todo)
    return total


@helper
def decide(bench: Bench, root: Task) -> Floats:
    """Prune, children first. A decision is a node, an action, and its errors kept, as a leaf and raised."""
    todo, decisions = [root], [(0.0, 0.0, 0.0, 0.0, 0.0)]
    # The nodes above the one in hand. Each has its heaviest child, the length of `todo` at which its children
    # are done, its errors as a leaf, and those of its children so far.
    above, facts, sums = [root], [(NONE, NONE, 0.0)], [0.0]
    while len(todo) or len(above) > 1:
        if len(todo) != facts[-1][1]:
            task = take_up(todo.pop(), bench.scratch.weight)
            alone, waiting = as_leaf(bench, task), len(todo)
            if is_leaf(bench, task.node):
                sums[-1] += alone
            else:
                facts.append((branch_out(bench, task, todo), waiting, alone))
                above.append(task)
                sums.append(0.0)
            continue
        task, (heaviest, _, alone), kept = above.pop(), facts.pop(), sums.pop()
        raised = alone if is_leaf(bench, heaviest) else if_raised(bench, task, heaviest)
        action = RAISE if raised <= kept + LEEWAY + EQUAL else KEEP
        action = PRUNE if alone <= min(kept, raised) + LEEWAY + EQUAL else action
        decisions.append((float(bench.source[task.node]), float(action), kept, alone, raised))
        if action == RAISE:
            bench.source[task.node] = bench.source[heaviest]
            todo.append(task)
        else:
            bench.source[task.node] = NONE if action == PRUNE else bench.source[task.node]
            sums[-1] += alone if action == PRUNE else kept
    table = np.zeros((len(decisions) - 1, 5), np.float64)
    for row in range(len(table)):
        for column in range(5):
            table[row, column] = decisions[row + 1][column]
    return table


@helper
def redraft(bench: Bench, root: Task) -> drafting.Draft:
    """The pruned tree. As BELOW and ABOVE, each node has its grown node and that one's source."""
    data, scratch, draft, todo = bench.data, bench.scratch, drafting.new_draft(0), [root]
    room = room_for_a_node(data)
    while len(todo):
        draft, task = drafting.with_room(draft, room), take_up(todo.pop(), scratch.weight)
        node, rows = draft.nodes[task.node], task.order[0][task.span[0] : task.span[1]]
        classes = tally_target(data, bench.tally, scratch, scratch.weight, rows)
        drafting.record(data, bench.tally, scratch, classes, node, draft)
        above = int(draft.nodes[node[drafting.PARENT], drafting.ABOVE])
        grown = child_on(bench, above, int(node[drafting.BRANCH])) if task.node else 0
        node[drafting.BELOW], node[drafting.ABOVE] = grown, NONE if grown == NONE else bench.source[grown]
        if not is_leaf(bench, grown):
            node[drafting.FEATURE] = bench.routes.feature[bench.source[grown]]
            branches, first = divide(bench, task, bench.source[grown]), draft.used[drafting.NODES]
            drafting.add_children(data, bench.rules, scratch, task, branches, draft)
            children = draft.nodes[first : draft.used[drafting.NODES]]
            drafting.add_tasks(todo, task, children, first, scratch.bounds, scratch.branch_weight, branches)
    drafting.number_in_preorder(draft)
    return draft


def prune_and_raise(
    data: Data, rules: Rules, routes: Routes, root: Task, source: Ints, confidence: float, z: float
) -> tuple[Floats, drafting.Draft]:
    """`root` has every row, each with a weight of 1."""
    scratch = new_scratch(data)
    bench = Bench(data, rules, routes, new_tally(data, scratch.weight), scratch, source, confidence, z)
    spare = Task(root.node, root.order.copy(), root.weights.copy(), root.span, root.gaps, root.share)
    return decide(bench, root), redraft(bench, spare)
