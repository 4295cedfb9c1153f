"""Cells to classify, read as the column that a tree was grown on."""

from collections.abc import Callable
from math import nan

import numpy as np
import pyarrow as pa

from webapp.engine.arrays import Floats
from webapp.engine.model import UNSEEN, Feature, Notation
from webapp.engine.notation import show_number
from webapp.errors import Refusal
from webapp.i18n import _
from webapp.tables.dates import read_dates
from webapp.tables.distinct import Distinct, Mask, quick_numbers
from webapp.tables.grid import Texts
from webapp.tables.numerals import Figures, read_numbers
from webapp.tables.options import Reading
from webapp.tables.spelling import Lookup, excerpt

Place = Callable[[int], str]  # words for where a row is: "line 7"


def encode(texts: Texts, feature: Feature, reading: Reading, place: Place) -> Floats:
    """A number for each cell, or a value's code; NaN for a gap."""
    notation = feature.notation or Notation()
    if notation.missing and reading.missing is None:
        reading = reading.model_copy(update={"missing": list(notation.missing)})
    quick = feature.numeric and notation.kind == "number"
    if quick and (figures := quick_numbers(texts, reading)):
        return figures.numbers
    cells = Distinct.of(texts)
    if feature.values is not None:
        return _codes(cells, feature, feature.values, reading)[cells.index]
    gaps = cells.gaps_among_numbers(reading)
    numbers, doubtful = _numbers(cells, gaps, notation, reading)
    odd = np.isnan(numbers) & ~gaps
    if doubtful.any():
        odd, field = doubtful, "dates"
        message = _("“{cell}” in “{column}”, {place}, can be read in two ways. Write it as year-month-day.")
    elif odd.any() and reading.typos != "missing":
        field = "typos"
        message = (
            _("“{cell}” in “{column}”, {place}, is not a number such as {example}.")
            if notation.kind == "number"
            else _("“{cell}” in “{column}”, {place}, is not a date such as {example}.")
        )
    else:
        return numbers[cells.index]
    cell, where = excerpt(cells.shown(odd, 1)[0]), place(cells.first_row(odd))
    example = show_number(12.5 if notation.kind == "number" else 30, notation)
    raise Refusal(message.format(cell=cell, column=feature.name, place=where, example=example), field)


def _numbers(cells: Distinct, gaps: Mask, notation: Notation, reading: Reading) -> tuple[Floats, Mask]:
    """The number in each cell, and which are dates whose order neither the table nor the cells show."""
    figures = cells.figures(gaps, notation)
    assert figures
    doubtful = np.zeros(len(gaps), bool)
    if figures.other is None:
        return figures.numbers, doubtful
    first = _takes_first(figures, notation, reading)
    if first is None:
        doubtful = np.abs(figures.numbers - figures.other.numbers) > 0
    return (figures if first else figures.other).numbers, doubtful


def _takes_first(figures: Figures, notation: Notation, reading: Reading) -> bool | None:
    if notation.kind != "number":
        return reading.dates == "day-first" if reading.dates else notation.day_first
    if reading.decimal:
        return reading.decimal == "point"
    # Trees show decimal points, so 1.234 is a thousand and more only if the table wrote its thousands so.
    return notation.decimal == "." or not (notation.grouped or figures.notation.grouped)


def _codes(cells: Distinct, feature: Feature, values: tuple[str, ...], reading: Reading) -> Floats:
    lookup = Lookup(values)
    found = [lookup.find(text) for text in cells.texts.to_pylist()]
    codes = np.array([UNSEEN if code is None else code for code in found], float)
    gaps = cells.gaps_among_numbers(reading)
    codes[(gaps & (codes == UNSEEN)) | cells.gaps(reading, frozenset({""}))] = nan
    if (unseen := codes == UNSEEN).any():
        # 1.0 is the category 1.
        notation = feature.notation or Notation()
        theirs = _shown_numbers(values, notation)
        different, first, counts = np.unique(theirs, return_index=True, return_counts=True)
        by_number = dict(zip(different[counts == 1].tolist(), first[counts == 1].tolist(), strict=True))
        numbers, doubtful = _numbers(cells, ~unseen, notation, reading)
        unseen &= ~doubtful
        codes[unseen] = [by_number.get(number, UNSEEN) for number in numbers[unseen].tolist()]
    return codes


def _shown_numbers(values: tuple[str, ...], notation: Notation) -> Floats:
    """The numbers that values stand for. These have a decimal point, whatever the file had."""
    read = read_numbers if notation.kind == "number" else read_dates
    return read(pa.array(values, pa.string()), notation).numbers
