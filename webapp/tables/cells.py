"""The cells of a column as text."""

import numpy as np

from webapp.engine.arrays import Ints
from webapp.tables.notation import show_number
from webapp.tables.table import Column, NominalColumn, NumericColumn


def cells(column: Column, rows: Ints) -> list[str]:
    """What these rows show, with "" for a gap."""
    if isinstance(column, NominalColumn):
        return [column.values[code] if code >= 0 else "" for code in column.codes[rows].tolist()]
    numbers, index = np.unique(column.numbers[rows], return_inverse=True)
    shown = np.array([_show(number, column) for number in numbers.tolist()], object)
    texts: list[str] = shown[index].tolist()
    return texts


def _show(number: float, column: NumericColumn) -> str:
    if number != number:
        return ""
    if column.decimals and float(fixed := f"{number:.{column.decimals}f}") == number:
        return f"{column.notation.prefix}{fixed}{column.notation.suffix}"
    return show_number(number, column.notation)
