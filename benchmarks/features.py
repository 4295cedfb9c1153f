"""Time every feature through the pages, the API and the command line, at first and once it is stored.

uv run python -m benchmarks.features [ROWS...]

The table of 24 rows is the textbook's contact lenses. Any other is a made-up survey.
"""

import json
import math
import sys
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import islice, pairwise
from pathlib import Path
from tempfile import TemporaryDirectory
from time import perf_counter
from typing import NamedTuple
from urllib.parse import urlencode

import numpy as np

from benchmarks.report import Result, fastest, show, timed
from benchmarks.serving import (
    Browser,
    Client,
    Refused,
    bare_server,
    just_started,
    run_command,
    server,
)
from webapp.engine.model import MISSING, Notation
from webapp.folders import DATA
from webapp.lab.homework.setting import MOST_ROWS
from webapp.render.formats import FORMATS
from webapp.tables.options import Reading
from webapp.tables.table import Column, NominalColumn, NumericColumn, Table
from webapp.tables.writer import to_csv

TEXTBOOK_ROWS = 24
SIZES = (TEXTBOOK_ROWS, 10_000, 1_000_000)
CLICK_GOAL = 5  # times a bare page's round trip
GROWTH_GOAL = 12  # times the time, for ten times the rows
ROUNDS, TEXTBOOK_ROUNDS = 3, 200
FOLDS, STUDENTS, MOST_JSON_ROWS = 3, 300, 100_000
PRUNED = {"prune": "pessimistic"}
MOST_ROWS_FOR_EACH_EXPORT = 10_000  # by command, since each grows its tree again


class Step(NamedTuple):
    name: str
    work: Callable[[], object]
    stored: bool = True  # whether doing it again only fetches its result
    most_rows: float = math.inf  # that it works on


class Times(NamedTuple):
    rows: float
    first: float
    stored: float | None = None
    bare: float | None = None


def survey(rows: int) -> Table:
    """Skewed categories, counts and amounts, some gaps, and five classes that follow from several at once."""
    dice = np.random.default_rng(rows)

    def skewed(name: str, values: int) -> NominalColumn:
        codes = ((dice.zipf(1.4, rows) - 1) % values).astype(np.int32)
        return NominalColumn(name, codes, tuple(f"{name} {code}" for code in range(values)))

    region, trade, plan, device = (
        skewed("地区", 12),
        skewed("trade", 30),
        skewed("plan", 3),
        skewed("device", 5),
    )
    age, visits = dice.integers(18, 90, rows).astype(float), dice.poisson(4, rows).astype(float)
    income, share = dice.lognormal(10, 0.8, rows).round(2), dice.beta(2, 5, rows).round(3)
    signal = np.log(income) * (1 + plan.codes / 20) + np.sin(age / 9) + (region.codes % 3 == 0) * share * 4
    labels = np.searchsorted(np.quantile(signal, [0.4, 0.7, 0.85, 0.95]), signal + dice.normal(0, 0.2, rows))
    income[dice.random(rows) < 0.01], device.codes[dice.random(rows) < 0.02] = np.nan, MISSING
    amounts = {"age": age, "visits": visits, "income": income, "share": share}
    columns: list[Column] = [region, trade, plan, device]
    columns += [NumericColumn(name, numbers, Notation()) for name, numbers in amounts.items()]
    columns.append(NominalColumn("grade", labels.astype(np.int32), tuple("ABCDE")))
    return Table(rows, tuple(columns), Reading())


class Sample:
    """A table's file, and what the steps need to know of it."""

    def __init__(self, rows: int, folder: Path) -> None:
        self.rows, self.folder, self.file = rows, folder, folder / "table.csv"
        lenses = (DATA / "lenses.tsv").read_bytes().replace(b"\t", b",")
        self.file.write_bytes(lenses if rows == TEXTBOOK_ROWS else to_csv(survey(rows)))
        with self.file.open(encoding="utf-8-sig") as lines:
            names, *cells = (line.strip().split(",")[:-1] for line in islice(lines, MOST_JSON_ROWS + 1))
        self.records = [dict(zip(names, row, strict=True)) for row in cells]
        self.deep = 0  # a node far down that has a split, once the tree is known

    def find_deep_node(self, document: bytes) -> None:
        node = json.loads(document)
        while inner := [child for child in node["children"] if child.get("children")]:
            node = max(inner, key=lambda child: child["rows"])
        self.deep = node["id"]


def pages(port: int, sample: Sample) -> Iterator[Step]:
    (browser := Browser(port)).arrive()

    def click(name: str, path: str) -> Step:
        return Step(name, partial(browser.call, path))

    def form(name: str, path: str, file: Path | None = None, **fields: str) -> Step:
        return Step(name, partial(browser.send, path, file, **fields), stored=False)

    yield form("upload", "/", sample.file)
    table, width = browser.path, len(sample.records[0])
    recipe = {"target": str(width)} | {f"use{at}": "on" for at in range(width)}
    yield click("the table's last rows", f"{table}?at={sample.rows - 5}")
    yield form("grow", table, None, **recipe)
    tree = browser.path
    for name in FORMATS:
        yield click(f"export {name}", f"{tree}.{name}")
    sample.find_deep_node(browser.call(f"{tree}.json"))
    row = urlencode({f"row.{name}": cell for name, cell in sample.records[0].items()})
    yield click("the tree as a picture", f"{tree}?show=picture")
    yield click("a deep node's gains", f"{tree}?node={sample.deep}")
    yield click("arithmetic at the root", f"{tree}/nodes/0/features/{width - 2}")
    yield click("arithmetic at a deep node", f"{tree}/nodes/{sample.deep}/features/{width - 2}")
    yield click("all gain tables", f"{tree}/gains")
    yield click("a step", f"{tree}/steps/3")
    yield click("a question", f"{tree}/ask")
    yield click("classify a row", f"{tree}?{row}")
    yield form("classify the file", tree, sample.file)
    yield click("share", f"{tree}/share")
    yield click("embed", f"{tree}/embed")
    if sample.rows != TEXTBOOK_ROWS:  # which has no numbers
        yield click("grow and plot two features", f"{tree}/regions/alone")
    yield click("evaluation", f"{tree}/evaluation")
    yield form(f"{FOLDS} folds", f"{tree}/evaluation", way="folds", folds=str(FOLDS))
    yield form("grow and prune", table, None, **recipe, **PRUNED)
    pruned = browser.path
    yield click("pruning", f"{pruned}/pruning")
    yield click("compare", f"{tree}/compare/{pruned.removeprefix('/t/')}")
    yield Step("the table as CSV", partial(browser.call, f"{table}/table.csv"), stored=False)
    if sample.rows <= MOST_ROWS:
        yield form("set an exercise", f"{tree}/homework", variants="true")
        names = "\n".join(f"Student {number}" for number in range(STUDENTS))
        yield form(f"{STUDENTS} keys", f"{browser.path}/print", names=names, keys="")


def api(port: int, sample: Sample) -> Iterator[Step]:
    client, made = Client(port), {}

    def post(name: str, path: str, **fields: object) -> Step:
        return Step(name, lambda: made.update(client.post(path, **fields)), stored=False)

    yield Step("upload", lambda: made.update(id=client.upload(sample.file)), stored=False)
    table = made["id"]
    yield post("grow", "/api/trees", table=table)
    tree = f"/api/trees/{made['id']}"
    yield Step("the root's gains", partial(client.call, f"{tree}/nodes/0"))
    yield Step("a deep node's gains", partial(client.call, f"{tree}/nodes/{sample.deep}"))
    yield post("classify a row", f"{tree}/classify", rows=sample.records[:1])
    rows = json.dumps({"rows": sample.records}).encode()
    yield Step(
        f"classify up to {MOST_JSON_ROWS:,} rows",
        partial(client.call, f"{tree}/classify", rows),
        False,
        MOST_JSON_ROWS,
    )
    yield post(f"{FOLDS} folds", f"{tree}/evaluations", folds=FOLDS)
    yield post("grow and prune", "/api/trees", table=table, **PRUNED)
    yield Step("pruning", partial(client.call, f"/api/tables/{table}/trees/{made['id']}/pruning"))
    if sample.rows <= MOST_ROWS:
        yield post("set an exercise", "/api/exercises", table=table, variants=True)
        yield post("begin an attempt", f"/api/exercises/{made['id']}/attempts", student="Ada")


def commands(_port: int, sample: Sample) -> Iterator[Step]:
    def command(name: str, *words: object) -> Step:
        return Step(name, partial(run_command, *words), stored=False)

    file, folder = sample.file, sample.folder
    for name in FORMATS if sample.rows <= MOST_ROWS_FOR_EACH_EXPORT else ("png", "json"):
        yield command(f"grow to {name}", "grow", file, "--output", folder / f"tree.{name}")
    yield command("a deep node's gains", "gains", file, "--node", sample.deep)
    yield command("classify the file", "classify", folder / "tree.json", file)
    yield command(f"{FOLDS} folds", "evaluate", file, "--folds", FOLDS)
    yield command("pruning", "pruning", file, "--prune", PRUNED["prune"])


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
    show(name, *cells.values(), *ratios, "missed" if click > CLICK_GOAL or growth > GROWTH_GOAL else "")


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
    goals = f"Stored ÷ a bare page (goal {CLICK_GOAL})", f"For 10× the rows (goal {GROWTH_GOAL})"
    show("First; stored", *(f"{rows:,} rows" for rows in sizes), *goals, "")
    print("|---|" + "--:|" * (len(sizes) + len(goals)) + "---|")
    for name, by_size in found.items():
        _line(name, by_size, sizes)
    print("\n| After installing | |\n|---|--:|")
    for name, seconds in first_clicks.items():
        show(name, str(Result(seconds)))


if __name__ == "__main__":
    features([*map(int, sys.argv[1:])] or SIZES)
