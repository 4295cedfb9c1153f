"""Text with separators, cut into a grid."""

import csv
import io
from collections.abc import Iterator
from itertools import islice

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from webapp.errors import Refusal
from webapp.i18n import _
from webapp.tables.grid import (
    LONGEST_LINE,
    Grid,
    Record,
    Texts,
    cell_too_long,
    check_columns,
    collect,
    line_too_long,
    ragged,
)
from webapp.tables.layout import HeaderTest, Layout, find_layout
from webapp.tables.options import Limits, Reading, Separator
from webapp.tables.separators import SIGNS, choose_separator, regular, unwrap

HEAD_ROWS = 150  # the layout is judged on these


def read_delimited(text: bytes, reading: Reading, limits: Limits, is_header: HeaderTest | None) -> Grid:
    text, told = unwrap(text)
    separator = reading.separator or told or choose_separator(text[_offset(text, reading.skip or 0) :])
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
        return _records(text, first_line, sign, quotes, limits)

    head = []
    for record in islice(records((reading.skip or 0) + 1), HEAD_ROWS):
        check_columns(len(record.cells) - 2, limits)  # a bar may stand at either end
        head.append(record)
    layout = find_layout(head, reading, is_header)
    width = len(layout.titles)
    columns = None
    if len(head) == HEAD_ROWS:
        columns = cut_quickly(memoryview(text)[_offset(text, layout.first_line - 1) :], width, sign, quotes)
    if columns is None:
        columns = collect((_fitted(record, layout) for record in records(layout.first_line)), width, limits)
    decided = {
        "skip": layout.skip,
        "header": layout.header_rows > 0,
        "header_rows": layout.header_rows or None,
    }
    return Grid(layout.titles, columns, lambda: records(layout.first_line), decided, layout.notes)


def _offset(text: bytes, lines: int) -> int:
    """Where the text goes on after so many lines."""
    offset = 0
    for _line in range(lines):
        offset = text.find(b"\n", offset) + 1 or len(text)
    return offset


def _records(text: bytes, first_line: int, sign: str, quotes: bool, limits: Limits) -> Iterator[Record]:
    """The rows that are not blank."""
    stream = io.BytesIO(text)
    stream.seek(_offset(text, first_line - 1))
    line = first_line

    def lines() -> Iterator[str]:
        while raw := stream.readline(LONGEST_LINE):
            if len(raw) == LONGEST_LINE:
                check_columns(raw.count(sign.encode()), limits)
                raise line_too_long(line)
            yield raw.decode()

    reader = csv.reader(lines(), delimiter=sign, quoting=csv.QUOTE_MINIMAL if quotes else csv.QUOTE_NONE)
    try:
        for cells in reader:
            if not (record := Record(line, cells)).blank:
                yield record
            line = first_line + reader.line_num
    except csv.Error as error:
        raise cell_too_long(line, limits) from error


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
            if last and signs == [last - position, *[last] * (len(signs) - 2), position]:
                message = _(
                    "A quote on line {line} is closed only on a later line, which joins several rows "
                    "into one. Say whether quotes enclose cells."
                )
                line = grid.record(pc.index(column, cell).as_py()).line
                raise Refusal(message.format(line=line), "quotes")
