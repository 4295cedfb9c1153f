"""Handle cells that do not parse in a column of numbers or dates: as missing, as text, or by asking."""

import re

import numpy as np

from gaintree.errors import Refusal
from gaintree.i18n import _
from gaintree.tables import notes
from gaintree.tables.grid import Grid
from gaintree.tables.options import Reading
from gaintree.tables.values.dates import is_date
from gaintree.tables.values.distinct import Distinct, Mask
from gaintree.tables.values.numbers import ParsedCells
from gaintree.tables.values.spelling import excerpt

MANY = 20  # different cells
_ERROR = re.compile(r"#[\w/!?]+|Err:\d+|[+-]?(?:inf|infinity|∞)", re.I)


def typos_become_missing(
    name: str, parsed: ParsedCells, cells: Distinct, missing: Mask, typed: bool, grid: Grid, reading: Reading
) -> bool:
    """Whether the cells that are no numbers count as missing. If they look like typos, the user decides."""
    odd, dated = np.isnan(parsed.numbers) & ~missing, parsed.notation.kind != "number"
    if not odd.any():
        return True
    count, known = int(cells.counts[odd].sum()), int(cells.counts[~missing].sum())
    shown = [excerpt(text, 30) for text in cells.shown(odd, notes.MOST_LISTED + 1)]
    one_or_two = count <= 2 and 4 * count <= known
    typos = (
        typed
        or all(map(_ERROR.fullmatch, shown))
        or (dated and all(map(is_date, shown)))  # some with the day first, and some with the month
        or (parsed.count > MANY and len(shown) <= 2)
        or (parsed.count > 10 and 10 * count <= known)
        or (parsed.count > 2 and one_or_two)
    )
    if typos and reading.typos is None:
        raise _what_about_typos(name, cells, odd, dated, grid)
    if reading.typos == "missing" and (typos or parsed.count > 10):
        grid.notes.append(notes.typos_missing(name, count, shown))
        return True
    # With many different ones, they are labels such as ticket numbers.
    if typos or one_or_two or (parsed.count > 10 and odd.sum() <= MANY):
        grid.notes.append(notes.numbers_as_text(name, shown))
    return False


def _what_about_typos(name: str, cells: Distinct, odd: Mask, dated: bool, grid: Grid) -> Refusal:
    rows = np.flatnonzero(odd[cells.index])[: notes.MOST_LISTED + 1]
    texts = cells.texts.take(cells.index[rows]).to_pylist()
    places = [
        _("“{cell}” on line {line}").format(cell=excerpt(cell, 30), line=line)
        for cell, line in zip(texts, grid.lines(rows.tolist()), strict=True)
    ]
    cause = (
        _("“{column}” holds dates in one order, except for {cells}.")
        if dated
        else _("“{column}” holds numbers, except for {cells}.")
    ).format(column=name, cells=notes.joined(places))
    way_out = _(
        "Correct the file, or say what to do with typos: take them as missing, or read the column as text."
    )
    return Refusal(f"{cause} {way_out}", "typos")
