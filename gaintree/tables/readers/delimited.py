"""Read CSV, TSV, aligned text and Markdown tables."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice

import pyarrow.compute as pc

from gaintree.errors import Refusal
from gaintree.i18n import _
from gaintree.tables import notes
from gaintree.tables.grid import (
    Grid,
    Record,
    check_columns,
    collect,
    only_footer,
    ragged,
    second_table,
    split_with_arrow,
)
from gaintree.tables.options import SEPARATOR_SIGNS, Limits, Reading, Separator
from gaintree.tables.readers.dialect import (
    SAMPLE_BYTES,
    SIGNS,
    choose_separator,
    double_single_quotes,
    has_single_quotes,
    quoted,
    to_regular_csv,
)
from gaintree.tables.structure.header import HeaderTest
from gaintree.tables.structure.layout import HEAD_ROWS, Layout, find_layout
from gaintree.tables.structure.lines import (
    last_rows,
    offset_after,
    offset_from_end,
    rows_from,
)
from gaintree.tables.structure.special_headers import commented_header
from gaintree.tables.structure.surrounding_text import MOST_FOOTER_LINES, ends_in_data, rows_below

SPARE_COLUMNS = 3  # empty in the first rows, and kept in case they are filled further down
_FENCE = re.compile(rb"^ *(?:```|~~~)[\w ]*$", re.M)
_RULE = re.compile(rb"^(?=[^\n]*\|)(?=[^\n]*-)(?=[^\n]*(?:--|:-|-:|\|-\|))[ \t|:+-]++$", re.M)
_BORDER = re.compile(rb"^ *+\+[-=+]++ *$", re.M)
_SEP_LINE = re.compile(rb'"?sep=([\t;,| ])"?[\t;,]*(?=\n)', re.I)
_NEXT_TABLE = re.compile(rb"\n\n[^\n]*+\n[ |:]*+---[ |:-]*+\n")
_BOLD = re.compile(rb"(?<![^|\n]) *+\*\*([^*|\n]++)\*\* *+(?![^|\n])")


def read_delimited(text: bytes, reading: Reading, limits: Limits, is_header: HeaderTest | None) -> Grid:
    text, told = _unwrap(text)
    quotes = reading.quotes is not False
    if quotes and (reading.separator or told) in (None, "comma") and has_single_quotes(text):
        text = double_single_quotes(text)
    separator = reading.separator or told or choose_separator(text[offset_after(text, reading.skip or 0) :])
    grid = split_csv(to_regular_csv(text, separator, quotes), separator, reading, limits, is_header)
    if reading.quotes is None and b'"' in text:
        lines = text.count(b"\n") + (not text.endswith(b"\n"))
        if lines > grid.rows + (grid.decided["header_rows"] or 0):
            _check_for_swallowed_rows(grid, SIGNS[separator])
    grid.decided |= {"separator": separator, "quotes": quotes}
    return grid


def split_csv(
    text: bytes, separator: Separator, reading: Reading, limits: Limits, is_header: HeaderTest | None
) -> Grid:
    """Split regular CSV into a grid, without the lines above and below the table."""
    sign, quotes = SIGNS[separator], reading.quotes is not False

    def records(first_line: int) -> Iterator[Record]:
        return rows_from(text, first_line, offset_after(text, first_line - 1), sign, quotes, limits)

    head = []
    for record in islice(records((reading.skip or 0) + 1), HEAD_ROWS):
        check_columns(len(record.cells) - 2, limits)  # a bar may stand at either end
        head.append(record)
    # Told just that there is no header, one would not expect a comment to become a row.
    names = (
        commented_header(head, is_header) if reading.header is not False or reading.skip is not None else None
    )
    commented = names and (names not in head or separator == "spaces")  # `#,age` is an ordinary header
    if names:
        head = [names if record.line == names.line else record for record in head]
        text = _with_line(text, names, sign, quotes)
    short = len(head) < HEAD_ROWS
    text, below = _without_footer(text, head, sign, reading, limits)
    if below:
        head = [record for record in head if record.line < below[0].line]
    # R quotes its row names unless it is told not to, and then puts no commas between cells.
    like_r = b'\n"' in text[:SAMPLE_BYTES] or (sign == "\t" and not is_header)
    layout = find_layout(head, reading, is_header, like_r, tabs=separator == "tab")
    if names and commented and layout.header_rows and layout.skip < names.line < layout.first_line:
        layout.notes.append(notes.names_commented(names.line))
    if below:
        first, *rest = (record.text for record in below[: notes.MOST_QUOTED + 2])
        layout.notes.append(notes.footer_skipped(len(below), first, rest))
    width = len(layout.titles)
    columns = None
    if not short:
        quote = '"' if quotes and b'"' in text else None
        columns = split_with_arrow(
            memoryview(text)[offset_after(text, layout.first_line - 1) :], width, sign, quote
        )
    if columns is None:
        width = min(width, layout.least + SPARE_COLUMNS)  # or each row would be padded to the widest
        layout = replace(layout, titles=layout.titles[:width])
        columns = collect((_fitted(record, layout) for record in records(layout.first_line)), width, limits)
    return layout.grid(columns, lambda: records(layout.first_line), footer=len(below))


def _with_line(text: bytes, record: Record, sign: str, quotes: bool) -> bytes:
    """The text with these cells in place of their line."""
    cells = [quoted(cell.encode()) if quotes else cell.encode() for cell in record.cells]
    start, end = offset_after(text, record.line - 1), offset_after(text, record.line)
    return b"".join([text[:start], sign.encode().join(cells), b"\n", memoryview(text)[end:]])


def _without_footer(
    text: bytes, head: list[Record], sign: str, reading: Reading, limits: Limits
) -> tuple[bytes, list[Record]]:
    """The text down to the table's last row, and the rows below that."""
    if not head or reading.footer == 0:
        return text, []
    if not reading.footer and ends_in_data(text, sign, max(len(record.cells) for record in head)):
        return text, []
    lines, quotes = text.count(b"\n"), reading.quotes is not False
    most = (reading.footer or MOST_FOOTER_LINES) + 2
    tail = head if len(head) < HEAD_ROWS else last_rows(text, lines, most, sign, quotes, limits)
    if not (count := reading.footer or rows_below(head, tail)):
        return text, []
    below = tail[-count:]
    if below[0].line <= head[0].line:
        raise only_footer()
    return text[: offset_from_end(text, lines + 2 - below[0].line)], below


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


def without_fence(text: bytes) -> bytes:
    """The text without the lines that enclose code in Markdown."""
    return _FENCE.sub(b"", text) if b"```" in text[:4096] or b"~~~" in text[:4096] else text


def _unwrap(text: bytes) -> tuple[bytes, Separator | None]:
    """The text without Markdown's rules or Excel's `sep=;`, and the separator if these tell it."""
    if told := _SEP_LINE.match(text):
        return text[told.end() :], SEPARATOR_SIGNS[told[1].decode()]
    if b"|" in text[:4096]:
        if _BORDER.search(text[:4096]):
            return _BORDER.sub(b"", text), "bar"
        if rule := _RULE.search(text[:4096]):
            above = text[: rule.start()]
            # Further down, -|-|- is a row of missing values.
            if b"---" in rule[0] or sum(b"|" in line for line in above.split(b"\n")) <= 1:
                return _markdown(above, text[rule.end() :]), "bar"
    return text, None


def _markdown(above: bytes, below: bytes) -> bytes:
    if second := _NEXT_TABLE.search(below):
        line = above.count(b"\n") + below.count(b"\n", 0, second.start()) + 3
        raise second_table(line)
    return above.replace(b"**", b"") + (_BOLD.sub(rb"\1", below) if b"*" in below else below)
