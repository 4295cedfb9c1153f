"""A program that writes one sheet of a workbook as CSV: `python sheet_export.py`.

It has a process to itself because calamine lays out a whole sheet in memory, and aborts if it cannot: one
stray cell far out in a 5 kB workbook can ask for 3 GB. It imports nothing of gaintree, to start quickly.

It reads a line of JSON (`sheet`, `rows`, `columns`, `bytes`) and the workbook. It writes CSV, a line for
each row of the sheet, and then a line of JSON (`sheets`, `sheet`, `fault`; `fractions`, the columns that
store a number with a decimal point; `duration`, the row and the text of the first).
"""

import csv
import io
import json
import sys
from collections.abc import Iterator, Sequence
from contextlib import suppress
from datetime import datetime, timedelta
from itertools import repeat
from typing import Any

from python_calamine import (
    CalamineSheet,
    CalamineWorkbook,
    CellError,
    MergedCellsNotLoaded,
    MergedCellsNotSupported,
    PasswordError,
    SheetTypeEnum,
    SheetVisibleEnum,
)

SPARE_BYTES = 500_000_000
COVER_ROWS = 5
SUMMARIES = (
    "Export Summary",
    "Exportzusammenfassung",
    "导出摘要",
)  # the first sheet of an export from Numbers


def as_text(cell: object) -> str:
    if isinstance(cell, str):
        return cell if cell.isprintable() else " ".join(cell.splitlines())
    if isinstance(cell, float):
        # A sheet shows 0.1 + 0.2 as 0.3, and so does the CSV that it saves.
        short = f"{cell:.15g}"
        return short if len(short) < 13 else repr(cell).removesuffix(".0")
    if isinstance(cell, bool):
        return str(cell).upper()
    if isinstance(cell, datetime):
        return cell.isoformat(" ")
    return cell.value if isinstance(cell, CellError) else str(cell)


def load(book: CalamineWorkbook, name: str) -> CalamineSheet:
    try:
        return book.get_sheet_by_name(name, load_merged_cells=True)
    except MergedCellsNotSupported:
        return book.get_sheet_by_name(name, load_merged_cells=False)


def choose(book: CalamineWorkbook, sheets: list[str], wanted: str | None) -> CalamineSheet | None:
    """The sheet of that name or number, or else the first visible one that holds a table and is no cover."""
    if wanted is not None:
        by_name = {str(number): name for number, name in enumerate(sheets, 1)}
        by_name |= {name.casefold(): name for name in sheets}
        name = by_name.get(wanted.casefold())
        return None if name is None else load(book, name)
    visible = [each.name for each in book.sheets_metadata if each.visible == SheetVisibleEnum.Visible]
    names = [name for name in sheets if name in visible and name not in SUMMARIES] or sheets
    tables = (sheet for sheet in map(load, repeat(book), names) if min(sheet.height, sheet.width) > 1)
    filled = (sheet for sheet in map(load, repeat(book), names) if sheet.height)
    first = next(tables, None)
    if first and first.height <= COVER_ROWS and first.width == 2:
        return next((sheet for sheet in tables if sheet.height > COVER_ROWS), first)
    return first or next(filled, None) or load(book, names[0])


def rows(sheet: CalamineSheet) -> Iterator[list[object]]:
    """Every row from the first. Below the header, a cell merged downwards counts for each of its rows."""
    if sheet.start is None:
        return
    merged = []
    with suppress(MergedCellsNotLoaded, MergedCellsNotSupported):  # an OpenDocument sheet does not tell
        merged = sheet.merged_cell_ranges
    sideways = {top for (top, left), (_bottom, right) in merged if right > left}
    starts: dict[int, list[tuple[int, int]]] = {}
    for (top, left), (bottom, _right) in merged:
        starts.setdefault(top, []).append((left - sheet.start[1], bottom))
    running: dict[int, tuple[object, int]] = {}
    given: Iterator[Sequence[object]] = sheet.iter_rows(preserve_errors=True)
    in_header = True
    for number, row in enumerate(given):
        cells = list(row)
        in_header = in_header and (number in sideways or len(cells) - cells.count("") < 2)
        if not (in_header and number in sideways):
            running |= {at: (cells[at], end) for at, end in starts.get(number, ()) if 0 <= at < len(cells)}
        for at, (cell, bottom) in running.items():
            if number <= bottom:
                cells[at] = cell
        yield cells


def export(content: bytes, request: dict[str, Any], out: io.TextIOWrapper) -> dict[str, Any]:
    try:
        book = CalamineWorkbook.from_filelike(io.BytesIO(content))
    except PasswordError:
        return {"fault": "password"}
    sheets = [each.name for each in book.sheets_metadata if each.typ == SheetTypeEnum.WorkSheet]
    sheet = choose(book, sheets, request["sheet"])
    if sheet is None:
        return {"sheets": sheets, "fault": "sheet"}
    if sheet.total_height > request["rows"] or sheet.width > request["columns"]:
        return {"fault": "size", "rows": sheet.total_height, "columns": sheet.width}
    writer, size = csv.writer(out, lineterminator="\n"), 0
    fractions: set[int] = set()
    duration = None
    for number, row in enumerate(rows(sheet), 1):
        if not duration and timedelta in map(type, row):
            duration = number, next(as_text(cell) for cell in row if isinstance(cell, timedelta))
        size += writer.writerow(map(as_text, row))
        fractions.update(at for at, cell in enumerate(row) if isinstance(cell, float) and cell % 1)
        if size > request["bytes"]:
            return {"fault": "bytes"}
    return {"sheets": sheets, "sheet": sheet.name, "fractions": sorted(fractions), "duration": duration}


def main() -> None:
    request = json.loads(sys.stdin.buffer.readline())
    if sys.platform == "linux":
        import resource

        most = SPARE_BYTES + 2 * request["bytes"]
        with suppress(ValueError):  # a lower limit is in force
            resource.setrlimit(resource.RLIMIT_AS, (most, most))
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    with io.TextIOWrapper(sys.stdout.buffer, "utf-8", "replace", newline="") as out:
        result = export(sys.stdin.buffer.read(), request, out)
        out.write(f"\n{json.dumps(result)}")


if __name__ == "__main__":
    main()
