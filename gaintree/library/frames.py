"""Take the columns out of a data frame, an Arrow table, an array, a dict or a list, as Arrow arrays.

pandas and polars are told by their methods, and never imported.
"""

from collections.abc import Iterable, Mapping, Sequence, Sized
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import numpy as np
import pyarrow as pa

from gaintree.errors import Refusal
from gaintree.i18n import _
from gaintree.notes import Note, note
from gaintree.tables.frames import Array
from gaintree.tables.values.spelling import tidy

NOT_ARROW = (pa.ArrowInvalid, pa.ArrowTypeError, pa.ArrowNotImplementedError, TypeError, OverflowError)
PLAIN_TYPES = {"b": bool, "i": np.int64, "u": np.uint64, "f": float}  # for sparse or byte-swapped columns
PRINTED_GAPS = frozenset({"None", "nan", "<NA>", "NaT"})


@dataclass(frozen=True, eq=False)
class Frame:
    """The columns are as the user gave them, so that only those which are needed get converted."""

    names: list[str] | None  # None for an array, whose columns go by position
    columns: list[Any]
    rows: int
    records: bool = False  # it was given as dicts, in which a key that is left out is a missing value


@note
def mixed_types_as_text(name: str) -> str:
    return _("“{name}” mixes types, so its cells are taken as text.").format(name=name)


def name_of(label: object) -> str:
    """A column's label as text. The levels of a pandas MultiIndex are joined."""
    return tidy(" ".join(map(str, label)) if isinstance(label, tuple) else str(label))


def array_names(count: int) -> list[str]:
    """As scikit-learn names the columns of an array."""
    return [f"x{position}" for position in range(count)]


def frame_of(data: Any) -> Frame:
    if isinstance(data, Frame):
        return data
    if hasattr(data, "iloc") and data.ndim == 2:  # its Arrow stream would hold the index too
        return _named(data.items(), len(data))
    if isinstance(data, Mapping):
        return _of_mapping(data)
    if isinstance(data, list | tuple):
        return _of_rows(data)
    if hasattr(data, "__arrow_c_stream__"):
        with suppress(*NOT_ARROW):  # a single column has a stream too
            table = pa.RecordBatchReader.from_stream(data).read_all()
            return _named(zip(table.column_names, table.columns, strict=True), table.num_rows)
    if hasattr(data, "__array__"):
        return _of_array(data if np.ma.isMaskedArray(data) else np.asarray(data))
    message = _("Give a path, a data frame, an array, a dict of columns or a list of rows. This is a {type}.")
    raise Refusal(message.format(type=type(data).__name__), "data")


def is_column(value: object) -> bool:
    is_sized = isinstance(value, Sized) and getattr(value, "ndim", 1) > 0
    return is_sized and not isinstance(value, str | bytes | Mapping)


def array_of(name: str, cells: Any) -> tuple[Array, list[Note]]:
    """None, NaN, NaT and pandas.NA are missing."""
    if getattr(cells, "ndim", 1) != 1:
        raise Refusal(_("“{name}” must be one column.").format(name=name))
    try:
        array = _converted(cells)
    except UnicodeError as error:
        raise Refusal(_("“{name}” holds text that is not valid Unicode.").format(name=name)) from error
    except NOT_ARROW:
        if getattr(getattr(cells, "dtype", None), "kind", "") == "c":
            raise Refusal(_("“{name}” holds complex numbers.").format(name=name), "ignore") from None
        if getattr(getattr(cells, "dtype", None), "kind", "O") in PLAIN_TYPES:
            return pa.array(np.asarray(cells).astype(PLAIN_TYPES[cells.dtype.kind]), from_pandas=True), []
        return pa.array(map(_as_text, cells), pa.string()), [mixed_types_as_text(name)]
    return array, []


def _converted(cells: Any) -> Array:
    if isinstance(cells, pa.Array | pa.ChunkedArray):
        array = cells
    elif hasattr(cells, "__arrow_c_stream__") and not hasattr(cells, "iloc"):
        array = pa.chunked_array(cells)
    elif isinstance(cells, np.ndarray) and cells.dtype.kind == "M":  # Arrow lacks units such as minutes
        array = pa.array(cells.astype("datetime64[s]"))
    else:
        array = pa.array(cells, from_pandas=True)
    if isinstance(array, pa.ChunkedArray):
        array = array.chunk(0) if array.num_chunks == 1 else array.unify_dictionaries().combine_chunks()
    is_categorical = pa.types.is_dictionary(array.type)
    if hasattr(cells, "iloc") and isinstance(
        array.type.value_type if is_categorical else array.type, pa.BaseExtensionType
    ):  # intervals and periods are categories, in their order
        categorical = cells.astype("category").cat
        return pa.array(categorical.rename_categories(str), from_pandas=True)
    return array


def _as_text(cell: object) -> str | None:
    text = str(cell).encode(errors="replace").decode()
    return None if text in PRINTED_GAPS and not isinstance(cell, str) else text


def _named(columns: Iterable[tuple[object, Any]], rows: int, records: bool = False) -> Frame:
    pairs = list(columns)
    return Frame(
        [name_of(label) for label, _cells in pairs], [cells for _label, cells in pairs], rows, records
    )


def _of_mapping(data: Mapping[object, Any]) -> Frame:
    """Columns by name, or one row."""
    if not any(map(is_column, data.values())):
        return _of_rows([data])
    lengths = {len(cells) if is_column(cells) else None for cells in data.values()}
    if len(lengths) > 1:
        raise Refusal(_("The columns must all have the same length."), "data")
    return _named(data.items(), lengths.pop() or 0)


def _of_rows(rows: Sequence[Any]) -> Frame:
    if all(isinstance(row, Mapping) for row in rows):
        keys = dict.fromkeys(key for row in rows for key in row)
        return _named(((key, [row.get(key) for row in rows]) for key in keys), len(rows), records=True)
    if not all(map(is_column, rows)):
        raise _not_a_table()
    if len(set(map(len, rows))) > 1:
        raise Refusal(_("The rows must all have the same length."), "data")
    columns = [list(cells) for cells in zip(*rows, strict=True)]
    if names := getattr(rows[0], "_fields", None):  # named tuples
        return _named(zip(names, columns, strict=True), len(rows))
    return Frame(None, columns, len(rows))


def _of_array(array: Any) -> Frame:
    if array.dtype.names and array.ndim == 1:
        return _named(((name, array[name]) for name in array.dtype.names), len(array))
    if array.ndim != 2:
        raise _not_a_table()
    return Frame(None, list(array.T), len(array))


def _not_a_table() -> Refusal:
    return Refusal(_("A table has rows and columns. Give a single row as [row], or as a dict."), "data")
