"""Expand a frequency table: repeat each row as often as its count says."""

import re
from dataclasses import replace

import numpy as np

from gaintree.engine.arrays import Floats, Ints
from gaintree.engine.recipe import Recipe
from gaintree.errors import Refusal
from gaintree.i18n import _
from gaintree.tables.datasets.conversion import as_numeric, in_order_of_appearance
from gaintree.tables.options import Limits
from gaintree.tables.table import Column, NominalColumn, NumericColumn, Table

COUNT = re.compile(r"counts?|计数|計數", re.IGNORECASE)
MOST_CELLS = 20_000_000  # once written out


def looks_counted(table: Table) -> bool:
    """Whether the last column is named like a count."""
    last = table.columns[-1]
    return len(table.columns) > 2 and isinstance(last, NumericColumn) and bool(COUNT.fullmatch(last.name))


def expand_counts(table: Table, recipe: Recipe, limits: Limits | None = None) -> tuple[Table, Ints]:
    """The expanded table without its columns of counts, and for each row its source row in `table`."""
    names = [recipe.weight] if recipe.weight else list(dict.fromkeys(recipe.class_counts))
    by_name = {column.name: column for column in table.columns}
    if not names or not by_name.keys() >= set(names):  # a test table may have its rows written out already
        return table, np.arange(table.rows)
    field = "weight" if recipe.weight else "class_counts"
    counts = np.column_stack([_counts(by_name.pop(name), field) for name in names])
    if not counts.any():
        raise Refusal(_("Every count is 0."), field)
    if limits and counts.sum() > (most := min(limits.max_rows, MOST_CELLS // len(table.columns))):
        message = _("The counts add up to {rows:,.0f} rows, and the limit is {limit:,}.")
        raise Refusal(message.format(rows=counts.sum(), limit=most), field)
    rows, labels = np.divmod(np.repeat(np.arange(counts.size), counts.ravel().astype(np.int64)), len(names))
    columns = [_take(column, rows) for column in by_name.values()]
    if not recipe.weight:
        name = recipe.target or next(
            n for n in ("class" + "_" * i for i in range(len(by_name) + 1)) if n not in by_name
        )
        columns.append(
            _take(NominalColumn(name, np.arange(len(names), dtype=np.int32), tuple(names)), labels)
        )
    return replace(table, rows=len(rows), columns=tuple(columns)), rows


def _counts(column: Column, field: str) -> Floats:
    numbers = as_numeric(column).numbers
    numbers = numbers if field == "weight" else np.nan_to_num(numbers)
    if (odd := ~(numbers >= 0) | (numbers % 1 != 0)).any():
        message = _("“{name}” must count rows with whole numbers, and row {row:,} does not.")
        raise Refusal(message.format(name=column.name, row=int(np.argmax(odd)) + 1), field)
    return numbers


def _take(column: Column, rows: Ints) -> Column:
    if isinstance(column, NumericColumn):
        return replace(column, numbers=column.numbers[rows])
    taken = replace(column, codes=column.codes[rows])
    return taken if column.declared else in_order_of_appearance(taken)
