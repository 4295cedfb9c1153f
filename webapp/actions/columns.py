"""What there is to say about each column of a table."""

from dataclasses import dataclass

import numpy as np

from gaintree.engine.dataset import gaps
from gaintree.engine.notation import show_number
from gaintree.tables.table import Column, NumericColumn
from webapp.actions import tables
from webapp.actions.site import Site
from webapp.storage.tables import TableRecord

MOST_VALUES = 6


@dataclass(frozen=True)
class ColumnFacts:
    name: str
    kind: str
    missing: int
    values: list[tuple[str, int]]  # the commonest, with their counts; none for many different numbers
    more: int  # how many other values there are
    span: tuple[str, str] | None  # the least and the greatest number


def describe(site: Site, record: TableRecord) -> list[ColumnFacts]:
    return site.cache.get((record.id, "columns"), lambda: [*map(_facts, tables.load(site, record).columns)])


def _facts(column: Column) -> ColumnFacts:
    cells = column.numbers if isinstance(column, NumericColumn) else column.codes
    missing = int(np.count_nonzero(gap := gaps(cells)))
    known = cells[~gap] if missing else cells
    if not isinstance(column, NumericColumn):
        counts = np.bincount(known, minlength=len(column.values))
        shown = np.sort(
            np.argsort(-counts, kind="stable")[: MOST_VALUES if len(counts) <= 2 * MOST_VALUES else 2]
        )
        values = [(column.values[code], int(counts[code])) for code in shown]
        return ColumnFacts(column.name, "nominal", missing, values, len(counts) - len(shown), None)
    if len(np.unique(known[:1000])) <= MOST_VALUES:
        numbers, counts = np.unique(known, return_counts=True)
        if len(numbers) <= MOST_VALUES:
            values = [(show_number(n, column.notation), int(c)) for n, c in zip(numbers, counts, strict=True)]
            return ColumnFacts(column.name, "numeric", missing, values, 0, None)
    span = show_number(known.min(), column.notation), show_number(known.max(), column.notation)
    return ColumnFacts(column.name, "numeric", missing, [], 0, span)
