"""Settle the unclear cells among numbers or dates (1,234, 01/02/2024, typos), or else ask the user."""

import re
from collections.abc import Set

import numpy as np
import pyarrow.compute as pc

from gaintree.engine.arrays import Mask
from gaintree.engine.notation import show_number
from gaintree.errors import Refusal
from gaintree.i18n import _
from gaintree.tables import notes
from gaintree.tables.grid import Grid
from gaintree.tables.options import Reading
from gaintree.tables.values.dates import is_date
from gaintree.tables.values.distinct import Distinct
from gaintree.tables.values.numbers import ParsedCells
from gaintree.tables.values.spelling import excerpt


def option_for(parsed: ParsedCells, reading: Reading) -> tuple[str, str | None]:
    """The option that settles these cells, and the way that it chose, if that is one of theirs."""
    field = "decimal" if parsed.notation.kind == "number" else "dates"
    chosen: str | None = getattr(reading, field)
    return field, chosen if chosen in parsed.ways else None


def resolve_ambiguity(
    name: str, parsed: ParsedCells, cells: Distinct, grid: Grid, reading: Reading, evident: Set[str | None]
) -> ParsedCells:
    """Choose how to read a column: by the option, the ways `evident` in other columns, or the file's form."""
    if not parsed.ways:
        return parsed
    at = int(np.argmax(parsed.ambiguous))
    cell = cells.narrow[at].as_py()
    meanings = {
        way: show_number(each.numbers[at], each.notation)
        for way, each in parsed.ways.items()
        if not np.isnan(each.numbers[at])
    }
    field, way = option_for(parsed, reading)
    likely = [way for way, each in parsed.ways.items() if not each.unlikely]
    shown = [way for way in likely if way in evident]
    if way is None and len(shown) == 1:
        way = shown[0]
    if way is None and len(likely) == 1:
        grid.notes.append(notes.read_as(name, cell, meanings[likely[0]]))
        return parsed.ways[likely[0]]
    # Programs that write decimal commas put semicolons between cells, never commas.
    separator = grid.decided.get("separator")
    if way is None and field == "decimal" and not shown and separator == "comma":
        way = "point"
    plain = way == "point" and "." in cell
    if way is None and field == "decimal" and not shown and separator != "semicolon":
        way = "point" if "." in cell and not _like_thousands(parsed, cells) else None
    if way is None:
        raise _which_way(name, parsed, cells, grid, field, likely)
    grid.decided[field] = way
    if not plain and way in meanings:
        grid.notes.append(notes.read_as(name, cell, meanings[way]))
    return parsed.ways[way]


def _which_way(
    name: str, parsed: ParsedCells, cells: Distinct, grid: Grid, field: str, likely: list[str]
) -> Refusal:
    one, other = parsed.ways[likely[0]], parsed.ways[likely[1]]
    differs = np.abs(one.numbers - other.numbers) > 0
    at = int(np.argmax(differs))
    message = _("“{cell}” in “{column}”, on line {line}, can mean {one} or {other}.").format(
        cell=cells.narrow[at].as_py(),
        column=name,
        line=grid.record(cells.first_row(differs)).line,
        one=show_number(one.numbers[at], one.notation),
        other=show_number(other.numbers[at], other.notation),
    )
    way_out = (
        _("Say whether the decimal mark is a point or a comma.")
        if field == "decimal"
        else _("Say whether dates are day-first, month-first or year-first.")
        if "year-first" in parsed.ways
        else _("Say whether dates are day-first or month-first.")
    )
    return Refusal(f"{message} {way_out}", field)


def _like_thousands(parsed: ParsedCells, cells: Distinct) -> bool:
    """Whether cells such as 45.000 are euros, or have three decimals each beside a 980 that has none."""
    if re.search("€|EUR", parsed.notation.prefix + parsed.notation.suffix):
        return True
    dotted = parsed.ambiguous
    padded = pc.any(pc.match_substring_regex(cells.narrow.filter(dotted), r"\.[0-9]{2}0")).as_py()
    return bool((np.abs(parsed.numbers[~dotted]) >= 10).any() and (padded or dotted.sum() > 2))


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
