"""The cells of a column as text."""

import numpy as np

from webapp.engine.arrays import Ints
from webapp.engine.notation import show_numbers
from webapp.tables.table import Column, NominalColumn


def cells(column: Column, rows: Ints) -> list[str]:
    """What these rows show, with "" for a gap."""
    if isinstance(column, NominalColumn):
        return [column.values[code] if code >= 0 else "" for code in column.codes[rows].tolist()]
    numbers, index = np.unique(column.numbers[rows], return_inverse=True)
    known, notation = numbers[~np.isnan(numbers)], column.notation
    shown = show_numbers(known, notation)
    if column.decimals:
        for at, number in enumerate(known.tolist()):
            if float(fixed := f"{number:.{column.decimals}f}") == number:
                shown[at] = f"{notation.prefix}{fixed}{notation.suffix}"
    texts: list[str] = np.array([*shown, ""], object)[index].tolist()  # NaN is sorted last
    return texts
