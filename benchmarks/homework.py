"""A class does homework on play tennis, in practice and as a test, while the teacher's page is open.

uv run python -m benchmarks.homework [STUDENTS [SECONDS]]

Each student has a table and a connection of their own, and all have one address and the default limits. Once
all have begun, each saves a changed draft every three seconds, and hands the root in at some moment. Then the
teacher closes the exercise and takes the gradebook. It fails on any error, and if the 95th percentile of the
autosaves is over 0.3 s.
"""

import html
import json
import random
import re
import sys
import tempfile
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from time import perf_counter, process_time, sleep
from urllib.parse import urlencode

import numpy as np
import psutil

from benchmarks.serving import Browser, Client, server
from webapp.folders import DATA

SAVING_SECONDS, WATCHING_SECONDS, GOAL_SECONDS = 3, 2, 0.3
MOST_STUDENTS, MOST_SECONDS, PATIENCE = 1000, 300, 60
FIGURES = ["entropy", *(f"gain.feature.{at}" for at in range(4))]
HIDDEN = re.compile(r'name="(csrf_token|node|seen)" value="([^"]*)"')

Waits = defaultdict[str, list[float]]  # by the kind of request


class Student(Browser):
    def __init__(self, port: int, link: str, number: int) -> None:
        super().__init__(port)
        self.connection.timeout, self.dice = PATIENCE, random.Random(number)
        self.read_form(self.call(link))
        self.read_form(self.submit(link, student=f"student {number}"))
        self.page = self.path

    def read_form(self, page: bytes) -> None:
        self.form = {name: html.unescape(value) for name, value in HIDDEN.findall(page.decode())}

    def submit(self, path: str, **fields: str) -> bytes:
        return self.call(path, urlencode(self.form | fields).encode(), "application/x-www-form-urlencoded")

    def work(self, start: float, seconds: int, waits: Waits) -> None:
        """A wait counts from when the request was due, so a slow server cannot thin out its own load."""
        moments = np.arange(start + self.dice.uniform(0, SAVING_SECONDS), start + seconds, SAVING_SECONDS)
        handing_in = self.dice.choice(moments)
        for due in moments:
            sleep(max(due - perf_counter(), 0))
            typed = {name: f"{self.dice.random():.3f}" for name in FIGURES} | {"choice": "feature.0"}
            self.form["seen"] = json.loads(self.submit(self.page, act="autosave", **typed))["fields"]
            waits["autosave"].append((saved := perf_counter()) - due)
            if due == handing_in:
                self.read_form(self.submit(self.page, act="hand-in", **typed))
                waits["hand-in and next page"].append(perf_counter() - saved)


def watch(teacher: Browser, link: str, end: float, waits: Waits) -> None:
    while (asked := perf_counter()) < end:
        teacher.call(link)
        waits["teacher's page"].append(perf_counter() - asked)
        sleep(WATCHING_SECONDS)


def server_seconds() -> float:
    return sum(sum(child.cpu_times()[:2]) for child in psutil.Process().children())


def lesson(port: int, mode: str, size: int, seconds: int) -> float:
    """Prints its figures, and gives the autosaves' 95th percentile."""
    script, teacher, waits = Client(port), Browser(port), Waits(list)
    made = script.post("/api/exercises", table=script.upload(DATA / "tennis.tsv"), mode=mode, variants=True)
    teacher.arrive()
    own = "/teach/" + made["teacher_url"].rpartition("/")[2]
    students = [Student(port, f"/h/{made['id']}", number) for number in range(size)]

    start, server_before, load_before = perf_counter(), server_seconds(), process_time()
    with ThreadPoolExecutor(size + 1) as pool:
        running = [pool.submit(student.work, start, seconds, waits) for student in students]
        for each in [*running, pool.submit(watch, teacher, own, start + seconds, waits)]:
            each.result()
    busy, load, ended = server_seconds() - server_before, process_time() - load_before, perf_counter()
    teacher.send(f"{own}/closed")
    teacher.call(f"{own}.csv")
    waits["closing and the gradebook"].append(perf_counter() - ended)
    for client in (script, teacher, *students):
        client.connection.close()

    print(
        f"{size} students, {mode}: in {ended - start:.0f} s, the server computed for {busy:.1f} s,", end=" "
    )
    print(f"and this script for {load:.1f} s")
    for kind, times in sorted(waits.items()):
        median, p95 = 1000 * np.percentile(times, [50, 95])
        print(
            f"  {len(times):,} × {kind}: median {median:,.0f} ms, 95th percentile {p95:,.0f} ms", flush=True
        )
    return float(np.percentile(waits["autosave"], 95))


def main(size: int = 300, seconds: int = 90) -> None:
    if not (0 < size <= MOST_STUDENTS and SAVING_SECONDS <= seconds <= MOST_SECONDS):
        sys.exit(f"Give up to {MOST_STUDENTS} students, and {SAVING_SECONDS} to {MOST_SECONDS} seconds.")
    found = []
    for mode in ("practice", "test"):
        with tempfile.TemporaryDirectory() as scratch, server(Path(scratch, "home")) as port:
            found.append(lesson(port, mode, size, seconds))
    sys.exit(max(found) > GOAL_SECONDS)


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
