"""Numbers as people write them: 1,234.5 and 1.234,5, $12, 125K, (3.50)."""

import re
import unicodedata
from dataclasses import replace
from typing import Literal

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from webapp.engine.arrays import Floats
from webapp.engine.model import Notation
from webapp.tables.figures import Figures, best_reading
from webapp.tables.grid import Texts
from webapp.tables.spelling import narrow

Mark = Literal[".", ","]
WAYS: dict[Mark, str] = {".": "point", ",": "comma"}
EXACT = 2**53  # past this a float cannot tell whole numbers apart
SCALES = frozenset({"k", "m", "b", "bn", "w", "千", "万", "萬", "亿", "億", "万元", "%", "‰"})
_POWERS = ({"k": 3, "K": 3, "M": 6, "bn": 9}, {"千": 3, "万": 4, "萬": 4, "亿": 8, "億": 8})
_LABEL = re.compile(r"[A-Z]{1,2}|[a-d]|[班号號级級组組类類区區楼]")  # 2A, 4G, 3XL, 1班

# These patterns serve both Python and Arrow.
_UNIT = r"[A-Za-zµμ°℃℉%‰$€£¥₽₹₩Ωа-яА-Яäöü一-鿿㎀-㏟]"
_NUMBER = (
    r"(?P<before>[(+\-−–]?)(?P<prefix>(?:[A-Z]{0,2}[$€£¥₽₹₩]|USD|EUR|GBP|CHF|RMB|CNY) ?|)(?P<sign>[\-−]?)"
    r"(?P<digits>[.,]?[0-9](?:[0-9.,'’]| [0-9])*)(?P<power>[eE][+\-]?[0-9]{1,3}|)(?:[.,][\-–]|)"
    rf"(?P<suffix> ?{_UNIT}{{1,7}}(?:/{_UNIT}{{1,3}})?[²³]?|)(?P<close>\)?)"
)
_DIGITS = {
    ".": r"(?:[0-9]+|[1-9][0-9]{0,2}(?:[, '’][0-9]{3})+|[1-9][0-9]?(?:,[0-9]{2})+,[0-9]{3})"
    r"(?:\.[0-9]*)?|\.[0-9]+",
    ",": r"(?:[0-9]+|[1-9][0-9]{0,2}(?:[. '’][0-9]{3})+)(?:,[0-9]+)?|,[0-9]+",
}
_CODE = r"^0[0-9]+$"
_ACCOUNTING_ZEROS = pa.array(
    [form.format(sign) for sign in "$€£¥" for form in ("{}-", "{} -", "-{}", "- {}")]
)
_ONE_NUMBER = re.compile(_NUMBER)
_PLAIN = re.compile(r"[+-]?[0-9]*(?:([.,])[0-9]+)?(?:[eE][+-]?[0-9]+)?")
_BOTH_WAYS = re.compile(r"[+-]?[1-9][0-9]{0,2}[.,][0-9]{3}")


def is_number(text: str) -> bool:
    """Whether one tidy cell has the shape of a number."""
    return len(text) < 400 and _ONE_NUMBER.fullmatch(narrow(text)) is not None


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
    return Figures(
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


def read_numbers(texts: Texts, known: Notation | None = None, stored: bool = False) -> Figures:
    """Read tidy, narrow cells. The unit is the one that most of them have, or that of a `known` notation.

    Where numbers were `stored` by a program, a bare 1.234 is a fraction whatever the other cells are.
    """
    if pc.any(zeros := pc.is_in(texts, _ACCOUNTING_ZEROS)).as_py():
        texts = pc.if_else(zeros, pc.replace_substring(texts, "-", "0"), texts)
    parts = pc.extract_regex(texts, f"^{_NUMBER}$")
    part = dict(zip((field.name for field in parts.type), parts.flatten(), strict=True))
    part = {name: cells.fill_null("") for name, cells in part.items()}

    def has(name: str, *choices: str) -> np.ndarray:
        return np.asarray(pc.is_in(part[name], pa.array(choices, pa.string())))

    shaped = ~has("digits", "") & (has("before", "(") == has("close", ")"))
    signs = sum(~has(name, "", "+") * 1 for name in ("before", "sign"))
    shaped &= signs < 2
    notation = known or Notation(
        prefix=_commonest(part["prefix"], shaped), suffix=_commonest(part["suffix"], shaped)
    )
    scale = notation.suffix.strip()
    powers = next((family for family in _POWERS if scale in family), {})
    for each in pc.unique(part["suffix"]).to_pylist() if powers else ():
        if shift := powers.get(each.strip(), powers[scale]) - powers[scale]:  # 1.2M is 1200K
            scaled = has("suffix", each) & has("power", "")
            part["power"] = pc.if_else(scaled, f"e{shift}", part["power"])
            part["suffix"] = pc.if_else(scaled, notation.suffix, part["suffix"])
    for name, unit in (("prefix", notation.prefix), ("suffix", notation.suffix)):
        spellings = pc.unique(part[name]).to_pylist()
        shaped &= has(name, "", *(each for each in spellings if _unit_key(each) == _unit_key(unit)))
    # Beside 3万 or 12%, a bare 8000 may or may not be on the same scale.
    bare, is_scale = has("suffix", ""), scale.lower() in SCALES
    unscaled = bare & (is_scale if known is None else scale == "%" and bool((shaped & ~bare).any()))
    assumed = bool(scale and not is_scale and ((shaped & bare).any() or _LABEL.fullmatch(notation.suffix)))
    codes = pc.match_substring_regex(texts, rf"{_CODE}|^[0-9]{{17,}}$|^9[0-9]{{15}}$")

    readings: dict[str, Figures] = {}
    for mark, way in WAYS.items():
        valid = shaped & np.asarray(pc.match_substring_regex(part["digits"], f"^(?:{_DIGITS[mark]})$"))
        written = pc.if_else(valid, part["digits"], None)
        digits = pc.replace_substring_regex(written, f"[^0-9{mark}]", "")
        grouped = bool(pc.any(pc.not_equal(digits, written)).as_py())
        digits = pc.binary_join_element_wise(pc.replace_substring(digits, ",", "."), part["power"], "")
        numbers = np.asarray(pc.cast(digits, pa.float64())) * np.where(signs, -1, 1) + 0.0
        numbers[np.isinf(numbers) | (unscaled & (numbers != 0))] = np.nan
        if stored and mark == ",":
            fractions = np.asarray(pc.match_substring_regex(texts, r"^-?[0-9]+\.[0-9]+(?:e[+\-][0-9]+)?$"))
            numbers[fractions] = readings["point"].numbers[fractions]
        readings[way] = Figures(
            numbers,
            replace(notation, decimal=mark, grouped=grouped and not (stored and mark == ",")),
            None if stored and mark == "," else _decimals(digits),
            codes=bool(pc.any(codes).as_py()),
            unit_assumed=assumed,
        )
    return best_reading(readings)


def _unit_key(unit: str) -> str:
    """The same for K and k, ℃ and °C, year and years; but not for mW and MW, or Mb and MB."""
    unit = unicodedata.normalize("NFKC", unit.strip())
    if unit.lower() != "ml" and re.fullmatch(r"[mM](?:[A-Z][a-z]?|[gm])?|[kKMGT][bB]", unit):
        return unit.replace("K", "k")
    return unit.lower().removesuffix("s") if len(unit) > 2 else unit.lower()


def _commonest(units: Texts, among: np.ndarray) -> str:
    counts = pc.value_counts(units.filter(among))
    if not len(counts):
        return ""
    return str(counts.field("values")[int(np.argmax(counts.field("counts")))].as_py())
