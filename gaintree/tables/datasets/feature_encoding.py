"""Encode new cells as a feature of an existing tree: as numbers, or as the codes of its categories."""

from collections import Counter
from collections.abc import Callable
from math import isfinite, nan

import numpy as np
import pyarrow as pa

from gaintree.engine.arrays import Floats, Mask
from gaintree.engine.model import UNSEEN, Feature, Notation
from gaintree.engine.notation import show_number
from gaintree.errors import Refusal
from gaintree.i18n import _
from gaintree.tables.options import Reading
from gaintree.tables.values.ambiguity import option_for
from gaintree.tables.values.arrow_strings import Texts
from gaintree.tables.values.dates import read_dates
from gaintree.tables.values.distinct import Distinct
from gaintree.tables.values.numbers import ParsedCells, read_numbers
from gaintree.tables.values.plain_numbers import quick_numbers
from gaintree.tables.values.spelling import Lookup, excerpt

Place = Callable[[int], str]  # words for where a row is: "on line 7", or "" if there is just one


def encode(
    texts: Texts | Distinct, feature: Feature, reading: Reading, place: Place, stored: bool = False
) -> Floats:
    """A number or a category's code for each cell, and NaN if missing. `stored` is as for `read_numbers`."""
    notation = feature.notation or Notation()
    if notation.missing and reading.missing is None:
        reading = reading.model_copy(update={"missing": list(notation.missing)})
    quick = feature.numeric and notation.kind == "number" and not isinstance(texts, Distinct)
    if quick and (parsed := quick_numbers(texts, reading)):
        return parsed.numbers
    cells = texts if isinstance(texts, Distinct) else Distinct.of(texts)
    if feature.values is not None:
        return _codes(cells, feature, feature.values, reading, stored)[cells.index]
    missing = cells.missing_among_numbers(reading)
    numbers, ambiguous = _numbers(cells, missing, notation, reading, stored)
    odd = np.isnan(numbers) & ~missing
    if ambiguous.any() and notation.kind == "number":
        odd, field = ambiguous, "decimal"
        message = _(
            "{cell} can be read in two ways. Write it with a decimal point and no mark between thousands."
        )
    elif ambiguous.any():
        odd, field = ambiguous, "dates"
        message = _("{cell} can be read in two ways. Write it as year-month-day.")
    elif odd.any() and reading.typos != "missing":
        field = "typos"
        message = (
            _("{cell} is not a number such as {example}.")
            if notation.kind == "number"
            else _("{cell} is not a date such as {example}.")
        )
    else:
        return numbers[cells.index]
    cell, where = excerpt(cells.shown(odd, 1)[0]), place(cells.first_row(odd))
    example = show_number(12.5 if notation.kind == "number" else 30, notation)
    subject = _("“{cell}” in “{column}”, {place},") if where else _("“{cell}” in “{column}”")
    cell = subject.format(cell=cell, column=feature.name, place=where)
    raise Refusal(message.format(cell=cell, example=example), field)


def _numbers(
    cells: Distinct, missing: Mask, notation: Notation, reading: Reading, stored: bool
) -> tuple[Floats, Mask]:
    """The number in each cell, and which read in two ways that neither an option nor the table settles."""
    parsed = cells.parse(missing, notation, stored)
    assert parsed
    way = option_for(parsed, reading)[1] or _way_of_table(parsed, notation)
    if way in parsed.ways:
        return parsed.ways[way].numbers, np.zeros(len(missing), bool)
    return parsed.numbers, parsed.ambiguous


def _way_of_table(parsed: ParsedCells, notation: Notation) -> str | None:
    if notation.year_first:
        return "year-first"
    if notation.kind != "number":
        return {True: "day-first", False: "month-first", None: None}[notation.day_first]
    if not (notation.grouped or parsed.notation.grouped):
        return (
            "point"  # trees show decimal points, so 1.234 is a fraction unless the table wrote thousands so
        )
    return "comma" if notation.decimal == "," else "point" if notation.grouped else None


def _codes(
    cells: Distinct, feature: Feature, values: tuple[str, ...], reading: Reading, stored: bool
) -> Floats:
    lookup = Lookup(values)
    found = [lookup.find(text) for text in cells.texts.to_pylist()]
    codes = np.array([UNSEEN if code is None else code for code in found], float)
    missing = cells.missing_among_numbers(reading)
    codes[(missing & (codes == UNSEEN)) | cells.missing(reading, frozenset({""}))] = nan
    if (unseen := codes == UNSEEN).any():
        notation, by_number = feature.notation or Notation(), codes_by_number(feature)
        numbers, ambiguous = _numbers(cells, ~unseen, notation, reading, stored)
        unseen &= ~ambiguous
        codes[unseen] = [by_number.get(number, UNSEEN) for number in numbers[unseen].tolist()]
    return codes


def codes_by_number(feature: Feature) -> dict[float, int]:
    """The code of the category that each number matches, as 1.0 matches "1", if it matches only one."""
    notation = feature.notation or Notation()
    read = read_numbers if notation.kind == "number" else read_dates
    numbers = read(pa.array(feature.values or (), pa.string()), notation).numbers.tolist()
    uses = Counter(numbers)
    return {number: code for code, number in enumerate(numbers) if isfinite(number) and uses[number] == 1}
