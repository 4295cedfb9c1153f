"""A class goes through the whole lab, alone and then while a large tree grows.

uv run python -m benchmarks.classroom [STUDENTS [ROWS]]

Each student holds a connection open from the start, begins at a random moment of the first half minute,
and uses the pages as a browser does. It fails on any error, on a class that takes over a minute, and if
the large tree makes the 95th percentile more than three times as long.
"""

import json
import random
import sys
import tempfile
import threading
from concurrent.futures import ThreadPoolExecutor
from http.client import HTTPResponse
from pathlib import Path
from time import perf_counter, sleep
from typing import NamedTuple
from urllib.parse import urlencode

import numpy as np

from benchmarks.serving import Browser, Client, server
from benchmarks.tables import as_table, draw
from gaintree.tables.writer import to_tsv
from webapp.folders import DATA

ARRIVING_SECONDS, ALLOWED_SECONDS, ALLOWED_SLOWDOWN = 30, 60, 3
MOST_LARGE_TREES = 100
TABLE = DATA / "lenses.tsv"


class Student(Browser):
    pause = 0.3

    def __init__(self, port: int) -> None:
        super().__init__(port)
        self.connection.timeout = ALLOWED_SECONDS
        self.connection.connect()
        self.connection.auto_open = 0  # a connection that was dropped is an error
        self.times: list[float] = []

    def request(self, path: str, body: bytes | None, kind: str) -> tuple[HTTPResponse, bytes]:
        start = perf_counter()
        answer = super().request(path, body, kind)
        self.times.append(perf_counter() - start)
        return answer

    def do_the_lab(self, delay: float) -> None:
        sleep(delay)
        self.arrive()
        self.send("/", TABLE)
        self.send(self.path, None, target="4", **{f"use{column}": "on" for column in range(4)})
        tree = self.path
        for node in range(1, 6):
            self.call(f"{tree}?node={node}")
        self.call(f"{tree}.png")
        names, *rows = (line.split("\t")[:4] for line in TABLE.read_text().splitlines())
        for row in rows[:3]:
            self.call(
                f"{tree}?{urlencode({f'row.{name}': cell for name, cell in zip(names, row, strict=True)})}"
            )


class Lesson(NamedTuple):
    seconds: float
    requests: int
    median: float
    p95: float


def lesson(port: int, size: int) -> Lesson:
    students, dice, start = [Student(port) for _ in range(size)], random.Random(1), perf_counter()
    with ThreadPoolExecutor(size) as pool:
        list(pool.map(Student.do_the_lab, students, [dice.uniform(0, ARRIVING_SECONDS) for _ in students]))
    seconds, times = perf_counter() - start, [time for student in students for time in student.times]
    for student in students:
        student.connection.close()
    return Lesson(seconds, len(times), float(np.median(times)), float(np.percentile(times, 95)))


def keep_growing(port: int, table: str, over: threading.Event) -> int:
    """One tree after another, so that one is growing all through the lesson. Says how many."""
    client, grown = Client(port), 0
    while not over.is_set() and grown < MOST_LARGE_TREES:
        client.call("/api/trees", json.dumps({"table": table, "max_depth": 300 - grown}).encode())
        grown += 1
    return grown


def main(size: int = 300, rows: int = 1_000_000) -> None:
    with tempfile.TemporaryDirectory() as scratch, server(Path(scratch, "home")) as port:
        (file := Path(scratch, "large.tsv")).write_text(to_tsv(as_table(*draw(rows, False, seed=5))))
        table, over = Client(port).upload(file), threading.Event()
        alone = lesson(port, size)
        with ThreadPoolExecutor(1) as pool:
            growing = pool.submit(keep_growing, port, table, over)
            try:
                beside = lesson(port, size)
            finally:
                over.set()
    for name, found in (("alone", alone), (f"beside {growing.result()} trees of {rows:,} rows", beside)):
        print(
            f"{size} students, {name}: {found.requests:,} requests in {found.seconds:.1f} s, no error,",
            f"median {1000 * found.median:,.0f} ms, 95th percentile {1000 * found.p95:,.0f} ms",
        )
    sys.exit(beside.seconds > ALLOWED_SECONDS or beside.p95 > ALLOWED_SLOWDOWN * alone.p95)


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
