"""Find what stands below a table: a footnote, a source, some working."""

import re

from gaintree.tables.grid import LONGEST_LINE, Record
from gaintree.tables.structure.header import vote
from gaintree.tables.structure.lines import offset_from_end
from gaintree.tables.structure.stray_lines import has_values_of, may_be_a_last_row, words
from gaintree.tables.structure.titles import reach_of
from gaintree.tables.values.spelling import key, tidy

MOST_FOUND = 20  # lines
_LABELLED = re.compile(
    r"(?:(?:data )?sources?|notes?|(?:daten)?quellen?|anmerkung(?:en)?|hinweis|stand|источник|出典"
    r"|(?:数据|资料|資料)?[来來]源|[备備]?[注註]|[说說]明) ?[:：]",
    re.I,
)
_MARKED = re.compile(r"(?:[*†©※]+ ?|# |// |\(\d\) |\[\d\] )\w")
_SENTENCE_END = tuple(".!?:。！？：")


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
    for count in range(1, min(MOST_FOUND + 1, len(tail) - 1)):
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
            raise may_be_a_last_row(record)
    return found


def _could_be_row(record: Record, rows: list[Record], full: int) -> bool:
    """Whether a line has the table's values, or is not plainly a footnote and its words fit the columns."""
    if has_values_of(record, rows):
        return True
    text = _lead(record)
    if _LABELLED.match(text) or _MARKED.match(text) or text.endswith(_SENTENCE_END):
        return False
    if record.filled == 1 and len(own := words(record)) >= full:  # a name in front may have several words
        votes = vote(own[-full:], [[*filter(str.strip, row.cells)] for row in rows if row.filled == full])
        return not votes.text_over_numbers and votes.data >= max(votes.new, 1)
    last = max(reach_of(row.cells) for row in rows) - 1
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
    return len(above) > 2 and _gap(before, record) and not _gap(above[-2], above[-1])


def _gap(before: Record, record: Record) -> bool:
    return record.line > before.line + 1 + sum(cell.count("\n") for cell in before.cells)


def _is_working(block: list[Record], above: list[Record]) -> bool:
    """Whether rows start with words that the table's rows do not, as `Yes count` or `Entropy`."""
    known = {key(tidy(cell)) for record in above for cell in record.cells[:10]}
    leads = [_lead(record) for record in block if len(record.cells) > 1 or record is block[0]]
    return all(key(lead) not in known and any(map(str.isalpha, lead)) for lead in leads)
