"""What a user does with a table, step by step: on the pages, through the API and on the command line."""

import json
import math
from collections.abc import Callable, Iterator
from functools import partial
from itertools import islice
from pathlib import Path
from typing import NamedTuple
from urllib.parse import urlencode

from benchmarks.serving import (
    Browser,
    Client,
    run_command,
)
from benchmarks.tables import survey
from gaintree.formats.registry import FORMATS
from gaintree.tables.writer import to_csv
from webapp.folders import DATA
from webapp.homework.setup import MOST_ROWS

TEXTBOOK_ROWS = 24
FOLDS, STUDENTS, MOST_JSON_ROWS = 3, 300, 100_000
PRUNED = {"prune": "pessimistic"}
MOST_ROWS_FOR_EACH_EXPORT = 10_000  # by command, since each grows its tree again


class Step(NamedTuple):
    name: str
    work: Callable[[], object]
    stored: bool = True  # whether doing it again only fetches its result
    most_rows: float = math.inf  # that it works on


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
