"""Seeded tables to time things on."""

from collections.abc import Callable
from time import perf_counter

import numpy as np

from webapp.engine.arrays import Amounts, Ints
from webapp.engine.model import MISSING, Notation
from webapp.tables.options import Reading
from webapp.tables.table import Column, NominalColumn, NumericColumn, Table

FEATURES = 20
SLOW = 2.0  # seconds
VALUES = ("p", "q", "r", "s")


def draw(rows: int, nominal: bool, seed: int = 0) -> tuple[Amounts, Ints]:
    """20 features, of which 6 decide among 3 classes; a tenth of the labels are then drawn at random."""
    dice = np.random.default_rng(seed)
    cells = (
        dice.integers(0, len(VALUES), (rows, FEATURES))
        if nominal
        else dice.normal(size=(rows, FEATURES)).round(4)
    )
    effects = dice.normal(size=(6, len(VALUES)))
    signal = (
        effects[np.arange(6), cells[:, :6].astype(int)].sum(axis=1)
        if nominal
        else cells[:, :6] @ effects[:, 0]
    )
    labels = np.searchsorted(np.quantile(signal, [1 / 3, 2 / 3]), signal)
    return cells, np.where(dice.random(rows) < 0.1, dice.integers(0, 3, rows), labels)


def as_table(cells: Amounts, labels: Amounts, gaps: float = 0) -> Table:
    dice = np.random.default_rng(1)
    columns: list[Column] = []
    for number, column in enumerate(cells.T):
        missing = dice.random(len(column)) < gaps
        if column.dtype.kind == "f":
            columns.append(NumericColumn(f"f{number}", np.where(missing, np.nan, column), Notation()))
        else:
            columns.append(
                NominalColumn(f"f{number}", np.where(missing, MISSING, column).astype(np.int32), VALUES)
            )
    if labels.dtype.kind == "f":
        columns.append(NumericColumn("y", labels, Notation()))
    else:
        columns.append(NominalColumn("y", labels.astype(np.int32), ("a", "b", "c")))
    return Table(len(labels), tuple(columns), Reading())


def race(runners: dict[str, Callable[[], object]], rounds: int = 5) -> dict[str, float]:
    """The least seconds of each, taking turns so that all meet the same machine. Slow ones run once."""
    best = dict.fromkeys(runners, float("inf"))
    for turn in range(rounds):
        for name, run in runners.items():
            if turn and best[name] > SLOW:
                continue
            start = perf_counter()
            run()
            best[name] = min(best[name], perf_counter() - start)
    return best
