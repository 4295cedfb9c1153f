"""Time and peak memory of reading tables of 20 features: `uv run python benchmarks/reading.py [ROWS ...]`.

Each file is read in a process of its own, beside Arrow's CSV reader on the same bytes, which only cuts and
converts: it finds no header, merges no spellings and checks nothing.
"""

import io
import resource
import sys
import tempfile
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from webapp.tables.options import Limits, Reading
from webapp.tables.reader import read_table

FEATURES = 20
KINDS = ("nominal", "numeric", "numeric with ?", "decimal commas")


def write(kind: str, rows: int, path: Path) -> None:
    dice = np.random.default_rng(0)
    columns = {}
    for feature in range(FEATURES):
        if kind == "nominal":
            cells = pa.array(["low", "medium", "high", "none"]).take(dice.integers(4, size=rows))
        else:
            cells = pc.cast(pa.array(dice.normal(size=rows).round(4)), pa.string())
        if kind == "numeric with ?":
            cells = pc.if_else(dice.random(rows) < 0.05, "?", cells)
        if kind == "decimal commas":
            cells = pc.replace_substring(cells, ".", ",")
        columns[f"x{feature}"] = cells
    columns["y"] = pa.array(["red", "green", "blue"]).take(dice.integers(3, size=rows))
    pyarrow.csv.write_csv(
        pa.table(columns), path, pyarrow.csv.WriteOptions(delimiter="\t", quoting_style="none")
    )


def fastest(work: Callable[[], object], times: int) -> float:
    seconds = []
    for _ in range(times):
        start = time.perf_counter()
        work()
        seconds.append(time.perf_counter() - start)
    return min(seconds)


def measure(path: Path, times: int) -> tuple[float, float, float]:
    """Our seconds, our peak in MB, and Arrow's seconds."""
    content = path.read_bytes()
    ours = fastest(lambda: read_table(content, Reading(), Limits()), times)
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3)
    tabs = pyarrow.csv.ParseOptions(delimiter="\t")
    return ours, peak, fastest(lambda: pyarrow.csv.read_csv(io.BytesIO(content), parse_options=tabs), times)


def main() -> None:
    print("| Cells | Rows | File, MB | gaintree, s | Arrow alone, s | Peak, MB |\n|---|--:|--:|--:|--:|--:|")
    sizes = [int(rows) for rows in sys.argv[1:]] or [24, 10_000, 100_000, 1_000_000]
    with (
        tempfile.TemporaryDirectory() as folder,
        ProcessPoolExecutor(1, get_context("spawn"), max_tasks_per_child=1) as pool,
    ):
        path = Path(folder, "table.tsv")
        for kind in KINDS:
            for rows in sizes:
                pool.submit(write, kind, rows, path).result()
                ours, peak, arrow = pool.submit(measure, path, 5 if rows < 1_000_000 else 1).result()
                size = path.stat().st_size / 1e6
                print(
                    f"| {kind} | {rows:,} | {size:.1f} | {ours:.3f} | {arrow:.3f} | {peak:.0f} |", flush=True
                )


if __name__ == "__main__":
    main()
