"""Numbers as people write them: 1,234.5 and 1.234,5, $12, 125K, (3.50)."""

import re
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from webapp.engine.arrays import Floats
from webapp.engine.model import Notation
from webapp.tables.grid import Texts
from webapp.tables.spelling import narrow

Mark = Literal[".", ","]
MARKS: tuple[Mark, Mark] = (".", ",")
EXACT = 2**53  # past this a float cannot tell whole numbers apart
SCALES = frozenset({"k", "m", "b", "bn", "w", "千", "万", "萬", "亿", "億", "万元", "%", "‰"})

# These patterns serve both Python and Arrow.
_UNIT = r"[A-Za-zµμ°℃℉%‰$€£¥₽₹₩Ωа-яА-Яäöü一-鿿㎀-㏟]"
_NUMBER = (
    r"(?P<before>[(+\-−–]?)(?P<prefix>(?:[A-Z]{0,2}[$€£¥₽₹₩]|USD|EUR|GBP|CHF|RMB|CNY) ?|)(?P<sign>[\-−]?)"
    r"(?P<digits>[.,]?[0-9](?:[0-9.,'’]| [0-9])*)(?P<power>[eE][+\-]?[0-9]{1,3}|)(?P<after>-?)"
    rf"(?P<suffix> ?{_UNIT}{{1,7}}(?:/{_UNIT}{{1,3}})?[²³]?|)(?P<close>\)?)"
)
_DIGITS = {
    ".": r"(?:[0-9]+|[1-9][0-9]{0,2}(?:[, '’][0-9]{3})+|[1-9][0-9]?(?:,[0-9]{2})+,[0-9]{3})"
    r"(?:\.[0-9]*)?|\.[0-9]+",
    ",": r"(?:[0-9]+|[1-9][0-9]{0,2}(?:[. '’][0-9]{3})+)(?:,[0-9]+)?|,[0-9]+",
}
_CODE = r"^0[0-9]+$"
_ONE_NUMBER = re.compile(_NUMBER)
_PLAIN = re.compile(r"[+-]?[0-9]*(?:([.,])[0-9]+)?(?:[eE][+-]?[0-9]+)?")
_BOTH_WAYS = re.compile(r"[+-]?[1-9][0-9]{0,2}[.,][0-9]{3}")


def is_number(text: str) -> bool:
    """Whether one tidy cell has the shape of a number."""
    return len(text) < 400 and _ONE_NUMBER.fullmatch(narrow(text)) is not None


@dataclass(frozen=True)
class Figures:
    """The numbers or dates in some cells."""

    numbers: Floats  # NaN where a cell is none
    notation: Notation
    decimals: int | None = None
    proves: Mark | bool | None = None  # the decimal mark, or whether days come first, if the cells show it
    other: "Figures | None" = None  # the same cells with a decimal comma or the month first, if that fits too
    codes: bool = False  # some would lose digits as numbers, as 007 would
    marks: tuple[str, ...] = ()  # the marks of gaps that `plain_numbers` met


def plain_numbers(cells: Texts, marks: frozenset[str] = frozenset()) -> Figures | None:
    """The quick way for bare numbers, empty cells and the `marks` of gaps. None if there is anything else."""
    start = cells[:50].to_pylist()
    sample = [cell for cell in map(str.strip, start) if cell and cell not in marks]
    matches = [_PLAIN.fullmatch(cell) for cell in sample]
    if not sample or not all(matches):
        return None
    if any(cell != cell.strip() for cell in start):
        cells = pc.utf8_trim_whitespace(cells)
    shown = {found[1] for found in matches if found and found[1] and not _BOTH_WAYS.fullmatch(found[0])}
    mark: Mark = "," if shown == {","} else "."
    if (not shown or mark == ",") and pc.any(pc.match_substring(cells, ".")).as_py():
        return None
    if mark == ",":
        cells = pc.replace_substring(cells, ",", ".")
    numbers = _cast(cells) if len(sample) == len(start) else None
    met = []
    if numbers is None:
        gaps = pc.is_in(cells, pa.array(["", *marks], pa.string()))
        met = pc.unique(cells.filter(gaps)).to_pylist()
        cells = pc.if_else(gaps, None, cells)
        numbers = _cast(cells)
    if numbers is None or _has_codes(cells, numbers):
        return None
    decimals = _decimals(cells) if shown and _decimals(cells[:50]) else None
    return Figures(numbers + 0.0, Notation(decimal=mark), decimals, mark if shown else None, marks=tuple(met))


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
    return len(suspects) > 0 and bool(pc.any(pc.match_substring_regex(suspects, _CODE)).as_py())


def _decimals(cells: Texts) -> int | None:
    """How many digits follow the point, if it is the same in every cell."""
    point = pc.find_substring(cells, ".")
    ends = pc.min_max(pc.subtract(pc.binary_length(cells), point)).as_py()
    if ends["min"] is None or ends["min"] != ends["max"] or pc.min(point).as_py() < 0:
        return None
    if any("e" in cell.lower() for cell in cells[:50].drop_null().to_pylist()):
        return None
    return int(ends["min"]) - 1 or None


def read_numbers(texts: Texts, known: Notation | None = None) -> Figures:
    """Read tidy, narrow cells. The unit is the one that most of them have, or that of a `known` notation."""
    parts = pc.extract_regex(texts, f"^{_NUMBER}$")
    part = dict(zip((field.name for field in parts.type), parts.flatten(), strict=True))
    part = {name: cells.fill_null("") for name, cells in part.items()}

    def has(name: str, *choices: str) -> np.ndarray:
        return np.asarray(pc.is_in(part[name], pa.array(choices, pa.string())))

    shaped = ~has("digits", "") & (has("before", "(") == has("close", ")"))
    signs = sum(~has(name, "", "+") * 1 for name in ("before", "sign", "after"))
    shaped &= signs < 2
    notation = known or Notation(
        prefix=_commonest(part["prefix"], shaped), suffix=_commonest(part["suffix"], shaped)
    )
    for name, unit in (("prefix", notation.prefix), ("suffix", notation.suffix)):
        spellings = pc.unique(part[name]).to_pylist()
        shaped &= has(name, "", *(each for each in spellings if _unit_key(each) == _unit_key(unit)))
    # Beside 3万 or 12%, a bare 8000 may or may not be on the same scale.
    unscaled = has("suffix", "") & (known is None and notation.suffix.strip().lower() in SCALES)
    codes = pc.match_substring_regex(texts, rf"{_CODE}|^[0-9]{{17,}}$|^9[0-9]{{15}}$")

    readings = []
    for mark in MARKS:
        valid = shaped & np.asarray(pc.match_substring_regex(part["digits"], f"^(?:{_DIGITS[mark]})$"))
        written = pc.if_else(valid, part["digits"], None)
        digits = pc.replace_substring_regex(written, f"[^0-9{mark}]", "")
        grouped = bool(pc.any(pc.not_equal(digits, written)).as_py())
        digits = pc.binary_join_element_wise(pc.replace_substring(digits, ",", "."), part["power"], "")
        numbers = np.asarray(pc.cast(digits, pa.float64())) * np.where(signs, -1, 1) + 0.0
        numbers[np.isinf(numbers) | (unscaled & (numbers != 0))] = np.nan
        written_as = replace(notation, decimal=mark, grouped=grouped)
        readings.append(Figures(numbers, written_as, _decimals(digits), codes=bool(pc.any(codes).as_py())))
    return better_reading(readings[0], readings[1], MARKS)


def better_reading(first: Figures, second: Figures, proofs: tuple[Mark | bool, Mark | bool]) -> Figures:
    """The reading that fits more cells. On a tie the first, with the second as `other` if they disagree."""
    fits = [np.count_nonzero(~np.isnan(reading.numbers)) for reading in (first, second)]
    if fits[0] != fits[1]:
        return replace(first, proves=proofs[0]) if fits[0] > fits[1] else replace(second, proves=proofs[1])
    both = ~np.isnan(first.numbers) & ~np.isnan(second.numbers)
    return replace(first, other=second) if (first.numbers != second.numbers)[both].any() else first


def _unit_key(unit: str) -> str:
    """The same for K and k, and for year and years."""
    unit = unit.strip().lower()
    return unit.removesuffix("s") if len(unit) > 2 else unit


def _commonest(units: Texts, among: np.ndarray) -> str:
    counts = pc.value_counts(units.filter(among))
    if not len(counts):
        return ""
    return str(counts.field("values")[int(np.argmax(counts.field("counts")))].as_py())
