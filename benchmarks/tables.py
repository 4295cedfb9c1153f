"""Seeded tables to time things on."""

import numpy as np

from gaintree.engine.arrays import AnyArray, Ints
from gaintree.engine.model import MISSING, Notation
from gaintree.tables.options import Reading
from gaintree.tables.table import Column, NominalColumn, NumericColumn, Table


def draw(
    rows: int, nominal: bool, seed: int = 0, features: int = 20, classes: int = 3, values: int = 4
) -> tuple[AnyArray, Ints]:
    """Six of the features decide the class; a tenth of the labels are then drawn at random."""
    dice = np.random.default_rng(seed)
    size = (rows, features)
    cells = dice.integers(0, values, size) if nominal else dice.normal(size=size).round(4)
    effects = dice.normal(size=(6, values))
    signal = (
        effects[np.arange(6), cells[:, :6].astype(int)].sum(axis=1)
        if nominal
        else cells[:, :6] @ effects[:, 0]
    )
    labels = np.searchsorted(np.quantile(signal, np.arange(1, classes) / classes), signal)
    return cells, np.where(dice.random(rows) < 0.1, dice.integers(0, classes, rows), labels)


def names(codes: Ints) -> tuple[str, ...]:
    return tuple(f"v{code}" for code in range(codes.max() + 1))


def as_table(cells: AnyArray, labels: AnyArray, gaps: float = 0) -> Table:
    dice = np.random.default_rng(1)
    columns: list[Column] = []
    for number, column in enumerate(cells.T):
        kept = column if column.dtype.kind == "f" else column.astype(np.int32, copy=False)
        if gaps:
            kept = np.where(
                dice.random(len(kept)) < gaps, np.nan if column.dtype.kind == "f" else MISSING, kept
            )
        if column.dtype.kind == "f":
            columns.append(NumericColumn(f"f{number}", np.ascontiguousarray(kept), Notation()))
        else:
            columns.append(NominalColumn(f"f{number}", np.ascontiguousarray(kept), names(column)))
    if labels.dtype.kind == "f":
        columns.append(NumericColumn("y", labels, Notation()))
    else:
        columns.append(NominalColumn("y", labels.astype(np.int32), names(labels)))
    return Table(len(labels), tuple(columns), Reading())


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
