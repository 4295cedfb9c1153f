"""Drop the rows of totals and averages at the end of a grid."""

import re
from typing import Literal

import numpy as np
import pyarrow.compute as pc

from gaintree.engine.arrays import Floats
from gaintree.errors import Refusal
from gaintree.i18n import _
from gaintree.tables import notes
from gaintree.tables.grid import Grid, row_of
from gaintree.tables.options import Reading
from gaintree.tables.values.arrow_strings import Texts
from gaintree.tables.values.distinct import Distinct
from gaintree.tables.values.numbers import is_number
from gaintree.tables.values.plain_numbers import plain_numbers
from gaintree.tables.values.spelling import is_missing_mark, key

Verdict = Literal["yes", "maybe", "no"]
MOST_ROWS = 4
_END = r"(?: ?\(.*\))? ?:?"
_TOTAL = re.compile(
    r"(?:(?:grand )?totals?|sum|summe|gesamt(?:summe|ergebnis)?|ergebnis|insgesamt|итого|всего"
    rf"|[合总總小共] ?[计計]|总和|汇总){_END}"
)
_MEAN = re.compile(rf"(?:average|avg|mean|mittelwert|durchschnitt|среднее|平均[值数數]?|均值){_END}")


def drop_totals(grid: Grid, totals: bool | None) -> None:
    """`totals` is the user's choice. Without one, a last row that may be data or totals is refused."""
    sure, maybe = (0, 0) if totals is False else _summaries(grid)
    if totals is None and maybe and not sure:
        message = _(
            "Line {line} may be a row or the totals: “{text}”. Say whether the last row holds totals."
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
    """How many rows at the end are totals or averages: from the first that is, and may be."""
    found = {"yes": 0, "maybe": 0, "no": 0}
    for count in range(1, min(MOST_ROWS + 1, grid.rows - 1)):
        row = row_of(grid.columns, -count).cells
        words = [at for at, cell in enumerate(row) if not is_missing_mark(cell) and not is_number(cell)]
        columns = [column[: grid.rows - count + 1] for column in grid.columns]
        if len(words) > 1 or (words and _comes_again(columns[words[0]])):
            break
        label = key(row[words[0]]) if words else ""
        if _TOTAL.fullmatch(label) or _MEAN.fullmatch(label):
            found[_sums_up(columns, row, words[0], mean=bool(_MEAN.fullmatch(label)))] = count
        else:
            found[_adds_up(columns, row, labelled=bool(words))] = count
            break
    return found["yes"], found["maybe"]


def _comes_again(column: Texts) -> bool:
    return bool(pc.index(column, column[-1]).as_py() < len(column) - 1)


def _sums_up(columns: list[Texts], last: list[str], label: int, mean: bool) -> Verdict:
    """A labelled row with a target may be data (a total eclipse), so its numbers must agree."""
    if is_missing_mark(last[-1]) and not (mean and any(last[:label])):
        return "yes"
    full = all(last[next(at for at, cell in enumerate(last) if cell) :])
    if any(last[:label]) and (mean or full):
        return "no"
    filled = [at for at, cell in enumerate(last) if at != label and not is_missing_mark(cell)]
    others = [_numbers(columns[at]) for at in filled]
    if mean:
        if others and all(map(_is_mean, others)):
            return "yes"
        return (
            "maybe" if not full or (len(others) > 1 and all(_is_mean(each, 0.5) for each in others)) else "no"
        )
    # Below words, a number counts the rows.
    if any(np.isnan(each[:-1]).all() or np.isclose(np.nansum(each[:-1]), each[-1], 0.02) for each in others):
        return "yes"
    return "maybe" if not full or any(not (each[:-1] >= each[-1]).any() for each in others) else "no"


def _numbers(column: Texts) -> Floats:
    """NaN for a cell that is no number."""
    if plain := plain_numbers(column):
        return plain.numbers
    cells = Distinct.of(column)
    parsed = cells.parse(cells.missing_among_numbers(Reading()))
    return parsed.numbers[cells.index] if parsed else np.full(len(column), np.nan)


def _is_mean(numbers: Floats, rounding: float = 0) -> bool:
    above = numbers[:-1][~np.isnan(numbers[:-1])]
    return len(above) > 1 and bool(np.isclose(above.mean(), numbers[-1], rtol=0.02, atol=rounding))


def _adds_up(columns: list[Texts], last: list[str], labelled: bool) -> Verdict:
    """Whether a row holds the exact sums, beside empty cells or any label. Alone, one sum may be chance."""
    if all(last) and not labelled:
        return "no"
    filled, sums = [column for column, cell in zip(columns, last, strict=True) if is_number(cell)], 0
    for numbers in map(_numbers, filled):
        above, total = numbers[:-1], numbers[-1]
        if np.isnan(above).all():
            continue  # below words, a number counts the rows
        if np.count_nonzero(np.abs(above) > 0) < 3 or not np.isclose(np.nansum(above), total, rtol=1e-9):
            return "no"
        sums += not (above == total).any()  # 1, -1, 1 add up to 1
    return "no" if not sums else "maybe" if labelled and len(filled) == 1 else "yes"
