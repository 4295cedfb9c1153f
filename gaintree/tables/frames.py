"""Columns from Arrow arrays, as a data frame has them. Their types are believed, and no cell is parsed."""

from dataclasses import replace
from datetime import date
from typing import Any, TypeAlias

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from pyarrow import types

from gaintree.engine.arrays import Floats
from gaintree.engine.model import MISSING, Feature, Notation
from gaintree.engine.notation import EPOCH
from gaintree.errors import Refusal
from gaintree.i18n import N_, _
from gaintree.notes import Note, note
from gaintree.tables.datasets.aligned import encode_column
from gaintree.tables.datasets.conversion import as_nominal
from gaintree.tables.notes import MOST_LISTED, values_merged
from gaintree.tables.table import Column, NominalColumn, NumericColumn
from gaintree.tables.values.dates import DAY
from gaintree.tables.values.spelling import excerpt, tidy

Array: TypeAlias = Any  # an Arrow array in one chunk; Arrow ships no types
BLANK = "''"  # an empty text is a value, and is shown as the ARFF reader shows it
LARGEST_EXACT = 2**53
FIRST_DAY, LAST_DAY = ((day - EPOCH.date()).days for day in (date(2, 1, 1), date(9998, 12, 31)))
TICKS_A_SECOND = {"s": 1, "ms": 10**3, "us": 10**6, "ns": 10**9}


@note
def integers_rounded(name: str) -> str:
    return _("“{name}” has integers of over 15 digits, whose last digits are lost.").format(name=name)


def column_of(name: str, array: Array) -> tuple[Column, list[Note]]:
    """Integers alone are left undeclared, so that a few small ones can stand for categories, as in a file."""
    kind = array.type
    if types.is_dictionary(kind):
        return _categories(name, array)
    if types.is_boolean(kind) or _is_text(kind):
        return _categories(name, array.dictionary_encode())
    if types.is_date(kind) or types.is_timestamp(kind):
        return _dates(name, array), []
    if types.is_duration(kind) or types.is_time(kind):
        seconds = _floats(_ticks(array)) / TICKS_A_SECOND[kind.unit]
        return NumericColumn(name, seconds, Notation(), declared=True), []
    if not (
        types.is_integer(kind) or types.is_floating(kind) or types.is_decimal(kind) or types.is_null(kind)
    ):
        message = _(
            "“{name}” has the type {type}. A tree needs numbers, text, categories, booleans or dates."
        )
        raise Refusal(message.format(name=name, type=excerpt(str(kind))), "ignore")
    numbers, whole = _floats(array), types.is_integer(kind)
    if (infinite := np.isinf(numbers)).any():
        message = _("“{name}” is infinite in row {row:,}. Put a number or a missing value there.")
        raise Refusal(message.format(name=name, row=int(np.argmax(infinite)) + 1), "ignore")
    rounded = whole and (np.abs(numbers) > LARGEST_EXACT).any()
    notes = [integers_rounded(name)] if rounded else []
    return NumericColumn(name, numbers, Notation(), declared=not whole), notes


def cells_for(feature: Feature, array: Array) -> Floats:
    """The cells of a tree's feature, as `predict.classify` takes them."""
    if types.is_boolean(array.type) and (feature.numeric or feature.notation):
        array = array.cast(pa.int8())
    column, wanted = column_of(feature.name, array)[0], feature.notation or Notation()
    if isinstance(column, NominalColumn) and BLANK not in (feature.values or ()):  # as an empty cell
        column = replace(column, values=tuple("" if value == BLANK else value for value in column.values))
    if feature.numeric and isinstance(column, NumericColumn):
        match column.notation.kind, wanted.kind:
            case "date", "datetime":
                return column.numbers * DAY
            case "datetime", "date":
                return column.numbers // DAY
    return encode_column(column, replace(feature, notation=wanted), N_("in row {row}"))


def _is_text(kind: pa.DataType) -> bool:
    return bool(types.is_string(kind) or types.is_large_string(kind) or types.is_string_view(kind))


def _floats(array: Array) -> Floats:
    """A copy, which changes to the frame do not reach. A narrow float counts as its shortest decimal."""
    if types.is_float16(array.type):
        return np.asarray(array.to_numpy(zero_copy_only=False).astype(str), float)
    if types.is_float32(array.type) or types.is_decimal(array.type):
        array = array.cast(pa.string())
    return np.array(array.cast(pa.float64(), safe=False).to_numpy(zero_copy_only=False))


def _ticks(array: Array) -> Array:
    return array.view(pa.int32() if array.type.bit_width == 32 else pa.int64())


def _dates(name: str, array: Array) -> NumericColumn:
    """In whole seconds of UTC or, if all are at midnight, in days."""
    moments = array.cast(pa.timestamp("s"), safe=False) if types.is_date(array.type) else array
    seconds = (np.asarray(_ticks(moments).fill_null(0)) // TICKS_A_SECOND[moments.type.unit]).astype(float)
    if ((seconds < FIRST_DAY * DAY) | (seconds > LAST_DAY * DAY)).any():
        raise Refusal(_("“{name}” has dates outside the years 2 to 9998.").format(name=name), "ignore")
    timed = (seconds % DAY).any()
    seconds[np.asarray(array.is_null())] = np.nan
    if timed:
        return NumericColumn(name, seconds, Notation("datetime"), declared=True)
    return NumericColumn(name, seconds / DAY, Notation("date"), declared=True)


def _categories(name: str, array: Array) -> tuple[NominalColumn, list[Note]]:
    """In the dictionary's order. Texts that would look alike, such as "a" and "a ", become one value."""
    texts, spellings = _texts(name, array.dictionary), dict[str, list[str]]()
    shown = [None if text is None else tidy(text) or BLANK for text in texts]
    for text, value in zip(texts, shown, strict=True):
        if text is not None and value is not None:
            spellings.setdefault(value, []).append(text)
    code: dict[str | None, int] = {value: position for position, value in enumerate(spellings)}
    codes = np.array([*(code.get(value, MISSING) for value in shown), MISSING], np.int32)
    index = np.asarray(pc.fill_null(array.indices.cast(pa.int32()), len(texts)))
    column = NominalColumn(name, codes[index], tuple(spellings), declared=True)
    if not (merged := [value for value, group in spellings.items() if len(set(group)) > 1]):
        return column, []
    others = [repr(text[:60]) for text in spellings[merged[0]] if text != merged[0]][: MOST_LISTED + 1]
    return column, [values_merged(name, excerpt(merged[0]), others, len(merged) - 1)]


def _texts(name: str, values: Array) -> list[str | None]:
    if types.is_boolean(values.type) or _is_text(values.type):
        return [None if value is None else str(value) for value in values.to_pylist()]
    named = as_nominal(column_of(name, values)[0])
    return [None if code == MISSING else named.values[code] for code in named.codes.tolist()]


def array_from(column: Column) -> Array:
    """The way back: an array that `column_of` takes for the same column."""
    if isinstance(column, NominalColumn):
        codes = pa.array(column.codes, mask=column.codes == MISSING)
        return pa.DictionaryArray.from_arrays(codes, pa.array(column.values, pa.string()))
    numbers, known = pa.array(column.numbers, from_pandas=True), column.numbers[~np.isnan(column.numbers)]
    if column.notation.kind == "date":
        return numbers.cast(pa.int32()).cast(pa.date32())
    if column.notation.kind == "datetime":
        return pc.floor(numbers).cast(pa.int64()).cast(pa.timestamp("s"))
    whole = not (column.declared or (known % 1).any() or (np.abs(known) > LARGEST_EXACT).any())
    return numbers.cast(pa.int64()) if whole else numbers
