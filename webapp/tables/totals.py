"""Leave out the rows of totals and averages at the end of a grid."""

import re
from typing import Literal

import numpy as np
import pyarrow.compute as pc

from webapp.engine.arrays import Floats
from webapp.errors import Refusal
from webapp.i18n import _
from webapp.tables import notes
from webapp.tables.distinct import Distinct
from webapp.tables.grid import Grid, row_of
from webapp.tables.numerals import is_number
from webapp.tables.options import Reading
from webapp.tables.plain import plain_numbers
from webapp.tables.spelling import key, marks_a_gap
from webapp.tables.strings import Texts

MOST_ROWS = 4
_END = r"(?: ?\(.*\))? ?:?"
_TOTAL = re.compile(
    r"(?:(?:grand )?totals?|sum|summe|gesamt(?:summe|ergebnis)?|ergebnis|insgesamt|итого|всего"
    rf"|[合总總小共] ?[计計]|总和|汇总){_END}"
)
_MEAN = re.compile(rf"(?:average|avg|mean|mittelwert|durchschnitt|среднее|平均[值数數]?|均值){_END}")


def drop_totals(grid: Grid, totals: bool | None) -> None:
    sure, maybe = (0, 0) if totals is False else _summaries(grid)
    if totals is None and maybe and not sure:
        message = _(
            "Line {line} may be a row or the totals, though it does not add up: “{text}”. "
            "Say whether the last row holds totals."
        )
        record = grid.record(grid.rows - maybe)
        raise Refusal(message.format(line=record.line, text=record.text), "totals")
    count = sure or maybe or int(bool(totals))
    if count == grid.rows:
        raise Refusal(_("Without its row of totals the table has no rows."), "totals")
    if count:
        first, *rest = (row_of(grid.columns, at).text for at in range(-count, 0))
        grid.notes.append(
            notes.summaries_skipped(count, first, rest) if rest else notes.totals_skipped(first)
        )
        grid.columns = [column[:-count] for column in grid.columns]
    grid.decided["totals"] = count > 0


def _summaries(grid: Grid) -> tuple[int, int]:
    """How many rows at the end are labelled as totals or averages: from the first that is, and may be."""
    found = {"yes": 0, "maybe": 0, "no": 0}
    for count in range(1, min(MOST_ROWS + 1, grid.rows - 1)):
        row = row_of(grid.columns, -count).cells
        words = [at for at, cell in enumerate(row) if not marks_a_gap(cell) and not is_number(cell)]
        label = key(row[words[0]]) if len(words) == 1 else ""
        if not (_TOTAL.fullmatch(label) or _MEAN.fullmatch(label)):
            return found["yes"] or int(count == 1 and _adds_up(grid, row)), found["maybe"]
        columns = [column[: grid.rows - count + 1] for column in grid.columns]
        found[_sums_up(columns, row, words[0], mean=bool(_MEAN.fullmatch(label)))] = count
    return found["yes"], found["maybe"]


def _sums_up(columns: list[Texts], last: list[str], label: int, mean: bool) -> Literal["yes", "maybe", "no"]:
    """No row above may have the label. A row with a target may be data (a total eclipse), so must add up."""
    if pc.index(columns[label], columns[label][-1]).as_py() < len(columns[label]) - 1:
        return "no"
    if not mean and marks_a_gap(last[-1]):
        return "yes"
    full = all(last[next(at for at, cell in enumerate(last) if cell) :])
    if any(last[:label]) and (mean or full):
        return "no"
    filled = [at for at, cell in enumerate(last) if at != label and not marks_a_gap(cell)]
    others = [_numbers(columns[at]) for at in filled]
    if mean:
        return "yes" if others and all(map(_is_mean, others)) else "no"
    # Below words, a number counts the rows.
    if any(np.isnan(each[:-1]).all() or np.isclose(np.nansum(each[:-1]), each[-1], 0.02) for each in others):
        return "yes"
    return "maybe" if not full or any(not (each[:-1] >= each[-1]).any() for each in others) else "no"


def _numbers(column: Texts) -> Floats:
    """NaN for a cell that is no number."""
    cells = Distinct.of(column)
    figures = cells.figures(cells.gaps_among_numbers(Reading()))
    return figures.numbers[cells.index] if figures else np.full(len(column), np.nan)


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
