"""Text with separators, cut into a grid."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import islice

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from webapp.errors import Refusal
from webapp.i18n import _
from webapp.tables import notes
from webapp.tables.footer import MOST_FOUND, ends_in_data, rows_below
from webapp.tables.grid import (
    LONGEST_LINE,
    Grid,
    Record,
    Texts,
    check_columns,
    collect,
    ragged,
)
from webapp.tables.header import HeaderTest
from webapp.tables.layout import Layout, find_layout
from webapp.tables.lines import last_rows, offset_after, offset_from_end, rows_from
from webapp.tables.options import Limits, Reading, Separator
from webapp.tables.separators import SAMPLE_BYTES, SIGNS, choose_separator, regular
from webapp.tables.wrappings import unwrap

HEAD_ROWS = 150  # the layout is judged on these
SPARE_COLUMNS = 3  # empty in those rows, and kept in case they are filled further down


def read_delimited(text: bytes, reading: Reading, limits: Limits, is_header: HeaderTest | None) -> Grid:
    text, told = unwrap(text)
    separator = reading.separator or told or choose_separator(text[offset_after(text, reading.skip or 0) :])
    quotes = reading.quotes is not False
    grid = cut(regular(text, separator, quotes), separator, reading, limits, is_header)
    if reading.quotes is None and b'"' in text:
        _check_for_swallowed_rows(grid, SIGNS[separator])
    grid.decided |= {"separator": separator, "quotes": quotes}
    return grid


def cut(
    text: bytes, separator: Separator, reading: Reading, limits: Limits, is_header: HeaderTest | None
) -> Grid:
    """Cut regular CSV into columns, below whatever stands above the data."""
    sign, quotes = SIGNS[separator], reading.quotes is not False

    def records(first_line: int) -> Iterator[Record]:
        return rows_from(text, first_line, offset_after(text, first_line - 1), sign, quotes, limits)

    head = []
    for record in islice(records((reading.skip or 0) + 1), HEAD_ROWS):
        check_columns(len(record.cells) - 2, limits)  # a bar may stand at either end
        head.append(record)
    short = len(head) < HEAD_ROWS
    below: list[Record] = []
    widest = max((len(record.cells) for record in head), default=0)
    if head and reading.footer != 0 and (reading.footer or not ends_in_data(text, sign, widest)):
        lines = text.count(b"\n")
        most = (reading.footer or MOST_FOUND) + 2
        tail = head if short else last_rows(text, lines, most, sign, quotes, limits)
        if count := reading.footer or rows_below(head, tail):
            below = tail[-count:]
            if below[0].line <= head[0].line:
                raise Refusal(_("Without the lines below it the table has no rows."), "footer")
            text = text[: offset_from_end(text, lines + 2 - below[0].line)]
            head = [record for record in head if record.line < below[0].line]
    # R quotes its row names unless it is told not to, and then puts no commas between cells.
    like_r = b'\n"' in text[:SAMPLE_BYTES] or (sign == "\t" and not is_header)
    layout = find_layout(head, reading, is_header, like_r)
    if below:
        layout.notes.append(notes.footer_skipped(len(below), below[0].text))
    width = len(layout.titles)
    columns = None
    if not short:
        columns = cut_quickly(
            memoryview(text)[offset_after(text, layout.first_line - 1) :], width, sign, quotes
        )
    if columns is None:
        width = min(width, layout.least + SPARE_COLUMNS)  # or each row would be padded to the widest
        layout = replace(layout, titles=layout.titles[:width])
        columns = collect((_fitted(record, layout) for record in records(layout.first_line)), width, limits)
    decided = {
        "skip": layout.skip,
        "footer": len(below),
        "header": layout.header_rows > 0,
        "header_rows": layout.header_rows or None,
    }
    return Grid(layout.titles, columns, lambda: records(layout.first_line), decided, layout.notes)


def _fitted(record: Record, layout: Layout) -> list[str]:
    """A row may differ from the others by separators after its last cell, and in no other way."""
    cells, width = record.cells, len(layout.titles)
    if len(cells) == width:
        return cells
    if len(cells) > width and not "".join(cells[width:]).strip():
        return cells[:width]
    if layout.least <= len(cells) < width and cells[-1].strip():
        return cells + [""] * (width - len(cells))
    short = len(cells) < width and not cells[-1].strip()
    raise ragged(Record(record.line, cells[:-1]) if short else record, layout.least)


def cut_quickly(body: memoryview, width: int, sign: str, quotes: bool) -> list[Texts] | None:
    """Cut with Arrow, which needs every row to have the same length. None if they do not."""
    names = [str(position) for position in range(width)]
    try:
        table = pyarrow.csv.read_csv(
            pa.BufferReader(body),
            pyarrow.csv.ReadOptions(column_names=names, block_size=LONGEST_LINE),
            pyarrow.csv.ParseOptions(
                delimiter=sign,
                quote_char='"' if quotes else False,
                newlines_in_values=quotes and b'"' in body.obj,  # type: ignore[operator]
                invalid_row_handler=lambda row: "error" if row.text.replace(sign, "").strip() else "skip",
            ),
            pyarrow.csv.ConvertOptions(column_types=dict.fromkeys(names, pa.string()), check_utf8=False),
        )
    except pa.ArrowInvalid:
        return None
    blank = np.arange(table.num_rows)
    for position, column in enumerate(table.columns):
        cells = column.take(blank) if position else column
        blank = blank[pc.or_(pc.equal(cells, ""), pc.utf8_is_space(cells)).to_numpy()]
        if not len(blank):
            return list(table.columns)
    kept = np.ones(table.num_rows, bool)
    kept[blank] = False
    return list(table.filter(kept).columns)


def _check_for_swallowed_rows(grid: Grid, sign: str) -> None:
    """Two stray quotes in a column, such as ditto marks, make one cell of the rows between them."""
    last = len(grid.columns) - 1
    for position, column in enumerate(grid.columns):
        broken = pc.unique(column.filter(pc.match_substring(column, "\n")))
        for cell in broken.to_pylist():
            signs = [line.count(sign) for line in cell.split("\n")]
            if last and signs[0] - (last - position) in (0, 1) and signs[-1] == position:
                message = _(
                    "A quote on line {line} is closed only on a later line, which joins several rows "
                    "into one. Say whether quotes enclose cells."
                )
                line = grid.record(pc.index(column, cell).as_py()).line
                raise Refusal(message.format(line=line), "quotes")
