"""Trim a grid to the table proper: no row of totals, no columns with nothing in them."""

import re

import numpy as np
import pyarrow.compute as pc

from webapp.errors import Refusal
from webapp.i18n import _
from webapp.tables import notes
from webapp.tables.grid import Grid, Record, Texts, ragged
from webapp.tables.numerals import is_number, plain_numbers
from webapp.tables.spelling import key, marks_a_gap, tidy

_TOTAL = re.compile(
    r"(?:(?:grand )?totals?|sum|summe|gesamt(?:summe|ergebnis)?|insgesamt|итого|всего"
    r"|[合总總小共] ?[计計]|总和|汇总)"
    r"(?: ?\(.*\))? ?:?"
)


def drop_totals(grid: Grid, totals: bool | None) -> None:
    last = [tidy(column[-1].as_py()) for column in grid.columns]
    if totals is None:
        totals = grid.rows > 2 and (_says_total(grid, last) or _adds_up(grid, last))
    if totals:
        if grid.rows == 1:
            raise Refusal(_("Without its row of totals the table has no rows."), "totals")
        grid.columns = [column[:-1] for column in grid.columns]
        grid.notes.append(notes.totals_skipped(Record(0, last).text))
    grid.decided["totals"] = totals


def _says_total(grid: Grid, last: list[str]) -> bool:
    """Whether the only word in the row is a label such as Total, which no row above has there."""
    words = [at for at, cell in enumerate(last) if not marks_a_gap(cell) and not is_number(cell)]
    if len(words) != 1 or not _TOTAL.fullmatch(key(last[words[0]])):
        return False
    first = next(at for at, cell in enumerate(last) if cell)
    if all(last[first:]):
        # A full row may be data, as of a total eclipse: the word must lead, and a number top its column.
        others = map(plain_numbers, grid.columns[first + 1 :])
        tops = (each is None or not (each.numbers[:-1] >= each.numbers[-1]).any() for each in others)
        if words[0] != first or not any(tops):
            return False
    column = grid.columns[words[0]]
    return bool(pc.index(column, column[-1]).as_py() == grid.rows - 1)


def _adds_up(grid: Grid, last: list[str]) -> bool:
    """Whether the row has gaps, and otherwise just the sums of the columns, as AutoSum leaves it."""
    filled = [column for column, cell in zip(grid.columns, last, strict=True) if cell]
    if len(filled) == len(last) or not all(is_number(cell) for cell in last if cell):
        return False
    for column in filled:
        figures = plain_numbers(column)
        if figures is None:
            return False
        above, total = figures.numbers[:-1], figures.numbers[-1]
        if np.count_nonzero(np.abs(above) > 0) < 3 or not np.isclose(np.nansum(above), total, rtol=1e-9):
            return False
    return True


def is_empty(column: Texts) -> bool:
    return not column[0].as_py().strip() and not _filled(column).any()


def _filled(column: Texts) -> np.ndarray:
    return np.asarray(pc.binary_length(pc.utf8_trim_whitespace(column))) > 0


def drop_empty_columns(grid: Grid) -> None:
    """Drop the columns that have neither a name nor a cell."""
    kept = [at for at, column in enumerate(grid.columns) if grid.titles[at] or not is_empty(column)]
    if len(kept) > 1 and not grid.titles[kept[-1]] and all(grid.titles[at] for at in kept[1:-1] or kept[:1]):
        # A few cells to the right of the named columns would become the target.
        filled = _filled(grid.columns[kept[-1]])
        if 4 * filled.sum() <= grid.rows:
            record = grid.record(int(np.argmax(filled)))
            raise ragged(Record(record.line, record.cells[: kept[-1] + 1]), kept[-2] + 1)
    grid.declared = {new: grid.declared[at] for new, at in enumerate(kept) if at in grid.declared}
    grid.titles = [grid.titles[at] for at in kept]
    grid.columns = [grid.columns[at] for at in kept]
