"""List the slowest routes on large tables, and time a textbook's page while eight of them are asked for."""

import sys
import tempfile
import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from itertools import count
from pathlib import Path
from time import perf_counter, sleep, thread_time
from typing import NamedTuple

import click

from benchmarks.report import show
from benchmarks.routes import Visit, Walk
from benchmarks.serving import Browser, Refused, server
from benchmarks.tables import as_table, draw
from gaintree.engine.warmup import warm_up
from gaintree.tables.writer import to_tsv
from webapp import ids
from webapp.actions.site import Site
from webapp.folders import DATA
from webapp.settings import Settings
from webapp.storage.schema import jobs
from webapp.web import create_app
from webapp.worker import open_site

# Rows, features, and whether they are nominal. The small table is the largest that counts as small.
SHAPES = {
    "wide": (5_000, 49, False),
    "long": (200_000, 9, False),
    "bushy": (6_600, 14, True),
    "narrow": (6_600, 2, False),  # the largest that a program is checked against
    "small": (100, 9, True),
}
GOAL_SECONDS = 1.0
LISTED, CROWD, CROWD_SECONDS, MOST_REQUESTS = 8, 8, 8, 200


class Timing(NamedTuple):
    seconds: float  # of the processor, so that other load on the machine counts little
    status: int
    visit: Visit

    def __str__(self) -> str:
        return f"`{self.visit.method} {ids.PATTERN.sub('ID', self.visit.path)}`"


def time_routes(site: Site, walk: Walk) -> list[Timing]:
    """Each request finds the cache empty. Only the request is timed, and a job that it starts is ended."""
    timings = []
    for visit in walk.visits():
        site.cache.evict(site.cache.ids())
        start = thread_time()
        status = walk.ask(visit).status_code
        timings.append(Timing(thread_time() - start, status, visit))
        for job in site.database.rows(jobs.select().filter_by(state="running")):
            site.jobs.cancel(job.id)
    return sorted(timings, reverse=True)


def walk_through(content: bytes) -> list[Timing]:
    with tempfile.TemporaryDirectory() as home, open_site(Settings(home=Path(home))) as site:
        return time_routes(site, Walk(create_app(site).test_client(), content))


def textbook_beside(port: int, heavy: Callable[[Browser, int], object]) -> float:
    """The longest wait for a textbook's page while a crowd asks for a heavy one. No URL comes twice."""
    reader, turns, over = Browser(port), count(), threading.Event()
    reader.call("/examples/tennis")
    tree = reader.path
    waits: list[float] = []

    def ask_again_and_again() -> None:
        browser = Browser(port)
        while not over.is_set() and (turn := next(turns)) < MOST_REQUESTS:
            with suppress(Refused):
                heavy(browser, turn)

    with ThreadPoolExecutor(CROWD) as pool:
        crowd, end = [pool.submit(ask_again_and_again) for _ in range(CROWD)], perf_counter() + CROWD_SECONDS
        try:
            while perf_counter() < end:
                sleep(0.1)
                start = perf_counter()
                reader.call(f"{tree}?node={len(waits) % 8}&turn={start}")
                waits.append(perf_counter() - start)
        finally:
            over.set()
        for member in crowd:
            member.result()
    return max(waits)


def measure(name: str, crowds: int) -> bool:
    """Whether the goals were met on one shape of table."""
    rows, features, nominal = SHAPES[name]
    cells, labels = draw(rows, nominal, features=max(features, 6))
    content = to_tsv(as_table(cells[:, :features], labels)).encode()
    title = f"{rows:,} × {features + 1}, {'nominal' if nominal else 'numeric'}"
    timings = walk_through(content)
    for timing in timings[:LISTED]:
        show(title, str(timing), str(timing.status), f"{timing.seconds:.2f} s")
    pages = [timing for timing in timings if timing.visit.method == "GET" and timing.status == 200]
    with tempfile.TemporaryDirectory() as home:
        waits = crowd_waits(Path(home), content, pages[:crowds]) if crowds else []
    for page, wait in zip(pages, waits, strict=False):
        show(title, f"A textbook's page, beside {CROWD} of {page}", "200", f"{wait:.2f} s")
    return max([timings[0].seconds, *waits]) <= GOAL_SECONDS and all(t.status < 500 for t in timings)


def crowd_waits(home: Path, content: bytes, pages: list[Timing]) -> list[float]:
    """The walk has deleted its table, so a real server gets it anew."""
    with open_site(Settings(home=home)) as site:
        walk = Walk(create_app(site).test_client(), content)
        paths = {ids.PATTERN.sub("", visit.path): visit.path for visit in walk.visits()}
    with server(home) as port:

        def wait_beside(path: str) -> float:
            def heavy(browser: Browser, turn: int) -> None:
                """Figures with other decimals are worked out anew."""
                if not browser.headers:
                    browser.call(f"/d/{walk.values['table_id'][0]}")
                browser.call(f"{path}?decimals={turn % 9 + 1}&turn={turn}")

            return textbook_beside(port, heavy)

        return [wait_beside(paths[ids.PATTERN.sub("", page.visit.path)]) for page in pages]


@click.command(help=f"{__doc__} It fails if either takes over a second.")
@click.argument("names", nargs=-1, type=click.Choice(list(SHAPES)))
@click.option("--crowds", default=2, help="For how many of each table's slowest pages a crowd asks.")
def main(names: tuple[str, ...], crowds: int) -> None:
    warm_up()
    walk_through((DATA / "iris.tsv").read_bytes())  # so that no route is timed with its imports
    print("| Table | Request | Status | Time |\n|---|---|--:|--:|")
    met = [measure(name, crowds) for name in names or SHAPES]
    sys.exit(not all(met))


if __name__ == "__main__":
    main()
