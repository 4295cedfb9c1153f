"""Make an edited copy of a table. Its columns keep their types, so nothing is inferred again."""

import csv
import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial

import numpy as np
import pyarrow as pa

from gaintree.engine.model import MISSING, Feature
from gaintree.errors import Refusal
from gaintree.i18n import _
from gaintree.tables.cells import cells
from gaintree.tables.datasets.feature_encoding import encode
from gaintree.tables.grid import Grid, Record, cell_too_long, check_rows
from gaintree.tables.options import Limits, Reading
from gaintree.tables.structure.header import is_number_or_date, name_columns
from gaintree.tables.table import Column, NominalColumn, NumericColumn, Table
from gaintree.tables.values.columns import read_columns
from gaintree.tables.values.spelling import MISSING_MARKS, Lookup, excerpt, is_missing_mark, key, tidy

Row = list[str]
SEPARATORS = "\t;|,， "  # a pasted line is cut at the first of these that it has
_THOUSANDS_OR_FRACTION = re.compile(r"(?<![\d.,])[1-9]\d{0,2}\.\d{3}(?![\d.,])")
_QUOTED = re.compile('"[^"]*"')


def rows_to_edit(table: Table) -> list[Row]:
    """A missing value is `?`, unless that is one of its column's values."""

    def shown(column: Column) -> list[str]:
        mark = "" if isinstance(column, NominalColumn) and "?" in column.values else "?"
        return [cell or mark for cell in cells(column, np.arange(table.rows))]

    return [list(row) for row in zip(*map(shown, table.columns), strict=True)]


def pasted_rows(text: str, table: Table) -> list[Row]:
    """Every line is a row, or is refused. A first line of the table's names gives the order of the cells."""
    lines = enumerate(text.replace("\r\n", "\n").split("\n"), 1)
    rows = [_split_line(line, number, len(table.columns)) for number, line in lines if line.strip()]
    names = Lookup(column.name for column in table.columns)
    if not rows or not any(map(partial(_is_name, names), rows[0], table.columns)):
        return rows
    places = {names.find(cell): at for at, cell in enumerate(rows[0])}
    if None in places or len(places) < len(table.columns):
        message = _(
            "The first pasted line looks like a header, but its names are not this table's: “{text}”."
        )
        raise Refusal(message.format(text=Record(1, rows[0]).text), "pasted")
    return [[row[places[position]] for position in range(len(row))] for row in rows[1:]]


def _is_name(names: Lookup, cell: str, column: Column) -> bool:
    is_value = is_number_or_date(cell) or (
        isinstance(column, NominalColumn) and key(cell) in map(key, column.values)
    )
    return names.find(cell) is not None and not is_value


def _split_line(line: str, number: int, width: int) -> Row:
    sign = next((sign for sign in SEPARATORS if sign in _QUOTED.sub("", line)), " ")
    with suppress(csv.Error):  # a cell of over 131,072 characters, or a stray line end
        [row] = csv.reader([tidy(line) if sign == " " else line], delimiter=sign, skipinitialspace=True)
        if len(row) >= width and not "".join(row[width:]).strip():
            return [tidy(cell) for cell in row[:width]]
    message = _(
        "Line {line} of the pasted rows does not have {width} cells: “{text}”. "
        "Put commas or tabs between its cells, and ? for a missing value."
    )
    raise Refusal(message.format(line=number, width=width, text=excerpt(line)), "pasted")


def edited(table: Table, rows: Sequence[Row], limits: Limits) -> Table:
    """Blank rows are left out. A refusal names a row by its number among all of them."""
    records = [Record(number, [*map(tidy, row)]) for number, row in enumerate(rows, 1)]
    if not (records := [record for record in records if record.filled]):
        raise Refusal(_("The table has no rows. Add one."))
    check_rows(len(records), limits)
    for record in records:
        if max(map(len, record.cells)) > limits.max_cell_length:
            raise cell_too_long(record.line, limits)
    decided = Reading(header=table.decided.header, missing=table.decided.missing, merge=table.decided.merge)
    columns = tuple(_column(table, at, records, decided) for at in range(len(table.columns)))
    return Table(len(records), columns, decided, edited=True)


def renamed(table: Table, names: list[str]) -> Table:
    """A blank name leaves its column's as it is."""
    titles = [column.name if column.named else "" for column in table.columns]
    given, notes = name_columns(titles, names)
    columns = (
        replace(column, name=name if named else column.name, named=named)
        for column, (name, named) in zip(table.columns, given, strict=True)
    )
    return replace(table, columns=tuple(columns), notes=tuple(notes))


def _column(table: Table, at: int, records: list[Record], reading: Reading) -> Column:
    """Only a column in which every word has become a number, or every number a word, changes its kind."""
    column, texts = table.columns[at], [record.cells[at] for record in records]
    marks = {tidy(mark).lower() for mark in reading.missing or ()}
    numeric = {
        is_number_or_date(text)
        for text in set(texts)
        if not is_missing_mark(text) and text.lower() not in marks
    }
    if isinstance(column, NumericColumn):
        if numeric != {False} or not set(texts).isdisjoint(_numbers_shown(column)):
            return _numbers(column, texts, reading, records)
    elif numeric != {True} or column.declared or all(map(is_number_or_date, column.values)):
        return _categories(column, texts, reading, marks | _marks_taken_as_missing(table))
    grid = Grid([column.name], [pa.array(texts, pa.string())], lambda: iter(records), {})
    as_shown = reading.model_copy(update={"decimal": "point", "typos": "text"})
    return read_columns(grid, [(column.name, column.named)], as_shown, lambda _share: None)[0]


def _marks_taken_as_missing(table: Table) -> set[str]:
    return {
        mark.lower() for note in table.notes if note.code == "marks-missing" for mark in note.args["marks"]
    }


def _numbers_shown(column: NumericColumn) -> dict[str, float]:
    known = np.flatnonzero(~np.isnan(column.numbers))
    return dict(zip(cells(column, known), column.numbers[known].tolist(), strict=True))


def _numbers(column: NumericColumn, texts: list[str], reading: Reading, records: list[Record]) -> Column:
    """A cell that was left alone keeps its number. Others are read as the grid shows numbers."""

    def in_row(row: int) -> str:
        return _("in row {row}").format(row=records[row].line)

    before = _numbers_shown(column)
    for row, text in enumerate(texts if column.notation.decimal == "," and column.notation.grouped else ()):
        if text not in before and (found := _THOUSANDS_OR_FRACTION.search(text)):
            message = _("“{cell}” in “{column}”, {place}, can be read in two ways. Write {one} or {other}.")
            ways = {"one": found[0].replace(".", ""), "other": f"{found[0]}0"}
            raise Refusal(message.format(cell=text, column=column.name, place=in_row(row), **ways))
    feature = Feature(column.name, None, replace(column.notation, decimal=".", grouped=False))
    numbers = np.array([before.get(text, np.nan) for text in texts])
    for commas in (False, True):  # apart, or 36,5 in one cell would make thousands of 1.234 in another
        typed = [text if text not in before and ("," in text) == commas else "" for text in texts]
        numbers = np.fmax(numbers, encode(pa.array(typed), feature, reading, in_row))  # one of them is NaN
    return replace(column, numbers=numbers)


def _categories(column: NominalColumn, texts: list[str], reading: Reading, marks: set[str]) -> Column:
    """A value may be typed in any case, unless case tells the column's values apart."""
    exact = reading.merge == "none" or len(set(map(key, column.values))) < len(column.values)
    same = str if exact else key
    values, typed = set(column.values), set(texts)
    # Values that the file declared but no row has are kept, unless some value was edited away to hide it.
    hiding = not typed.issuperset(column.values[code] for code in column.codes if code != MISSING)
    kept = [value for value in column.values if value in typed or (column.declared and not hiding)]
    spellings = {same(value): value for value in kept}

    def meant(text: str) -> str | None:
        if text not in values and (text in MISSING_MARKS or text.lower() in marks):
            return None
        return spellings.setdefault(same(text), text)

    found = [meant(text) if text else None for text in texts]
    order = dict.fromkeys([*(kept if column.declared else ()), *filter(None, found)])
    code = {value: position for position, value in enumerate(order)}
    codes = np.array([MISSING if value is None else code[value] for value in found], np.int32)
    return replace(column, codes=codes, values=tuple(order))
