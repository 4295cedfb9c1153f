"""Find where the header and the data start among the first rows of a file."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass

from gaintree.errors import Refusal
from gaintree.i18n import _
from gaintree.notes import Note
from gaintree.tables import notes
from gaintree.tables.grid import Declared, Grid, Record, no_rows, ragged
from gaintree.tables.options import Reading
from gaintree.tables.structure.header import Cells, HeaderTest, continues_header, is_unlike, join_header, vote
from gaintree.tables.structure.special_headers import orange_header
from gaintree.tables.structure.surrounding_text import (
    MOST_ABOVE,
    check_above,
    filled_width,
    rows_above,
    usual_width,
)
from gaintree.tables.values.arrow_strings import Texts
from gaintree.tables.values.spelling import key, tidy_cell

HEAD_ROWS = 150  # the layout is judged on these
_PANDAS_BLANK = re.compile(r"Unnamed: \d+")


@dataclass(frozen=True)
class Layout:
    skip: int  # lines
    header_rows: int
    first_line: int  # of the data
    titles: Cells  # as many as most rows have cells
    least: int  # how many cells a row must have: the rest come from a separator after the last cell
    notes: list[Note]
    declared: dict[int, Declared]

    def grid(self, columns: list[Texts], records: Callable[[], Iterator[Record]], **decided: object) -> Grid:
        """The grid of the rows below this header. `decided` adds to what the layout itself decided."""
        own = {"skip": self.skip, "header": self.header_rows > 0, "header_rows": self.header_rows or None}
        return Grid(self.titles, columns, records, own | decided, self.notes, declared=self.declared)


def find_layout(
    head: list[Record],
    reading: Reading,
    is_header: HeaderTest | None,
    like_r: bool = False,
    tabs: bool = False,
) -> Layout:
    """`head` holds the first rows that are not blank, below the lines that `reading` skips."""
    if not head:
        raise no_rows()
    top = [Record(line, [*map(tidy_cell, cells)]) for line, cells in head[: MOST_ABOVE + 5]]
    head = top + head[len(top) :]
    found: list[Note] = []
    above = 0 if reading.skip is not None else rows_above(head, is_header)
    skip = head[above].line - 1 if above else reading.skip or 0
    skipped, head = head[:above], head[above:]
    if skipped:
        first, *rest = (record.text for record in skipped)
        found.append(notes.lines_skipped(skip, first, rest))
    width = usual_width(head[1:] or head)
    rows = [record.cells for record in head]
    if _has_row_names(rows, width, like_r) and reading.header is not False:
        rows[0] = ["", *rows[0]]
        found.append(notes.row_names())
    orange = orange_header(head, tabs) if reading.header is not False else None
    if orange and reading.header_rows not in (None, orange[0]):
        orange = None
    count, declared = orange or (_header_rows(rows, reading, is_header), {})
    if count >= len(rows):
        raise Refusal(_("The file has a header, but no rows below it."), "header")
    check_above(skipped, head[count:], header=count > 0)
    if not count and reading.header is None and not reading.names and not is_header:
        found.append(notes.no_header())
    width = max([usual_width(head[count:]), *(filled_width(row) for row in rows[:count])])
    least = max(min(filled_width(row), width) for row in rows)
    if count and max(map(len, rows[:count])) < least:
        named = max(map(len, rows[:count]))
        if vote(rows[count], rows[count + 1 :]).text_over_numbers:  # the names come below this line
            raise ragged(head[0], least)
        raise ragged(next(record for record in head[count:] if filled_width(record.cells) > named), named)
    titles = [""] * width
    if count:
        titles, joined = join_header([(row + titles)[:least] for row in rows[: 1 if orange else count]])
        titles = ["" if _PANDAS_BLANK.fullmatch(title) else title for title in titles] + [""] * (
            width - least
        )
        found += joined
    if orange:
        found.append(notes.kinds_declared([record.text for record in head[1:count]]))
    if count == 1 and reading.header_rows is None and not is_header and is_unlike(rows[1], rows[2:]):
        found.append(notes.first_row_unlike(head[1].line, head[1].text))
    return Layout(skip, count, head[count].line, titles, least, found, declared)


def _has_row_names(rows: list[Cells], width: int, like_r: bool) -> bool:
    if len(rows[0]) != width - 1 or len(rows) < 3 or not any(filled_width(row) == width for row in rows):
        return False
    names = [row[0] for row in rows[1:]]
    if not like_r and names[:2] != ["1", "2"]:
        return False
    return len(set(names)) == len(names) and all(names) and not vote(["", *rows[0]], rows[1:]).data


def _header_rows(rows: list[Cells], reading: Reading, is_header: HeaderTest | None) -> int:
    header = reading.header
    if header is None and reading.header_rows:
        header = True
    if header is None and is_header:
        header = is_header(rows[0]) or (len(rows) > 2 and not all(rows[0]) and is_header(rows[1]))
    if header is None:
        votes = vote(rows[0], rows[1:])
        header = votes.header or _comes_again_as_header(rows)
        if reading.names and header:
            # Names are mostly given for a file without any, so here a header needs a sign in its favour.
            same = list(map(key, reading.names)) == list(map(key, rows[0]))
            header = same or votes.text_over_numbers + votes.new > votes.data
    if not header:
        return 0
    if reading.header_rows:
        return reading.header_rows
    width = max(map(filled_width, rows))
    margin = min(next((at for at, cell in enumerate(row) if cell), 0) for row in rows)
    inner = [row[margin:width] for row in rows]
    return 2 if len(rows) > 2 and continues_header(inner[0], inner[1], inner[2:]) else 1


def _comes_again_as_header(rows: list[Cells]) -> bool:
    """Files that were joined end to end repeat their header."""
    others = [row for row in rows if row != rows[0]]
    if len(others) == len(rows) - 1:
        return False
    votes = vote(rows[0], others)
    rare = 3 * (len(rows) - len(others)) <= len(others)
    return not votes.data and (votes.text_over_numbers > 0 or (rare and votes.new > 2))
