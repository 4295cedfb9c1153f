"""Parse numbers as people write them: 1,234.5 and 1.234,5, $12, 125K, (3.50)."""

import re
import unicodedata
from collections import Counter
from dataclasses import dataclass, field, replace
from itertools import compress
from typing import Literal, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from gaintree.engine.arrays import Floats, Ints, Mask
from gaintree.engine.model import Notation
from gaintree.tables.values.arrow_strings import Texts, digit_patterns
from gaintree.tables.values.spelling import narrow

Mark = Literal[".", ","]
WAYS: dict[Mark, str] = {".": "point", ",": "comma"}
SCALES = frozenset({"k", "m", "b", "bn", "w", "千", "万", "萬", "亿", "億", "万元", "%", "‰"})
_POWERS = ({"k": 3, "K": 3, "M": 6, "bn": 9}, {"千": 3, "万": 4, "萬": 4, "亿": 8, "億": 8})
_LABEL = re.compile(r"[A-Z]{1,2}|[a-d]|[班号號级級组組类類区區楼]")  # 2A, 4G, 3XL, 1班

_UNIT = r"[A-Za-zµμ°℃℉%‰$€£¥₽₹₩Ωа-яА-Яäöü一-鿿㎀-㏟]"
_NUMBER = re.compile(
    r"(?P<before>[(+\-−–]?)(?: (?=[$€£¥]))?(?P<prefix>(?:[A-Z]{0,2}[$€£¥₽₹₩]|USD|EUR|GBP|CHF|RMB|CNY) ?|)"
    r"(?P<sign>[\-−]?|(?<=[^(+\-−–])[(+–])"
    r"(?P<digits>[.,]?[0-9](?:[0-9.,'’]| [0-9])*)(?P<power>[eE][+\-]?[0-9]{1,3}|)(?:[.,][\-–]|)"
    rf"(?P<suffix> ?{_UNIT}{{1,7}}(?:/{_UNIT}{{1,3}})?[²³]?|)(?P<close>\)?)"
)
_DIGITS = {
    ".": re.compile(
        r"(?:[0-9]+|[1-9][0-9]{0,2}(?:[, '’][0-9]{3})+|[1-9][0-9]?(?:,[0-9]{2})+,[0-9]{3})"
        r"(?:\.[0-9]*)?|\.[0-9]+"
    ),
    ",": re.compile(r"(?:[0-9]+|[1-9][0-9]{0,2}(?:[. '’][0-9]{3})+)(?:,[0-9]+)?|,[0-9]+"),
}
CODE = r"^0[0-9]+$"
_LOSES_DIGITS = rf"{CODE}|^[0-9]{{17,}}$|^9[0-9]{{15}}$"  # if it is read as a number
_ACCOUNTING_ZEROS = [form.format(sign) for sign in "$€£¥" for form in ("{}-", "{} -", "-{}", "- {}")]
_FRACTION = re.compile(r"-?[0-9]+\.[0-9]+(?:e[+\-][0-9]+)?")


@dataclass(frozen=True)
class ParsedCells:
    """Cells parsed as numbers or dates. A way to parse them is named as its option: `point`, `day-first`."""

    numbers: Floats  # NaN where a cell is none
    notation: Notation
    decimals: int | None = None
    evident_way: str | None = None  # the way, if the cells show it
    ways: "dict[str, ParsedCells]" = field(default_factory=dict)  # if several fit as well, and disagree
    unlikely: bool = False  # as one of the `ways`, it is taken only when chosen
    codes: bool = False  # some would lose digits as numbers, as 007 would
    unit_assumed: bool = False  # some cells lack the unit, or it may be part of a label, as in 2A
    marks: tuple[str, ...] = ()  # the missing marks that `plain_numbers` met

    @property
    def count(self) -> int:
        """How many of the cells could be read."""
        return int(np.count_nonzero(~np.isnan(self.numbers)))

    @property
    def ambiguous(self) -> Mask:
        """The cells on which the ways disagree."""
        differs = np.zeros(len(self.numbers), bool)
        for way in self.ways.values():
            differs |= np.abs(self.numbers - way.numbers) > 0
        return differs


def best_reading(ways: dict[str, ParsedCells]) -> ParsedCells:
    """The one of two ways that fits more cells. On a tie the first, with both as `ways` if they disagree."""
    (one, first), (other, second) = ways.items()
    if first.count != second.count:
        return (
            replace(first, evident_way=one)
            if first.count > second.count
            else replace(second, evident_way=other)
        )
    tied = replace(first, ways=ways)
    return tied if tied.ambiguous.any() else first


class NumberParts(NamedTuple):
    """What the cells of one shape are made of."""

    prefix: str
    digits: str  # with the marks among them
    power: str  # e-3
    suffix: str
    negative: bool
    shift: int = 0  # the power of ten that brings it to the column's scale


def is_number(text: str) -> bool:
    """Whether one tidy cell has the shape of a number."""
    return len(text) < 400 and _NUMBER.fullmatch(narrow(text)) is not None


def read_numbers(texts: Texts, known: Notation | None = None, stored: bool = False) -> ParsedCells:
    """Read tidy, narrow cells. The unit is the one that most of them have, or that of a `known` notation.

    Where numbers were `stored` by a program, a bare 1.234 is a fraction whatever the other cells are.
    """
    if (zeros := pc.is_in(texts, pa.array(_ACCOUNTING_ZEROS, pa.string()))).true_count:
        texts = pc.if_else(zeros, pc.replace_substring(texts, "-", "0"), texts)
    forms, index = digit_patterns(texts)
    parts = [_parts(form) for form in forms]
    notation = known or _commonest_unit(parts, np.bincount(index).tolist())
    parts = [part and _in_unit(part, notation) for part in parts]
    scale = notation.suffix.strip()
    bare, is_scale = (
        np.array([bool(part and not part.suffix) for part in parts], bool),
        scale.lower() in SCALES,
    )
    # Beside 3万 or 12%, a bare 8000 may or may not be on the same scale.
    scale_unclear = (
        is_scale if known is None else scale == "%" and any(part and part.suffix for part in parts)
    )
    assumed = bool(scale and not is_scale and (bare.any() or _LABEL.fullmatch(notation.suffix)))
    codes = pc.match_substring_regex(texts, _LOSES_DIGITS).true_count > 0

    readings: dict[str, ParsedCells] = {}
    for mark, way in WAYS.items():
        valid = [part if part and _DIGITS[mark].fullmatch(part.digits) else None for part in parts]
        numbers, decimals, grouped = _values(texts, forms, valid, index, mark)
        numbers[np.isinf(numbers) | ((bare & scale_unclear)[index] & (numbers != 0))] = np.nan
        if stored and mark == ",":
            fractions = np.array([bool(_FRACTION.fullmatch(form)) for form in forms], bool)[index]
            numbers[fractions] = readings["point"].numbers[fractions]
            decimals, grouped = None, False
        written = replace(notation, decimal=mark, grouped=grouped)
        readings[way] = ParsedCells(numbers, written, decimals, codes=codes, unit_assumed=assumed)
    return best_reading(readings)


def _parts(form: str) -> NumberParts | None:
    found = _NUMBER.fullmatch(form)
    if not found or ("(" in found.group("before", "sign")) != bool(found["close"]):
        return None
    signs = sum(sign not in ("", "+") for sign in found.group("before", "sign"))
    if signs > 1:
        return None
    return NumberParts(
        found["prefix"], found["digits"], found["power"], found["suffix"], negative=bool(signs)
    )


def _commonest_unit(parts: list[NumberParts | None], counts: list[int]) -> Notation:
    prefixes: Counter[str] = Counter()
    suffixes: Counter[str] = Counter()
    for part, count in zip(parts, counts, strict=True):
        if part:
            prefixes[part.prefix] += count
            suffixes[part.suffix] += count
    prefix, suffix = (max(uses, key=uses.__getitem__, default="") for uses in (prefixes, suffixes))
    return Notation(prefix=prefix, suffix=suffix)


def _in_unit(part: NumberParts, notation: Notation) -> NumberParts | None:
    """None if it has another unit. A scale of the same family is no other: 1.2M is 1200K."""
    ours, theirs = notation.suffix.strip(), part.suffix.strip()
    for powers in _POWERS:
        if ours in powers and theirs in powers and not part.power:
            part = part._replace(suffix=notation.suffix, shift=powers[theirs] - powers[ours])
    units = (part.prefix, notation.prefix), (part.suffix, notation.suffix)
    return (
        part if all(unit in ("", own) or _unit_key(unit) == _unit_key(own) for unit, own in units) else None
    )


def _values(
    texts: Texts, forms: list[str], parts: list[NumberParts | None], index: Ints, mark: Mark
) -> tuple[Floats, int | None, bool]:
    """The numbers of the cells whose shapes have `parts`; their decimals; whether any marks its thousands."""
    if not any(parts):
        return np.full(len(texts), np.nan), None, False
    signs = np.array([np.nan if not part else -1 if part.negative else 1 for part in parts])[index]
    around = {sign for form in compress(forms, parts) for sign in form} - set("01.,")
    between = {sign for part in parts if part for sign in part.digits} - set("01" + mark)
    digits = pc.utf8_trim(pc.if_else(np.isnan(signs), None, texts), "".join(around))
    digits = pc.ascii_rtrim(digits, ".,")
    for sign in between:
        digits = pc.replace_substring(digits, sign, "")
    if mark == ",":
        digits = pc.replace_substring(digits, ",", ".")
    if any(part and part.shift for part in parts):
        shifts = pa.array([f"e{part.shift}" if part and part.shift else "" for part in parts], pa.string())
        digits = pc.binary_join_element_wise(digits, shifts.take(index), "")
    places = {
        0 if part.power or part.shift else len(part.digits.partition(mark)[2]) for part in parts if part
    }
    decimals = places.pop() or None if len(places) == 1 else None
    return np.asarray(pc.cast(digits, pa.float64())) * signs + 0.0, decimals, bool(between)


def _unit_key(unit: str) -> str:
    """The same for K and k, ℃ and °C, year and years; but not for mW and MW, or Mb and MB."""
    unit = unicodedata.normalize("NFKC", unit.strip())
    if unit.lower() != "ml" and re.fullmatch(r"[mM](?:[A-Z][a-z]?|[gm])?|[kKMGT][bB]", unit):
        return unit.replace("K", "k")
    return unit.lower().removesuffix("s") if len(unit) > 2 else unit.lower()
