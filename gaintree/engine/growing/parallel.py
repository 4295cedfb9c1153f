"""Run the builder in parallel: the top of a large tree first, and then its subtrees on every core.

A subtree follows from its rows alone, so the tree is the same on any number of threads.
"""

from concurrent.futures import ThreadPoolExecutor, wait

import numpy as np

from gaintree.engine import cores
from gaintree.engine.arrays import Floats
from gaintree.engine.dataset import Dataset, Sample
from gaintree.engine.kernel_inputs import pack, rules
from gaintree.engine.kernels.builder import FREE, PROGRESS, STOP, BuildOptions, BuildResult, build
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
    NodeArrays,
)
from gaintree.engine.kernels.stack import PendingNode
from gaintree.engine.progress import Progress

SUBTREES_TO_A_THREAD = 2  # at least, so that no thread is left alone with a large one
SIGNALS_LENGTH = 16  # the signals of two threads must not share a line of the processor's cache
# What the root of a subtree has from the top: where it hangs.
FROM_ABOVE = [PARENT, BRANCH, VALUES_FROM, VALUES_TO]


def build_nodes(
    dataset: Dataset, sample: Sample, options: BuildOptions, progress: Progress, plain: bool
) -> tuple[NodeArrays | None, Floats]:
    """The nodes, or None when growth passed a limit; and by feature, how much it multiplied the work."""
    kernel, limits = build if plain else compiled(build), rules(dataset)
    threads = 1 if plain else cores.threads_for(len(sample.rows) * len(dataset.columns))
    data, order, weights = pack(dataset, sample)
    weight = float(sample.weights.sum())
    results: list[BuildResult] = []
    all_signals: list[Floats] = []

    def run(options: BuildOptions, pending: PendingNode, signals: Floats) -> BuildResult:
        left = options._replace(
            most_nodes=options.most_nodes - sum(result.nodes for result in results),
            most_steps=options.most_steps - sum(result.steps for result in results),
        )
        results.append(built := kernel(data, limits, left, pending, signals))
        return built

    def run_all(jobs: list[tuple[BuildOptions, PendingNode]]) -> list[BuildResult]:
        """In threads, while the calling one reports on them and stops them if it is told to."""
        calls = [(*job, np.zeros(SIGNALS_LENGTH)) for job in jobs]
        all_signals.extend(signals for _, _, signals in calls)
        if progress.listener is None and min(threads, len(calls)) <= 1:
            return [run(*call) for call in calls]
        with ThreadPoolExecutor(threads) as pool:
            running = [pool.submit(run, *call) for call in calls]
            try:
                while wait(running, timeout=0.1).not_done:
                    if progress.listener:
                        progress.report(float(sum(signals[PROGRESS] for signals in all_signals) / weight))
            finally:
                for signals in all_signals:
                    signals[STOP] = 1
            return [job.result() for job in running]

    hand_over = len(sample.rows) // (SUBTREES_TO_A_THREAD * threads) if threads > 1 else 0
    root = PendingNode(0, order, weights, (0, len(sample.rows)), top=0)
    (top,) = run_all([(options._replace(hand_over=hand_over), root)])
    roots = sorted(top.handed_over, key=lambda pending: pending.span[0] - pending.span[1])
    jobs = []
    for pending in roots:
        depth = int(top.arrays.nodes[pending.node, DEPTH])
        jobs.append((options._replace(depth=depth, feature=FREE), pending._replace(node=0)))
    below = run_all(jobs)

    blame = np.sum([result.blame for result in results], axis=0)
    nodes, steps = sum(result.nodes for result in results), sum(result.steps for result in results)
    if nodes > options.most_nodes or steps > options.most_steps:
        return None, blame
    return join(top.arrays, [pending.node for pending in roots], [result.arrays for result in below]), blame


def join(top: NodeArrays, roots: list[int], subtrees: list[NodeArrays]) -> NodeArrays:
    """Each subtree takes the place of its root, a node that `top` left pending."""
    if not subtrees:
        return top
    pieces = [top, *subtrees]
    nodes = np.concatenate([arrays.nodes[int(arrays is not top) : arrays.used[NODES]] for arrays in pieces])
    upper, used = nodes[: top.used[NODES]], top.used.copy()

    added = np.zeros(len(upper) + 1, np.int32)  # by place in the top: the nodes that come in before it
    added[upper[roots, PLACE] + 1] = [arrays.used[NODES] - 1 for arrays in subtrees]
    added = added.cumsum()
    upper[:, SIZE] += added[upper[:, PLACE] + upper[:, SIZE]] - added[upper[:, PLACE]]
    upper[:, PLACE] += added[upper[:, PLACE]]

    for root, arrays in zip(roots, subtrees, strict=True):
        shift = np.zeros(FIELDS, np.int32)
        shift[[VALUES_FROM, VALUES_TO]] = used[LISTED]
        shift[[COUNTS_FROM, COUNTS_TO]] = used[COUNTS]
        shift[PARENT], shift[PLACE] = used[NODES] - 1, upper[root, PLACE]
        lower = nodes[used[NODES] : used[NODES] + arrays.used[NODES] - 1]
        lower += shift
        lower[lower[:, PARENT] == shift[PARENT], PARENT] = root
        grown = arrays.nodes[0] + shift
        grown[FROM_ABOVE] = upper[root, FROM_ABOVE]
        upper[root] = grown
        used += arrays.used
        used[NODES] -= 1
    return NodeArrays(
        nodes,
        np.concatenate([arrays.values[: arrays.used[LISTED]] for arrays in pieces]),
        np.concatenate([arrays.count_class[: arrays.used[COUNTS]] for arrays in pieces]),
        np.concatenate([arrays.count_weight[: arrays.used[COUNTS]] for arrays in pieces]),
        used,
    )
