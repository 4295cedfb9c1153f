"""What the Python and MATLAB readers share. Several rows may be on one line, and none is a title."""

import re
from collections.abc import Callable, Iterator
from itertools import islice

from gaintree.errors import Refusal
from gaintree.i18n import _
from gaintree.tables import notes
from gaintree.tables.grid import Grid, Record, check_columns, collect, only_footer, ragged, row_of
from gaintree.tables.options import Limits, Reading
from gaintree.tables.structure.header import HeaderTest
from gaintree.tables.structure.layout import HEAD_ROWS, find_layout
from gaintree.tables.values.spelling import excerpt

# A line that goes on with cells after its brackets, as `[[New York]],3,x` does, is an ordinary row.
CELLS_AFTER = re.compile(rb"""[^\n#%]*\][ \t,;|]++[\w"-][^][()=\n]*+$""", re.M)


def grid_from_rows(
    rows: Callable[[], Iterator[Record]], reading: Reading, limits: Limits, is_header: HeaderTest | None
) -> Grid:
    skip = reading.skip or 0

    def records(start: int = 0) -> Iterator[Record]:
        return islice((record for record in rows() if record.line > skip and record.filled), start, None)

    head = []
    for record in islice(records(), HEAD_ROWS):
        check_columns(len(record.cells), limits)
        head.append(record)
    layout = find_layout(head, reading.model_copy(update={"skip": skip}), is_header)
    width = len(layout.titles)

    def cells(record: Record) -> list[str]:
        if len(record.cells) != width:
            raise ragged(record, width)
        return record.cells

    columns = collect(map(cells, records(layout.header_rows)), width, limits)
    # The separator tells that the decimal mark is a point.
    return layout.grid(columns, lambda: records(layout.header_rows), separator="comma")


def without_last_rows(grid: Grid, footer: int) -> Grid:
    if footer >= grid.rows:
        raise only_footer()
    if footer:
        first, *rest = (row_of(grid.columns, at).text for at in range(-footer, 0)[: notes.MOST_QUOTED + 1])
        grid.notes.append(notes.footer_skipped(footer, first, rest))
        grid.columns = [column[:-footer] for column in grid.columns]
    grid.decided["footer"] = footer
    return grid


def not_a_row(line: int, text: bytes) -> Refusal:
    message = _("Line {line} cannot be read as part of the list of rows: “{text}”.")
    return Refusal(message.format(line=line, text=excerpt(text[:1000].decode(errors="ignore"))))
