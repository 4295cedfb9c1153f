"""Find what stands above a table: a title, a comment, the details of an export."""

import re
from collections import Counter

from gaintree.tables.grid import Record, count_filled
from gaintree.tables.structure.header import Cells, HeaderTest, is_figure, vote

MOST_ABOVE = 50
VOTING_COLUMNS = 40
COMMENT = re.compile(r"\s*(?:#|%|//)(?!\d)")  # but #1 may name a row


def usual_width(records: list[Record]) -> int:
    widths = Counter(len(record.cells) for record in records)
    return max(widths, key=lambda width: (widths[width], width > 1))


def reach_of(cells: Cells) -> int:
    """How many cells a row has, up to the last that is filled."""
    count = len(cells)
    while count and not cells[count - 1].strip():
        count -= 1
    return count


def rows_above(head: list[Record], is_header: HeaderTest | None) -> int:
    """How many rows are a title, a comment or the details of an export."""
    rows = [record.cells for record in head]
    last = min(MOST_ABOVE, len(head) - 1)
    if is_header:
        named = next((at for at in range(last + 1) if is_header(rows[at])), 0)
        if named < last and is_header(rows[named + 1]) and count_filled(rows[named]) == 1:
            named += 1
        return named
    lower = head[len(head) // 2 :]
    width, full = usual_width(lower), max(record.filled for record in lower)
    above = 0
    for at in range(last):
        cells, filled = rows[at], count_filled(rows[at])
        apart = head[at + 1].line > head[at].line + 1
        comment = COMMENT.match(cells[0]) and (len(cells) != width or filled == 1)
        if comment or (filled == 1 and full > 1 and _is_title(cells, rows[at + 1 :], width, full)):
            # A comment may happen to have as many cells as a row, and goes with those after it.
            between = [row for row in rows[above:at] if not COMMENT.match(row[0])]
            above = at + 1 if apart or not between else above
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
    at = reach_of(cells) - 1
    if is_figure(cells[at]) or vote(cells, below).again:
        return False
    following = next((row for row in below if count_filled(row) > 1), below[0])
    if full == 2 and at == reach_of(following) - 1:
        return False  # the name of one column beside row names
    return vote(following[:VOTING_COLUMNS], below[below.index(following) + 1 :]).header or full > 2


def _is_clear_header(row: Cells, below: list[Cells], full: int, after_narrow: bool) -> bool:
    if not below or len(row) < full or count_filled(row) < max(full - 1, 2):
        return False
    votes = vote(row[:VOTING_COLUMNS], below)
    if votes.text_over_numbers:  # a name may also be a value, as Pass above pass and fail
        return not votes.number_over_numbers and votes.again <= after_narrow
    return not votes.data and after_narrow and 2 * votes.new > full
