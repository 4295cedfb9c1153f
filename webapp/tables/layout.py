"""Find where the table starts among the first rows of a file: below a title, below its header."""

import re
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass

from webapp.errors import Refusal
from webapp.i18n import _
from webapp.notes import Note
from webapp.tables import notes
from webapp.tables.grid import Record, no_rows, ragged
from webapp.tables.header import Cells, continues_header, is_figure, join_header, vote
from webapp.tables.options import Reading
from webapp.tables.spelling import key, tidy_cell

# Says whether a row names the columns, where their names are known beforehand.
HeaderTest = Callable[[Cells], bool]
MOST_ABOVE = 50
_PANDAS_BLANK = re.compile(r"Unnamed: \d+")


@dataclass(frozen=True)
class Layout:
    skip: int  # lines
    header_rows: int
    first_line: int  # of the data
    titles: Cells  # as many as most rows have cells
    least: int  # how many cells a row must have: the rest come from a separator after the last cell
    notes: list[Note]


def find_layout(head: list[Record], reading: Reading, is_header: HeaderTest | None) -> Layout:
    """`head` holds the first rows that are not blank, below the lines that `reading` skips."""
    if not head:
        raise no_rows()
    head = [_tidied(record) for record in head[: MOST_ABOVE + 5]] + head[MOST_ABOVE + 5 :]
    found: list[Note] = []
    above = 0 if reading.skip is not None else _rows_above(head, is_header)
    skip = head[above].line - 1 if above else reading.skip or 0
    if above:
        found.append(notes.lines_skipped(skip, head[0].text))
    head = head[above:]
    width = _usual_width(head[1:] or head)
    rows = [record.cells for record in head]
    if _has_row_names(rows, width) and reading.header is not False:
        rows[0] = ["", *rows[0]]
        found.append(notes.row_names())
    count = _header_rows(rows, reading, is_header)
    if count >= len(rows):
        raise Refusal(_("The file has a header, but no rows below it."), "header")
    if not count and reading.header is None and not reading.names and not is_header:
        found.append(notes.no_header())
    width = max([_usual_width(head[count:]), *(_reach(row) for row in rows[:count])])
    least = max(min(_reach(row), width) for row in rows)
    if count and max(map(len, rows[:count])) < least:
        named = max(map(len, rows[:count]))
        raise ragged(next(record for record in head[count:] if _reach(record.cells) > named), named)
    titles = [""] * width
    if count:
        titles, joined = join_header([(row + titles)[:least] for row in rows[:count]])
        titles = ["" if _PANDAS_BLANK.fullmatch(title) else title for title in titles] + [""] * (
            width - least
        )
        found += joined
    return Layout(skip, count, head[count].line, titles, least, found)


def _tidied(record: Record) -> Record:
    return Record(record.line, [tidy_cell(cell) for cell in record.cells])


def _usual_width(records: list[Record]) -> int:
    widths = Counter(len(record.cells) for record in records)
    return max(widths, key=lambda width: (widths[width], width > 1))


def _reach(cells: Cells) -> int:
    """How many cells a row has, up to the last that is filled."""
    return next((count for count in range(len(cells), 0, -1) if cells[count - 1].strip()), 0)


def _filled(cells: Cells) -> int:
    return sum(1 for cell in cells if cell.strip())


def _has_row_names(rows: list[Cells], width: int) -> bool:
    if len(rows[0]) != width - 1 or len(rows) < 3 or not any(_reach(row) == width for row in rows):
        return False
    names = [row[0] for row in rows[1:]]
    return len(set(names)) == len(names) and all(names) and not vote(["", *rows[0]], rows[1:]).data


def _header_rows(rows: list[Cells], reading: Reading, is_header: HeaderTest | None) -> int:
    header = reading.header
    if header is None and reading.header_rows:
        header = True
    if header is None and is_header:
        header = is_header(rows[0]) or (len(rows) > 2 and not all(rows[0]) and is_header(rows[1]))
    if header is None:
        votes = vote(rows[0], rows[1:])
        # Files that were joined end to end repeat their header.
        unrepeated = vote(rows[0], [row for row in rows if row != rows[0]]) if rows[0] in rows[1:] else votes
        header = votes.header or (unrepeated.text_over_numbers > 0 and not unrepeated.data)
        if reading.names and header:
            # Names are mostly given for a file without any, so here a header needs a sign in its favour.
            same = list(map(key, reading.names)) == list(map(key, rows[0]))
            header = same or votes.text_over_numbers + votes.new > votes.data
    if not header:
        return 0
    if reading.header_rows:
        return reading.header_rows
    reach = max(map(_reach, rows))
    margin = min(next((at for at, cell in enumerate(row) if cell), 0) for row in rows)
    inner = [row[margin:reach] for row in rows]
    return 2 if len(rows) > 2 and continues_header(inner[0], inner[1], inner[2:]) else 1


def _rows_above(head: list[Record], is_header: HeaderTest | None) -> int:
    """How many rows are a title, a comment or the details of an export."""
    rows = [record.cells for record in head]
    last = min(MOST_ABOVE, len(head) - 1)
    if is_header:
        named = next((at for at in range(last + 1) if is_header(rows[at])), 0)
        if named < last and is_header(rows[named + 1]) and _filled(rows[named]) == 1:
            named += 1
        return named
    lower = head[len(head) // 2 :]
    width, full = _usual_width(lower), max(_filled(record.cells) for record in lower)
    above = 0
    for at in range(last):
        cells, filled = rows[at], _filled(rows[at])
        apart = head[at + 1].line > head[at].line + 1
        if cells[0].startswith(("#", "%", "//")) and (len(cells) != width or filled == 1):
            above = at + 1
        elif filled == 1 and full > 1 and _is_title(cells, rows[at + 1 :], width, full):
            above = at + 1 if above == at or apart else above
        elif filled > 2 and len(cells) >= width - 1:
            break
        else:
            # Two cells, or fewer than the table has: an aside only if a clear header follows it.
            narrow = filled < full or len(cells) != width
            if not narrow and at >= 5:
                break
            if (apart or len(cells) < width) and _is_clear_header(rows[at + 1], rows[at + 2 :], full, narrow):
                return at + 1
    return above


def _is_title(cells: Cells, below: list[Cells], width: int, full: int) -> bool:
    if len(cells) == 1 < width:
        return True
    at = _reach(cells) - 1
    if is_figure(cells[at]) or vote(cells, below).again:
        return False
    following = next((row for row in below if _filled(row) > 1), below[0])
    if full == 2 and at == _reach(following) - 1:
        return False  # the name of one column beside row names
    return vote(following, below[below.index(following) + 1 :]).header or full > 2


def _is_clear_header(row: Cells, below: list[Cells], full: int, after_narrow: bool) -> bool:
    if not below or len(row) < full or _filled(row) < max(full - 1, 2):
        return False
    votes = vote(row, below)
    return not votes.data and (votes.text_over_numbers > 0 or (after_narrow and 2 * votes.new > full))
