"""The fast path for a column of bare numbers, which Arrow converts in one call."""

import re

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from gaintree.engine.arrays import Floats
from gaintree.engine.model import Notation
from gaintree.tables.options import Reading
from gaintree.tables.values.arrow_strings import Texts
from gaintree.tables.values.numbers import CODE, WAYS, Mark, ParsedCells

EXACT = 2**53  # past this a float cannot tell whole numbers apart
_USUAL_MARKS = frozenset({"?", "-", "NA", "N/A", "NaN", "nan", "null", "NULL"})
_PLAIN = re.compile(r"[+-]?[0-9]*(?:[.,][0-9]+)?(?:[eE][+-]?[0-9]+)?")
_BOTH_WAYS = re.compile(r"[+-]?[1-9][0-9]{0,2}[.,][0-9]{3}")


def quick_numbers(cells: Texts, reading: Reading) -> ParsedCells | None:
    """Bare numbers and the usual missing marks, unless the options name marks of their own."""
    if reading.missing or reading.not_missing:
        return None
    return plain_numbers(cells, _USUAL_MARKS)


def plain_numbers(cells: Texts, marks: frozenset[str] = frozenset()) -> ParsedCells | None:
    """Parse bare numbers, with empty cells and `marks` as missing. None if there is anything else."""
    start = cells[:50].to_pylist()
    sample = [cell for cell in map(str.strip, start) if cell and cell not in marks]
    if not sample or not all(map(_PLAIN.fullmatch, sample)):
        return None
    if any(cell != cell.strip() for cell in start):
        cells = pc.utf8_trim_whitespace(cells)
    shown = {mark for mark in WAYS if any(mark in cell and not _BOTH_WAYS.fullmatch(cell) for cell in sample)}
    mark: Mark = "," if shown == {","} else "."
    if (not shown or mark == ",") and pc.any(pc.match_substring(cells, ".")).as_py():
        return None
    if mark == ",":
        cells = pc.replace_substring(cells, ",", ".")
    numbers = _cast(cells) if len(sample) == len(start) else None
    met = []
    if numbers is None:
        missing = pc.is_in(cells, pa.array(["", *marks], pa.string()))
        met = pc.unique(cells.filter(missing)).to_pylist()
        cells = pc.if_else(missing, None, cells)
        numbers = _cast(cells)
    if numbers is None or _has_codes(cells, numbers):
        return None
    decimals = _decimals(cells) if shown and _decimals(cells[:50]) else None
    return ParsedCells(
        numbers + 0.0, Notation(decimal=mark), decimals, WAYS[mark] if shown else None, marks=tuple(met)
    )


def _cast(cells: Texts) -> Floats | None:
    try:
        numbers: Floats = pc.cast(cells, pa.float64()).to_numpy(zero_copy_only=False)
    except pa.ArrowInvalid:
        return None
    return numbers if np.count_nonzero(np.abs(numbers) < EXACT) + cells.null_count == len(cells) else None


def _has_codes(cells: Texts, numbers: Floats) -> bool:
    padded = (numbers == np.floor(numbers)) & (pc.binary_length(cells).to_numpy(zero_copy_only=False) > 1)
    if not padded.any():
        return False
    suspects = cells.filter(padded)
    suspects = suspects.filter(pc.starts_with(suspects, "0"))
    return len(suspects) > 0 and bool(pc.any(pc.match_substring_regex(suspects, CODE)).as_py())


def _decimals(cells: Texts) -> int | None:
    """How many digits follow the point, if it is the same in every cell."""
    point = pc.find_substring(cells, ".")
    ends = pc.min_max(pc.subtract(pc.binary_length(cells), point)).as_py()
    if ends["min"] is None or ends["min"] != ends["max"] or pc.min(point).as_py() < 0:
        return None
    if any("e" in cell.lower() for cell in cells[:50].drop_null().to_pylist()):
        return None
    return int(ends["min"]) - 1 or None
