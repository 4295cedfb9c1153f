"""Resolve ambiguous cells, such as 1,234 and 01/02/2024, or else ask the user."""

import re
from collections.abc import Set

import numpy as np
import pyarrow.compute as pc

from gaintree.engine.notation import show_number
from gaintree.errors import Refusal
from gaintree.i18n import _
from gaintree.tables import notes
from gaintree.tables.grid import Grid
from gaintree.tables.options import Reading
from gaintree.tables.values.distinct import Distinct
from gaintree.tables.values.numbers import ParsedCells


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
