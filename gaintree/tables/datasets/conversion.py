"""Convert a column between numeric and nominal, and reorder its categories."""

from dataclasses import replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from gaintree.engine.model import MISSING, Notation
from gaintree.engine.notation import show_numbers
from gaintree.errors import Refusal
from gaintree.i18n import _
from gaintree.tables.notes import MOST_LISTED, listed
from gaintree.tables.options import Reading
from gaintree.tables.table import Column, NominalColumn, NumericColumn
from gaintree.tables.values.distinct import Distinct
from gaintree.tables.values.spelling import excerpt


def as_nominal(column: Column) -> NominalColumn:
    """Each different number becomes a category, in ascending order."""
    if isinstance(column, NominalColumn):
        return column
    encoded = pa.array(column.numbers + 0.0, from_pandas=True).dictionary_encode()
    numbers = np.asarray(encoded.dictionary)
    order = np.argsort(numbers)
    rank = np.full(len(numbers) + 1, MISSING, np.int32)  # the last is for missing values
    rank[order] = np.arange(len(numbers))
    values = tuple(show_numbers(numbers[order], column.notation))
    return NominalColumn(column.name, rank[np.asarray(encoded.indices.fill_null(-1))], values, column.named)


def as_numeric(column: Column) -> NumericColumn:
    """Read categories as numbers or dates, codes such as 007 included."""
    if isinstance(column, NumericColumn):
        return column
    values = Distinct(pa.array([*column.values, ""], pa.string()), column.codes)  # MISSING picks the last
    missing = values.missing_among_numbers(Reading())
    parsed = values.parse(missing) or values.parse(missing, Notation())
    assert parsed
    if (odd := np.isnan(parsed.numbers) & ~missing).any():
        shown = [excerpt(text, 30) for text in values.shown(odd, MOST_LISTED + 1)]
        message = _("“{column}” cannot be used as numbers, because it holds {cells}.")
        raise Refusal(message.format(column=column.name, cells=listed(shown)), "numeric")
    if parsed.ways and (parsed.notation.grouped or parsed.notation.kind != "number"):
        message = _(
            "“{column}” cannot be used as numbers, because cells such as {cells} can be read in two ways."
        )
        shown = values.shown(parsed.ambiguous, 1)
        raise Refusal(message.format(column=column.name, cells=listed(shown)), "numeric")
    return NumericColumn(column.name, parsed.numbers[column.codes], parsed.notation, column.named)


def in_order_of_appearance(column: NominalColumn) -> NominalColumn:
    """Number the values as the rows first have them, and drop those that no row has."""
    return reordered(column, [code for code in pc.unique(column.codes).to_pylist() if code != MISSING])


def reordered(column: NominalColumn, order: list[int]) -> NominalColumn:
    """With only these of its values, in this order."""
    if order == list(range(len(column.values))):
        return column
    code = np.full(len(column.values) + 1, MISSING, np.int32)
    code[order] = np.arange(len(order))
    return replace(column, codes=code.take(column.codes), values=tuple(column.values[old] for old in order))
