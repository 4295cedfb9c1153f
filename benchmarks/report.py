"""Race gaintree against its peers, and print the ratio beside the goal as a line of a Markdown table."""

import math
from collections.abc import Callable
from itertools import count, takewhile
from time import perf_counter, process_time
from typing import NamedTuple

HEAD = "| Work | gaintree | Peers, fastest first | Ratio | Goal | |\n|---|---|---|--:|--:|---|"
SLOW = 2.0  # seconds
LEAST_RACE = 1.0
LIKE_SIZE = 3.0  # a branch for each value makes more nodes than branches in two, and J48's min_leaf fewer
LIKE_SCORE = 0.05


class Result(NamedTuple):
    seconds: float
    nodes: int = 0
    score: float = math.nan  # on held-out rows: the accuracy, or R² in regression

    def __str__(self) -> str:
        time = f"{self.seconds:.2f} s" if self.seconds >= 1 else f"{1000 * self.seconds:.3g} ms"
        return f"{time} ({self.nodes:,}; {self.score:.2f})" if self.nodes else time


Runs = dict[str, Callable[[], Result]]  # by name; empty for a peer that is not installed


def timed(work: Callable[[], object], cpu: bool = False) -> Callable[[], Result]:
    clock = process_time if cpu else perf_counter

    def run() -> Result:
        start = clock()
        work()
        return Result(clock() - start)

    return run


def fastest(runs: Runs, rounds: int, seconds: float = 0) -> dict[str, Result]:
    """The best result of each, taking turns so that all meet the same machine.

    Slow ones run twice, and quick ones get further rounds until `seconds` have passed.
    """
    best: dict[str, Result] = {}
    enough = perf_counter() + seconds
    for turn in takewhile(lambda done: done < rounds or perf_counter() < enough, count()):
        for name, run in runs.items():
            if name not in best:
                best[name] = run()
            elif turn == 1 or best[name].seconds <= SLOW:
                best[name] = min(best[name], run())
    return best


def alike(ours: Result, theirs: Result) -> bool:
    """Whether neither tree is cheaper for being much smaller, nor ours for being worse."""
    fewer, more = sorted((ours.nodes, theirs.nodes))
    return not (fewer * LIKE_SIZE < more or ours.score < theirs.score - LIKE_SCORE)


def show(*cells: str) -> None:
    print("|", " | ".join(cells), "|", flush=True)


def compare(ours: Runs, peers: Runs, goal: Callable[[str], float | None], rounds: int = 5) -> None:
    """A line for each of ours. `goal` gives the least ratio for its name."""
    results = fastest(ours | peers, rounds, LEAST_RACE)
    order = sorted(peers, key=lambda name: results[name].seconds)
    theirs = "; ".join(f"{name} {results[name]}" for name in order) or "none installed"
    for name in ours:
        least, ratio, verdicts = goal(name), "", []
        if order:
            times = results[order[0]].seconds / results[name].seconds
            ratio = f"{times:.{1 if times >= 1 else 2}f}×"
            verdicts += ["met" if times >= least else "missed"] if least else []
            verdicts += [] if alike(results[name], results[order[0]]) else ["unlike trees"]
        show(name, str(results[name]), theirs, ratio, f"{least:g}×" if least else "", ", ".join(verdicts))
        theirs = "the same" if order else theirs
