"""Run gaintree beside the peers that are installed, and print each ratio beside its goal."""

import os
import platform
from collections.abc import Callable

import click
import psutil

from benchmarks import algorithms, memory, peers, pictures, shapes, whole_jobs
from benchmarks.report import HEAD
from gaintree.engine.warmup import warm_up

ON_SHAPES = {"classifying": algorithms.classifying, "pruning": algorithms.pruning}
OTHERS: dict[str, Callable[[], None]] = {
    "pictures": pictures.pictures,
    "http": whole_jobs.over_http,
    "command": whole_jobs.whole_command,
    "memory": memory.memory,
}
GROUPS = {
    "goals": [*shapes.USUAL, "classifying", *OTHERS],
    "usual": list(shapes.USUAL),
    "odd": list(shapes.ODD),
    "real": list(shapes.REAL),
    "million": list(shapes.MILLION),
}


def run(name: str, without: tuple[str, ...]) -> None:
    if name in OTHERS:
        OTHERS[name]()
        return
    for table in ("nominal", "numeric") if name in ON_SHAPES else (name,):
        with peers.Peers(shape := shapes.SHAPES[table](), without) as rivals:
            ON_SHAPES.get(name, algorithms.growing)(table, shape, rivals)


@click.command(help=f"{__doc__} Without a name, it runs `goals`.")
@click.argument("names", nargs=-1, type=click.Choice([*GROUPS, *shapes.SHAPES, *ON_SHAPES, *OTHERS]))
@click.option("--without", multiple=True, type=click.Choice(peers.NAMES), help="Leave out a slow learner.")
def main(names: tuple[str, ...], without: tuple[str, ...]) -> None:
    warm_up()
    print(f"{platform.machine()}, {os.cpu_count()} cores. In brackets: nodes; held-out score.\n\n{HEAD}")
    for given in names or ("goals",):
        for name in GROUPS.get(given, [given]):
            run(name, without)
    print("\nLoad over the last 1, 5 and 15 minutes:", *(f"{load:.1f}" for load in psutil.getloadavg()))


if __name__ == "__main__":
    main()
