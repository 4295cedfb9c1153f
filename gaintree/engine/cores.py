"""Threads: how many a piece of work is worth."""

import os
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor

_cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
THREADS = min(_cores, 4)  # each has room of its own for every row, and a server grows several trees at once
LEAST_CELLS = 200_000  # on a smaller table, threads cost more than they save


def threads_for(cells: int) -> int:
    return THREADS if cells >= LEAST_CELLS else 1


def for_each(work: Callable[[int], None], items: Sequence[int], cells: int) -> None:
    """For work that releases the GIL, as NumPy's sorts do."""
    if (threads := min(threads_for(cells), len(items))) <= 1:
        for item in items:
            work(item)
        return
    with ThreadPoolExecutor(threads) as pool:
        list(pool.map(work, items))
