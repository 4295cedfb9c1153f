"""Time every feature through the pages, the API and the command line, at first and once it is stored.

uv run python -m benchmarks.features [ROWS...]

The table of 24 rows is the textbook's contact lenses. Any other is a made-up survey.
"""

import math
import sys
from collections.abc import Sequence
from functools import partial
from itertools import pairwise
from pathlib import Path
from tempfile import TemporaryDirectory
from time import perf_counter
from typing import NamedTuple

from benchmarks.report import Result, fastest, show, timed
from benchmarks.serving import (
    Browser,
    Client,
    Refused,
    bare_server,
    just_started,
    server,
)
from benchmarks.steps import TEXTBOOK_ROWS, Sample, Step, api, commands, pages

SIZES = (TEXTBOOK_ROWS, 10_000, 1_000_000)
GROWTH_GOAL = 12  # times the time, for ten times the rows
ROUNDS, TEXTBOOK_ROUNDS = 3, 200


class Times(NamedTuple):
    rows: float
    first: float
    stored: float | None = None
    bare: float | None = None


def measure(step: Step, rows: float, bare: Client | None) -> Times | None:
    """None if refused, as a large tree's LaTeX is. A textbook's click takes turns with the bare page."""
    try:
        first = timed(step.work)().seconds
    except Refused:
        return None
    if not step.stored:
        return Times(rows, first)
    if bare is None:
        return Times(rows, first, fastest({"again": timed(step.work)}, ROUNDS)["again"].seconds)
    best = fastest({"again": timed(step.work), "bare": timed(partial(bare.call, "/"))}, TEXTBOOK_ROUNDS)
    return Times(rows, first, best["again"].seconds, best["bare"].seconds)


def after_installing(folder: Path) -> dict[str, float]:
    """With an empty store and an empty cache. The clicks come while the kernels are being compiled."""
    start = perf_counter()
    with just_started(folder / "new", XDG_CACHE_HOME=str(folder / "cache")) as port:
        times, browser = {"start the server": perf_counter() - start}, Browser(port)
        times["the front page"] = timed(browser.arrive)().seconds
        times["an example's tree"] = timed(partial(browser.call, "/examples/lenses"))().seconds
        tree = browser.path
        for name, view in {
            "its picture": ".png",
            "its evaluation": "/evaluation",
            "its pruning": "/pruning",
        }.items():
            times[name] = timed(partial(browser.call, tree + view))().seconds
    return times


def _line(name: str, tried: dict[int, Times | None], sizes: Sequence[int]) -> None:
    by_size = {size: times for size, times in tried.items() if times}
    cells = dict.fromkeys(sizes, "") | dict.fromkeys(tried, "refused")
    cells |= {
        size: "; ".join(str(Result(s)) for s in (times.first, times.stored) if s)
        for size, times in by_size.items()
    }
    clicks = [times.stored / times.bare for times in by_size.values() if times.stored and times.bare]
    growths = [
        (more.first / fewer.first) ** (1 / math.log10(more.rows / fewer.rows))
        for fewer, more in pairwise(sorted(by_size.values()))
        if more.rows > fewer.rows
    ]
    click, growth = max(clicks, default=0), max(growths, default=0)
    ratios = (f"{ratio:.1f}×" if ratio else "" for ratio in (click, growth))
    show(name, *cells.values(), *ratios, "missed" if growth > GROWTH_GOAL else "")


def features(sizes: Sequence[int] = SIZES) -> None:
    found: dict[str, dict[int, Times | None]] = {}
    with TemporaryDirectory() as scratch:
        with server(Path(scratch, "home")) as port, bare_server() as bare_port:
            for rows in sizes:
                sample, bare = (
                    Sample(rows, Path(scratch)),
                    Client(bare_port) if rows == TEXTBOOK_ROWS else None,
                )
                for way, steps in {"Page": pages, "API": api, "Command": commands}.items():
                    for step in steps(port, sample):
                        found.setdefault(f"{way}: {step.name}", {})[rows] = measure(
                            step, min(rows, step.most_rows), bare
                        )
        first_clicks = after_installing(Path(scratch))
    print()
    goals = "Stored ÷ a bare page", f"For 10× the rows (goal {GROWTH_GOAL})"
    show("First; stored", *(f"{rows:,} rows" for rows in sizes), *goals, "")
    print("|---|" + "--:|" * (len(sizes) + len(goals)) + "---|")
    for name, by_size in found.items():
        _line(name, by_size, sizes)
    print("\n| After installing | |\n|---|--:|")
    for name, seconds in first_clicks.items():
        show(name, str(Result(seconds)))


if __name__ == "__main__":
    features([*map(int, sys.argv[1:])] or SIZES)
