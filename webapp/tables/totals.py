"""Leave out the rows of totals and averages at the end of a grid."""

import re

import numpy as np
import pyarrow.compute as pc

from webapp.engine.arrays import Floats
from webapp.errors import Refusal
from webapp.i18n import _
from webapp.tables import notes
from webapp.tables.grid import Grid, Record
from webapp.tables.numerals import is_number
from webapp.tables.plain import plain_numbers
from webapp.tables.spelling import key, marks_a_gap, tidy
from webapp.tables.strings import Texts

MOST_ROWS = 4
_END = r"(?: ?\(.*\))? ?:?"
_TOTAL = re.compile(
    r"(?:(?:grand )?totals?|sum|summe|gesamt(?:summe|ergebnis)?|ergebnis|insgesamt|итого|всего"
    rf"|[合总總小共] ?[计計]|总和|汇总){_END}"
)
_MEAN = re.compile(rf"(?:average|avg|mean|mittelwert|durchschnitt|среднее|平均[值数數]?|均值){_END}")


def drop_totals(grid: Grid, totals: bool | None) -> None:
    count = 0 if totals is False else max(_summaries(grid), bool(totals))
    if count == grid.rows:
        raise Refusal(_("Without its row of totals the table has no rows."), "totals")
    if count:
        text = Record(0, _row(grid.columns, -count)).text
        grid.notes.append(notes.totals_skipped(text) if count == 1 else notes.summaries_skipped(count, text))
        grid.columns = [column[:-count] for column in grid.columns]
    grid.decided["totals"] = count > 0


def _row(columns: list[Texts], at: int) -> list[str]:
    return [tidy(column[at].as_py()) for column in columns]


def _summaries(grid: Grid) -> int:
    """How many rows at the end are labelled as totals or averages, from the first whose cells agree."""
    found = 0
    for count in range(1, min(MOST_ROWS + 1, grid.rows - 1)):
        row = _row(grid.columns, -count)
        words = [at for at, cell in enumerate(row) if not marks_a_gap(cell) and not is_number(cell)]
        label = key(row[words[0]]) if len(words) == 1 else ""
        if not (_TOTAL.fullmatch(label) or _MEAN.fullmatch(label)):
            return found or int(count == 1 and _adds_up(grid, row))
        columns = [column[: grid.rows - count + 1] for column in grid.columns]
        if _sums_up(columns, row, words[0], mean=bool(_MEAN.fullmatch(label))):
            found = count
    return found


def _sums_up(columns: list[Texts], last: list[str], label: int, mean: bool) -> bool:
    """Whether no row above has the label. A full row may be data (a total eclipse), so it must add up."""
    first = next(at for at, cell in enumerate(last) if cell)
    if mean or all(last[first:]):
        filled = (
            column for column, cell in zip(columns[label + 1 :], last[label + 1 :], strict=True) if cell
        )
        others = [None if each is None else each.numbers for each in map(plain_numbers, filled)]
        if mean:
            fit = bool(others) and all(each is not None and _is_mean(each) for each in others)
        else:
            fit = any(each is None or not (each[:-1] >= each[-1]).any() for each in others)
        if label != first or not fit:
            return False
    return bool(pc.index(columns[label], columns[label][-1]).as_py() == len(columns[label]) - 1)


def _is_mean(numbers: Floats) -> bool:
    above = numbers[:-1][~np.isnan(numbers[:-1])]
    return len(above) > 1 and bool(np.isclose(above.mean(), numbers[-1], rtol=0.02))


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
