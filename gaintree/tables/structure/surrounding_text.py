"""Find titles above a table and footnotes below it. If such a line could be a row, ask the user."""

import re
from collections import Counter

from gaintree.errors import Refusal
from gaintree.i18n import _
from gaintree.tables.grid import LONGEST_LINE, Record, count_filled
from gaintree.tables.structure.header import Cells, HeaderTest, is_number_or_date, vote
from gaintree.tables.structure.lines import offset_from_end
from gaintree.tables.values.spelling import is_missing_mark, key, tidy

MOST_ABOVE = 50
VOTING_COLUMNS = 40
COMMENT = re.compile(r"\s*(?:#|%|//)(?!\d)")  # but #1 may name a row
MOST_FOOTER_LINES = 20
_LABELLED = re.compile(
    r"(?:(?:data )?sources?|notes?|(?:daten)?quellen?|anmerkung(?:en)?|hinweis|stand|источник|出典"
    r"|(?:数据|资料|資料)?[来來]源|[备備]?[注註]|[说說]明) ?[:：]",
    re.I,
)
_MARKED = re.compile(r"(?:[*†©※]+ ?|# |// |\(\d\) |\[\d\] )\w")
_SENTENCE_END = tuple(".!?:。！？：")
_WORD = re.compile(r"[一-鿿]{1,2}|[^\s,;|，；、一-鿿]+")
COMPARED_COLUMNS = 40


def usual_width(records: list[Record]) -> int:
    widths = Counter(len(record.cells) for record in records)
    return max(widths, key=lambda width: (widths[width], width > 1))


def filled_width(cells: Cells) -> int:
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
    at = filled_width(cells) - 1
    if is_number_or_date(cells[at]) or vote(cells, below).again:
        return False
    following = next((row for row in below if count_filled(row) > 1), below[0])
    if full == 2 and at == filled_width(following) - 1:
        return False  # the name of one column beside row names
    return vote(following[:VOTING_COLUMNS], below[below.index(following) + 1 :]).header or full > 2


def _is_clear_header(row: Cells, below: list[Cells], full: int, after_narrow: bool) -> bool:
    if not below or len(row) < full or count_filled(row) < max(full - 1, 2):
        return False
    votes = vote(row[:VOTING_COLUMNS], below)
    if votes.text_over_numbers:  # a name may also be a value, as Pass above pass and fail
        return not votes.number_over_numbers and votes.again <= after_narrow
    return not votes.data and after_narrow and 2 * votes.new > full


def check_above(above: list[Record], rows: list[Record], header: bool) -> None:
    """With no header in between, it is enough that a line has as many words or cells as a row."""
    full = max(row.filled for row in rows)
    for record in above:
        fits = not header and full in (record.filled, len(_words(record)))
        if not COMMENT.match(record.cells[0]) and (fits or _has_values_of(record, rows)):
            message = _(
                "Line {line} may be a row or a title: “{text}”. "
                "Write it like the other rows, or say how many lines stand above the table."
            )
            raise Refusal(message.format(line=record.line, text=record.text), "skip")


def ends_in_data(text: bytes, sign: str, width: int) -> bool:
    """Whether the last line is plainly a full row, which saves counting the lines of a large file."""
    start = offset_from_end(text, 1 + text.endswith(b"\n"))
    cells = text[start : start + LONGEST_LINE].decode(errors="replace").split(sign)
    return len(cells) == width and all(map(str.strip, cells)) and not _LABELLED.match(cells[0].strip(' "'))


def rows_below(head: list[Record], tail: list[Record]) -> int:
    """How many of the last rows of a file, `tail`, are no part of the table whose first rows are `head`."""
    data = [record for record in head if record.line < tail[-1].line]
    full = max((record.filled for record in data), default=0)
    found = 0
    for count in range(1, min(MOST_FOOTER_LINES + 1, len(tail) - 1)):
        block, before = tail[-count:], tail[-count - 1]
        above = [record for record in data if record.line < block[0].line]
        if full < 2 or len(above) < 2:
            break
        remark = _is_remark(block[0], above[1:], full)
        if remark and found == count - 1:
            found = count
        elif not remark and 2 * block[0].filled > full:
            break
        elif remark or (_is_apart(before, block[0], above) and _is_working(block, above)):
            found = count
    for record in tail[len(tail) - found :]:
        rows = [row for row in data if row.line < tail[-found].line][1:]
        if _could_be_row(record, rows, full):
            message = _(
                "Line {line} may be a row or a footnote: “{text}”. "
                "Write it like the other rows, or say how many lines stand below the table."
            )
            raise Refusal(message.format(line=record.line, text=record.text), "footer")
    return found


def _could_be_row(record: Record, rows: list[Record], full: int) -> bool:
    """Whether a line has the table's values, or is not plainly a footnote and its words fit the columns."""
    if _has_values_of(record, rows):
        return True
    text = _lead(record)
    if _LABELLED.match(text) or _MARKED.match(text) or text.endswith(_SENTENCE_END):
        return False
    if record.filled == 1 and len(own := _words(record)) >= full:  # a name in front may have several words
        votes = vote(own[-full:], [[*filter(str.strip, row.cells)] for row in rows if row.filled == full])
        return not votes.text_over_numbers and votes.data >= max(votes.new, 1)
    last = max(filled_width(row.cells) for row in rows) - 1
    target = [tidy(cell) for cell in record.cells[last : last + 1]]
    return vote(target, [row.cells[last:] for row in rows]).data > 0


def _lead(record: Record) -> str:
    return tidy(next(cell for cell in record.cells if cell.strip()))


def _is_remark(record: Record, above: list[Record], full: int) -> bool:
    """Whether a row starts as a footnote does, or is one sentence, and the table's own rows do not."""
    text, model = _lead(record), _lead(above[-1] if len(above) < 3 else above[len(above) // 2])
    if _LABELLED.match(text):
        return not _LABELLED.match(model) or above[-1].filled < full
    if _MARKED.match(text):
        return record.filled < full and (record.filled == 1 or not _MARKED.match(model))
    longest = max(len(_lead(row)) for row in above[:20] if row.filled > 1 or row is above[0])
    count = len(re.split(r"[\s,;|，；、]+", text)) + len(re.findall("[一-鿿]", text)) // 2
    return record.filled == 1 and count > 3 and len(text) > 2 * longest


def _is_apart(before: Record, record: Record, above: list[Record]) -> bool:
    """Whether a blank line comes between two rows, in a table that is not spaced out anyway."""
    return (
        len(above) > 2
        and _has_blank_line_between(before, record)
        and not _has_blank_line_between(above[-2], above[-1])
    )


def _has_blank_line_between(before: Record, record: Record) -> bool:
    return record.line > before.line + 1 + sum(cell.count("\n") for cell in before.cells)


def _is_working(block: list[Record], above: list[Record]) -> bool:
    """Whether rows start with words that the table's rows do not, as `Yes count` or `Entropy`."""
    known = {key(tidy(cell)) for record in above for cell in record.cells[:10]}
    leads = [_lead(record) for record in block if len(record.cells) > 1 or record is block[0]]
    return all(key(lead) not in known and any(map(str.isalpha, lead)) for lead in leads)


def _words(record: Record) -> list[str]:
    """The words of a line, whatever stands between them. Chinese has about two characters to a word."""
    return _WORD.findall(tidy(" ".join(record.cells)[:10_000]))


def _has_values_of(record: Record, rows: list[Record]) -> bool:
    """Whether a cell comes again in its column, or the line is mostly made of the table's values."""
    cells = [tidy(cell) for cell in record.cells[:COMPARED_COLUMNS]]
    if vote(cells, [row.cells for row in rows]).again:
        return True
    own = _words(record)
    if 2 * len(own) < max(row.filled for row in rows):
        return False
    known = [_words(row)[:COMPARED_COLUMNS] for row in rows]
    numeric = [any(map(is_number_or_date, row)) for row in known]
    if all(numeric) and not any(is_number_or_date(word) or is_missing_mark(word) for word in own):
        return False
    values = set(map(key, set().union(*known)))
    return 2 * sum(key(word) in values or (any(numeric) and is_number_or_date(word)) for word in own) > len(
        own
    )
