"""Ask about a line above or below the table that could be one of its rows, rather than skip it."""

import re

from gaintree.errors import Refusal
from gaintree.i18n import _
from gaintree.tables.grid import Record
from gaintree.tables.structure.header import is_figure, vote
from gaintree.tables.structure.titles import COMMENT
from gaintree.tables.values.spelling import key, marks_a_gap, tidy

_WORD = re.compile(r"[一-鿿]{1,2}|[^\s,;|，；、一-鿿]+")
COMPARED_COLUMNS = 40


def words(record: Record) -> list[str]:
    """The words of a line, whatever stands between them. Chinese has about two characters to a word."""
    return _WORD.findall(tidy(" ".join(record.cells)[:10_000]))


def has_values_of(record: Record, rows: list[Record]) -> bool:
    """Whether a cell comes again in its column, or the line is mostly made of the table's values."""
    cells = [tidy(cell) for cell in record.cells[:COMPARED_COLUMNS]]
    if vote(cells, [row.cells for row in rows]).again:
        return True
    own = words(record)
    if 2 * len(own) < max(row.filled for row in rows):
        return False
    known = [words(row)[:COMPARED_COLUMNS] for row in rows]
    figures = [any(map(is_figure, row)) for row in known]
    if all(figures) and not any(is_figure(word) or marks_a_gap(word) for word in own):
        return False
    values = set(map(key, set().union(*known)))
    return 2 * sum(key(word) in values or (any(figures) and is_figure(word)) for word in own) > len(own)


def check_above(above: list[Record], rows: list[Record], header: bool) -> None:
    """With no header in between, it is enough that a line has as many words or cells as a row."""
    full = max(row.filled for row in rows)
    for record in above:
        fits = not header and full in (record.filled, len(words(record)))
        if not COMMENT.match(record.cells[0]) and (fits or has_values_of(record, rows)):
            message = _(
                "Line {line} may be a row or a title: “{text}”. "
                "Write it like the other rows, or say how many lines stand above the table."
            )
            raise Refusal(message.format(line=record.line, text=record.text), "skip")


def may_be_a_last_row(record: Record) -> Refusal:
    message = _(
        "Line {line} may be a row or a footnote: “{text}”. "
        "Write it like the other rows, or say how many lines stand below the table."
    )
    return Refusal(message.format(line=record.line, text=record.text), "footer")
