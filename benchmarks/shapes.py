"""Tables by name, each as rows to grow from and rows held out to judge the trees by."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import NamedTuple

import numpy as np
from sklearn import datasets

from benchmarks.tables import as_table, draw
from gaintree.engine.arrays import Ints
from gaintree.tables.options import Limits, Reading
from gaintree.tables.reader import read_table
from gaintree.tables.table import NumericColumn, Table

ROWS = 100_000
HELD_OUT = 5  # one row for this many
WEKA_EXAMPLES = Path("/usr/share/doc/weka/examples")


class Shape(NamedTuple):
    training: Table
    held_out: Table


def rows_of(table: Table, rows: Ints) -> Table:
    columns = (
        replace(c, numbers=c.numbers[rows])
        if isinstance(c, NumericColumn)
        else replace(c, codes=c.codes[rows])
        for c in table.columns
    )
    return replace(table, rows=len(rows), columns=tuple(columns))


def parted(table: Table) -> Shape:
    rows, held = np.random.default_rng(3).permutation(table.rows), table.rows // (HELD_OUT + 1)
    return Shape(rows_of(table, rows[held:]), rows_of(table, rows[:held]))


def drawn(nominal: bool, rows: int = ROWS, gaps: float = 0, amounts: bool = False, **sizes: int) -> Shape:
    cells, labels = draw(rows + rows // HELD_OUT, nominal, **sizes)
    noise = np.random.default_rng(2).normal(size=len(labels)).round(4)
    return parted(as_table(cells, labels + noise if amounts else labels, gaps))


def in_order() -> Shape:
    """Every column rises down the file."""
    cells, labels = draw(ROWS + ROWS // HELD_OUT, False)
    labels = labels[np.argsort(cells[:, 0])]
    table, held = as_table(np.sort(cells, axis=0), labels), np.arange(len(labels)) % (HELD_OUT + 1) == 0
    return Shape(rows_of(table, np.flatnonzero(~held)), rows_of(table, np.flatnonzero(held)))


def deep() -> Shape:
    """The class alternates in 150 stripes along one column, so that each cut peels off a stripe."""
    cells = np.random.default_rng(0).random((ROWS + ROWS // HELD_OUT, 5)).round(6)
    return parted(as_table(cells, (cells[:, 0] * 150).astype(int) % 2))


def bundled(name: str) -> Shape:
    return parted(as_table(*getattr(datasets, f"load_{name}")(return_X_y=True)))


def from_weka(file: Path) -> Shape:
    return parted(read_table(file.read_bytes(), Reading(), Limits()))


def of_both_kinds(suffix: str, **options: float) -> dict[str, Callable[[], Shape]]:
    return {kind + suffix: partial(drawn, kind == "nominal", **options) for kind in ("nominal", "numeric")}  # type: ignore[arg-type]


USUAL = of_both_kinds("") | of_both_kinds("-regression", amounts=True) | of_both_kinds("-gaps", gaps=0.05)
REAL: dict[str, Callable[[], Shape]] = {
    name: partial(bundled, name) for name in ("digits", "breast_cancer", "diabetes")
} | {
    name: partial(from_weka, file)
    for name in ("credit-g", "segment-challenge", "soybean", "supermarket")
    if (file := WEKA_EXAMPLES / f"{name}.arff").exists()
}
ODD = (
    of_both_kinds("-classes", rows=30_000, classes=200)
    | {"values": partial(drawn, True, values=3000)}
    | of_both_kinds("-wide", rows=3000, features=1000)
    | of_both_kinds("-heavy-gaps", rows=20_000, gaps=0.4)
    | {"sorted": in_order, "deep": deep}
)
MILLION = of_both_kinds("-million", rows=1_000_000)
SHAPES = USUAL | ODD | REAL | MILLION
