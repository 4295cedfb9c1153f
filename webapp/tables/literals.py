"""Rows that program code spells out, cut into a grid. Several may share a line, and none is a title."""

from collections.abc import Callable, Iterator
from itertools import islice

from webapp.errors import Refusal
from webapp.i18n import _
from webapp.tables import notes
from webapp.tables.grid import Grid, Record, check_columns, collect, ragged, row_of
from webapp.tables.header import HeaderTest
from webapp.tables.layout import HEAD_ROWS, find_layout
from webapp.tables.options import Limits, Reading
from webapp.tables.spelling import excerpt


def cut_literal(
    rows: Callable[[], Iterator[Record]], reading: Reading, limits: Limits, is_header: HeaderTest | None
) -> Grid:
    skip, footer = reading.skip or 0, reading.footer or 0

    def records(start: int = 0) -> Iterator[Record]:
        return islice((record for record in rows() if record.line > skip and record.filled), start, None)

    head = []
    for record in islice(records(), HEAD_ROWS):
        check_columns(len(record.cells), limits)
        head.append(record)
    layout = find_layout(head, reading.model_copy(update={"skip": skip}), is_header, like_r=False)
    width = len(layout.titles)

    def cells(record: Record) -> list[str]:
        if len(record.cells) != width:
            raise ragged(record, width)
        return record.cells

    columns = collect(map(cells, records(layout.header_rows)), width, limits)
    if footer >= len(columns[0]):
        raise Refusal(_("Without the lines below it the table has no rows."), "footer")
    if footer:
        first, *rest = (row_of(columns, at).text for at in range(-footer, 0)[: notes.MOST_QUOTED + 1])
        layout.notes.append(notes.footer_skipped(footer, first, rest))
        columns = [column[:-footer] for column in columns]
    decided = layout.decided | {"footer": footer, "separator": "comma"}  # so the decimal mark is a point
    return Grid(
        layout.titles,
        columns,
        lambda: records(layout.header_rows),
        decided,
        layout.notes,
        declared=layout.declared,
    )


def not_a_row(line: int, text: bytes) -> Refusal:
    message = _("Line {line} cannot be read as part of the list of rows: “{text}”.")
    return Refusal(message.format(line=line, text=excerpt(text[:1000].decode(errors="ignore"))))
