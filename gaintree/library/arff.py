"""Write a table as ARFF, the one form of file that declares each column's kind and its order of values."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from gaintree.tables.cells import shown
from gaintree.tables.table import Column, NominalColumn, Table
from gaintree.tables.values.arrow_strings import Texts
from gaintree.tables.values.spelling import escape_formulas

ROWS_AT_ONCE = 65_536


def to_arff(table: Table) -> bytes:
    lines = ["@relation data", *(f"@attribute {_quoted(c.name)} {_kind(c)}" for c in table.columns), "@data"]
    values = [_values(column) for column in table.columns]
    for start in range(0, table.rows, ROWS_AT_ONCE):
        rows = slice(start, start + ROWS_AT_ONCE)
        cells = (_cells(column, own, rows) for column, own in zip(table.columns, values, strict=True))
        lines.append("\n".join(pc.binary_join_element_wise(*cells, ",").to_pylist()))
    return "\n".join([*lines, ""]).encode()


def _kind(column: Column) -> str:
    if isinstance(column, NominalColumn):
        return f"{{{','.join(_values(column).to_pylist()[1:])}}}"
    return "numeric" if column.notation.kind == "number" else "date"


def _values(column: Column) -> Texts:
    """As they are written, after the mark of a missing value."""
    values = column.values if isinstance(column, NominalColumn) else ()
    return pa.array(["?", *(_quoted(escape_formulas(value, only_apostrophes=True)) for value in values)])


def _cells(column: Column, values: Texts, rows: slice) -> Texts:
    if isinstance(column, NominalColumn):
        return values.take(column.codes[rows] + 1)
    texts = shown(column, rows)
    if column.notation.kind == "datetime":
        texts = pc.replace_substring(texts, " ", "T")
    return pc.if_else(np.isnan(column.numbers[rows]), "?", texts)


def _quoted(text: str) -> str:
    return "'" + text.replace("\\", "\\\\").replace("'", "\\'") + "'"
