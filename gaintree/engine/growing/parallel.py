"""Run the builder: the top of a large tree first, and then its subtrees on every core.

A subtree follows from its rows alone, so the tree is the same on any number of threads.
"""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, wait
from typing import NamedTuple

import numpy as np

from gaintree.engine import cores
from gaintree.engine.arrays import Floats
from gaintree.engine.dataset import Dataset, Sample
from gaintree.engine.kernels.builder import FREE, SETTLED, STOP, Built, Start, build
from gaintree.engine.kernels.compiler import compiled
from gaintree.engine.kernels.node_arrays import (
    BRANCH,
    COUNTS,
    COUNTS_FROM,
    COUNTS_TO,
    DEPTH,
    FIELDS,
    LISTED,
    NODES,
    PARENT,
    PLACE,
    SIZE,
    VALUES_FROM,
    VALUES_TO,
    Draft,
)
from gaintree.engine.kernels.stack import Task
from gaintree.engine.pace import Pace
from gaintree.engine.packing import pack, rules

SUBTREES_TO_A_THREAD = 2  # at least, so that no thread is left alone with a large one
GAUGE_ROOM = 16  # the gauges of two threads must not share a line of the processor's cache


class Outcome(NamedTuple):
    draft: Draft | None  # None when growth passed a limit
    blame: Floats


def build_draft(dataset: Dataset, sample: Sample, start: Start, pace: Pace, plain: bool) -> Outcome:
    kernel, limits = build if plain else compiled(build), rules(dataset)
    threads = 1 if plain else cores.threads_for(len(sample.rows) * len(dataset.columns))
    data, order, weights = pack(dataset, sample)
    crew = Crew(threads, pace, float(sample.weights.sum()))
    parts: list[Built] = []

    def run(start: Start, task: Task, gauges: Floats) -> Built:
        left = start._replace(
            most_nodes=start.most_nodes - sum(part.nodes for part in parts),
            most_steps=start.most_steps - sum(part.steps for part in parts),
        )
        parts.append(built := kernel(data, limits, left, task, gauges))
        return built

    hand_over = len(sample.rows) // (SUBTREES_TO_A_THREAD * threads) if threads > 1 else 0
    root = Task(0, order, weights, (0, len(sample.rows)), top=0)
    (top,) = crew.run(run, [(start._replace(hand_over=hand_over), root)])
    tasks = sorted(top.handed_over, key=lambda task: task.span[0] - task.span[1])
    starts = (start._replace(depth=int(top.draft.nodes[task.node, DEPTH]), feature=FREE) for task in tasks)
    below = crew.run(run, [(at, task._replace(node=0)) for at, task in zip(starts, tasks, strict=True)])

    blame = np.sum([part.blame for part in parts], axis=0)
    nodes, steps = sum(part.nodes for part in parts), sum(part.steps for part in parts)
    if nodes > start.most_nodes or steps > start.most_steps:
        return Outcome(None, blame)
    return Outcome(join(top.draft, [task.node for task in tasks], [part.draft for part in below]), blame)


class Crew:
    """Threads that run kernels, while the calling one reports on them and stops them if it is told to."""

    def __init__(self, threads: int, pace: Pace, weight: float) -> None:
        self.threads, self.pace, self.weight = threads, pace, weight
        self.gauges: list[Floats] = []

    def run(
        self, work: Callable[[Start, Task, Floats], Built], jobs: list[tuple[Start, Task]]
    ) -> list[Built]:
        calls = [(start, task, np.zeros(GAUGE_ROOM)) for start, task in jobs]
        self.gauges += [gauges for _, _, gauges in calls]
        if self.pace.listener is None and min(self.threads, len(calls)) <= 1:
            return [work(*call) for call in calls]
        with ThreadPoolExecutor(self.threads) as pool:
            running = [pool.submit(work, *call) for call in calls]
            try:
                while wait(running, timeout=0.1).not_done:
                    if self.pace.listener:
                        self.pace.report(float(sum(gauges[SETTLED] for gauges in self.gauges) / self.weight))
            finally:
                for gauges in self.gauges:
                    gauges[STOP] = 1
            return [job.result() for job in running]


# What the root of a subtree has from the top: where it hangs.
FROM_ABOVE = [PARENT, BRANCH, VALUES_FROM, VALUES_TO]


def join(top: Draft, roots: list[int], subtrees: list[Draft]) -> Draft:
    """Each subtree takes the place of its root, a node that `top` left unsettled."""
    if not subtrees:
        return top
    drafts = [top, *subtrees]
    nodes = np.concatenate([draft.nodes[int(draft is not top) : draft.used[NODES]] for draft in drafts])
    upper, used = nodes[: top.used[NODES]], top.used.copy()

    added = np.zeros(len(upper) + 1, np.int32)  # by place in the top: the nodes that come in before it
    added[upper[roots, PLACE] + 1] = [draft.used[NODES] - 1 for draft in subtrees]
    added = added.cumsum()
    upper[:, SIZE] += added[upper[:, PLACE] + upper[:, SIZE]] - added[upper[:, PLACE]]
    upper[:, PLACE] += added[upper[:, PLACE]]

    for root, draft in zip(roots, subtrees, strict=True):
        shift = np.zeros(FIELDS, np.int32)
        shift[[VALUES_FROM, VALUES_TO]] = used[LISTED]
        shift[[COUNTS_FROM, COUNTS_TO]] = used[COUNTS]
        shift[PARENT], shift[PLACE] = used[NODES] - 1, upper[root, PLACE]
        lower = nodes[used[NODES] : used[NODES] + draft.used[NODES] - 1]
        lower += shift
        lower[lower[:, PARENT] == shift[PARENT], PARENT] = root
        settled = draft.nodes[0] + shift
        settled[FROM_ABOVE] = upper[root, FROM_ABOVE]
        upper[root] = settled
        used += draft.used
        used[NODES] -= 1
    return Draft(
        nodes,
        np.concatenate([draft.values[: draft.used[LISTED]] for draft in drafts]),
        np.concatenate([draft.count_class[: draft.used[COUNTS]] for draft in drafts]),
        np.concatenate([draft.count_weight[: draft.used[COUNTS]] for draft in drafts]),
        used,
    )
