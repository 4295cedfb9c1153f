"""Format the cells of a column as text."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from gaintree.engine.arrays import Floats, Ints
from gaintree.engine.notation import show_numbers
from gaintree.tables.table import Column, NominalColumn, NumericColumn
from gaintree.tables.values.arrow_strings import Texts


def cells(column: Column, rows: Ints) -> list[str]:
    """The text of these rows' cells, with "" for a missing value."""
    if isinstance(column, NominalColumn):
        return [column.values[code] if code >= 0 else "" for code in column.codes[rows].tolist()]
    texts: list[str] = shown(column, rows).to_pylist()
    return texts


def shown(column: NumericColumn, rows: Ints | slice) -> Texts:
    """The same for a numeric column, as an Arrow array, for many rows at once."""
    numbers, notation, decimals = column.numbers[rows] + 0.0, column.notation, column.decimals or 0
    if notation.kind != "number":
        return _one_by_one(numbers, column)
    texts = pa.array(numbers, mask=np.isnan(numbers)).cast(pa.string())
    if decimals:
        texts = _padded(texts, decimals)
    if notation.prefix or notation.suffix:
        texts = pc.binary_join_element_wise(notation.prefix, texts, notation.suffix, "")
    # Arrow writes the shortest decimal too, but turns to exponents sooner; and zeros pad only 15 digits.
    size = np.abs(numbers)
    if (far := (size > 0) & ((size < 1e-5) | (size >= min(1e9, 10.0 ** (15 - decimals))))).any():
        texts = pc.replace_with_mask(texts, far, _one_by_one(numbers[far], column))
    return texts.fill_null("")


def _one_by_one(numbers: Floats, column: NumericColumn) -> Texts:
    different, index = np.unique(numbers, return_inverse=True)
    known, notation = different[~np.isnan(different)], column.notation
    texts = show_numbers(known, notation)
    for at, number in enumerate(known.tolist() if column.decimals else ()):
        if float(fixed := f"{number:.{column.decimals}f}") == number:
            texts[at] = f"{notation.prefix}{fixed}{notation.suffix}"
    return pa.array([*texts, ""], pa.string()).take(index)  # NaN is sorted last


def _padded(texts: Texts, decimals: int) -> Texts:
    """With zeros up to so many decimals: 0.460."""
    paddings = pa.array([*("0" * count for count in range(decimals + 1)), "." + "0" * decimals], pa.string())
    known = texts.fill_null("")
    point, length = np.asarray(pc.find_substring(known, ".")), np.asarray(pc.binary_length(known))
    lacking = np.where(point < 0, decimals + 1, np.maximum(decimals - (length - point - 1), 0))
    return pc.binary_join_element_wise(texts, paddings.take(lacking), "")
