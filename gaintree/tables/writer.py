"""Write a table as CSV, TSV or xlsx, with any extra columns, such as predictions, at its right."""

import codecs
import io
import re
from collections.abc import Callable, Iterator, Sequence
from functools import partial

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from gaintree.engine.arrays import Floats, Ints
from gaintree.errors import Refusal
from gaintree.i18n import _
from gaintree.tables.cells import cells, shown
from gaintree.tables.readers.dialect import quoted
from gaintree.tables.structure.header import name_columns
from gaintree.tables.table import Column, NominalColumn, NumericColumn, Table
from gaintree.tables.values.arrow_strings import Texts, map_strings
from gaintree.tables.values.dates import DAY
from gaintree.tables.values.spelling import FORMULA, escape_formulas

MISSING_MARK = "?"  # for a row of missing values only, which would be skipped if it were blank
ROWS_AT_ONCE = 4096
SHEET_ROWS = 1_048_576
SHEET_EPOCH = 25_569  # 1970-01-01
FIRST_SHEET_DAY = 61  # 1900-03-01, before which spreadsheets disagree
_SIGNED_NUMBER = re.compile(r"-[0-9]+(?:\.[0-9]+)?(?:e[+-]?[0-9]+)?%?")


def to_tsv(table: Table, extra: Sequence[Column] = ()) -> str:
    """Text for the paste box and for standard output."""
    return b"".join(_lines(table, extra, "\t", "\n", _keep_apostrophe)).decode()


def to_csv(table: Table, extra: Sequence[Column] = ()) -> bytes:
    """A download that Excel opens as UTF-8, and in which it runs nothing as a formula."""
    return b"".join([codecs.BOM_UTF8, *_lines(table, extra, ",", "\r\n", _escape_for_spreadsheets)])


def to_xlsx(table: Table, extra: Sequence[Column] = ()) -> bytes:
    """A workbook in which numbers are numbers, dates are dates, and all else is text."""
    import xlsxwriter

    columns, names = [*table.columns, *extra], header(table, extra)
    if table.rows >= SHEET_ROWS:
        raise Refusal(
            _("A sheet holds at most {limit:,} rows. Download CSV instead.").format(limit=SHEET_ROWS)
        )
    content = io.BytesIO()
    with xlsxwriter.Workbook(content, {"in_memory": True}) as book:
        sheet, top = book.add_worksheet(), int(bool(names))
        sheet.set_column(0, len(columns) - 1, 12)
        bold = book.add_format({"bold": True})
        for at, name in enumerate(names):
            sheet.write_string(0, at, _keep_apostrophe(name), bold)
        for row in _blank_rows(columns).tolist():
            sheet.write_string(row + top, 0, MISSING_MARK)
        for at, column in enumerate(columns):
            if isinstance(column, NumericColumn) and (form := _in_a_sheet(column)):
                numbers, code = form
                style = book.add_format({"num_format": code})
                sheet.set_column(at, at, max(12, len(code) + 1))
                for row, number in enumerate(numbers.tolist(), top):
                    if number == number:
                        sheet.write_number(row, at, number, style)
            else:
                for row, text in enumerate(cells(column, np.arange(table.rows))):
                    if text:
                        sheet.write_string(row + top, at, _keep_apostrophe(text))
    return content.getvalue()


def _blank_rows(columns: Sequence[Column]) -> Ints:
    missing = [
        each.codes < 0 if isinstance(each, NominalColumn) else np.isnan(each.numbers) for each in columns
    ]
    return np.flatnonzero(np.all(missing, axis=0))


def _in_a_sheet(column: NumericColumn) -> tuple[Floats, str] | None:
    """The numbers as a sheet counts them, and their format. None if only text would read back the same."""
    notation = column.notation
    if notation.prefix or notation.suffix:
        return None
    if notation.kind == "number":
        return column.numbers, f"0.{'0' * column.decimals}" if column.decimals else "General"
    timed = notation.kind == "datetime"
    days = column.numbers / (DAY if timed else 1) + SHEET_EPOCH
    if (days < FIRST_SHEET_DAY).any():
        return None
    return days, "yyyy-mm-dd hh:mm:ss" if timed else "yyyy-mm-dd"


def header(table: Table, extra: Sequence[Column]) -> list[str]:
    """The names to write, all different. Made-up names stay blank; without any name there is no header."""
    columns = [*table.columns, *extra]
    names, _renamed = name_columns([column.name for column in columns], None)
    if not any(column.named for column in columns):
        return []
    return [name if column.named else "" for (name, _named), column in zip(names, columns, strict=True)]


def _escape_for_spreadsheets(text: str) -> str:
    return text if _SIGNED_NUMBER.fullmatch(text) else escape_formulas(text)


def _keep_apostrophe(text: str) -> str:
    """The reader drops an apostrophe that guards a formula, so one that belongs to the text is doubled."""
    return escape_formulas(text, only_apostrophes=True) if "'" in text else text


def _lines(
    table: Table, extra: Sequence[Column], sign: str, end: str, protect: Callable[[str], str]
) -> Iterator[bytes]:
    signs = ",;" if sign == "," else sign  # Excel splits a CSV at either, by its locale
    special = re.compile(f"[\"{signs}\r\n]|'$")  # a closing apostrophe might be read as a quote

    def escape(text: str) -> str:
        text = protect(text)
        return quoted(text.encode()).decode() if special.search(text) else text

    def escaped(texts: Texts) -> Texts:
        return map_strings(texts, f"{FORMULA}|{special.pattern}", escape)

    def writer(column: Column) -> Callable[[slice], Texts]:
        if isinstance(column, NominalColumn):
            values = escaped(pa.array(["", *column.values], pa.string()))
            return lambda rows: values.take(column.codes[rows] + 1)
        if column.notation.prefix or column.notation.suffix:
            return lambda rows: escaped(shown(column, rows))
        return partial(shown, column)

    if names := header(table, extra):
        yield (sign.join(map(escape, names)) + end).encode()
    writers = [writer(column) for column in (*table.columns, *extra)]
    blank, missing = sign * (len(writers) - 1), sign.join([MISSING_MARK] * len(writers))
    for start in range(0, table.rows, ROWS_AT_ONCE):
        rows = slice(start, start + ROWS_AT_ONCE)
        lines = pc.binary_join_element_wise(*(write(rows) for write in writers), sign).to_pylist()
        yield (end.join([missing if line == blank else line for line in lines]) + end).encode()
