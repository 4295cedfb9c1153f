"""Parse dates as people write them: 31.01.2024, 1/31/24, 31 Jan 2024, 2024年1月31日, 1/31/24 2:30 PM."""

import re
from dataclasses import replace
from datetime import date
from math import isnan, nan

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from gaintree.engine.arrays import Floats
from gaintree.engine.model import Notation
from gaintree.engine.notation import EPOCH
from gaintree.tables.values.arrow_strings import FEW, Texts, factorize
from gaintree.tables.values.numbers import ParsedCells, best_reading
from gaintree.tables.values.spelling import narrow

DAY = 86_400
_MONTH_NAMES = (
    "january januar jänner, february februar, march märz mrz, april, may mai, june juni, july juli, august, "
    "september sept, october oktober, november, december dezember"
)
_MONTHS = {
    spelling: number
    for number, names in enumerate(_MONTH_NAMES.split(", "), 1)
    for name in names.split()
    for spelling in (name, name[:3])
}
_YEAR = r"(?P<year>\d{4}|\d\d)"
_WEEKDAY = r"(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*,? )?"
_SPELLINGS = [
    re.compile(pattern, re.ASCII)
    for pattern in (
        r"(?P<year>\d{4})([-/.])(?P<month>\d\d?)\2(?P<day>\d\d?)",
        r"(?P<year>\d{4}) ?年 ?(?P<month>\d\d?) ?月 ?(?P<day>\d\d?) ?[日号]?",
        r"(?P<day>\d\d?)\. ?(?P<month>\d\d?)\. ?(?P<year>\d{4})",
        r"(?P<day>\d\d)\.(?P<month>\d\d)\.(?P<year>\d\d)",
        rf"(?P<one>\d\d?)/(?P<two>\d\d?)/{_YEAR}",
        r"(?P<one>\d\d?)-(?P<two>\d\d?)-(?P<year>\d{4})",
        r"(?P<one>\d\d)-(?P<two>\d\d)-(?P<year>\d\d)",
        rf"{_WEEKDAY}(?P<day>\d\d?)(?:st|nd|rd|th|\.)?[ -]?(?P<name>[a-zä]{{3,9}})\.?,?[ -]?{_YEAR}",
        rf"{_WEEKDAY}(?P<name>[a-zä]{{3,9}})\.?[ -](?P<day>\d\d?)(?:st|nd|rd|th)?,?[ -]{_YEAR}",
    )
]
_YEAR_FIRST = re.compile(r"\d\d(?:/\d\d?/\d\d?|-\d\d-\d\d|\.\d\d\.\d\d)", re.ASCII)
_TIME = (
    r"^(?P<date>.*?)(?:,?[ t](?P<noon>[上下]午)? ?(?P<hour>[0-9]{1,2}):(?P<minute>[0-5][0-9])"
    r"(?::(?P<second>[0-5][0-9](?:\.[0-9]+)?))?"
    r" ?(?P<half>[ap]m)? ?(?:z|utc|(?P<zone>[+-][0-9]{2}):?(?P<zone_minute>[0-9]{2}))?)?$"
)
_ONE_TIME = re.compile(_TIME)
_ISO = r"^(?:[12]\d{3}-\d\d-\d\d(?:[ T](?:[01]\d|2[0-3]):[0-5]\d(?::[0-5]\d)?)?)?$"
_DIGIT = re.compile(r"\d")


def is_date(text: str) -> bool:
    """Whether one tidy cell is a date."""
    found = _ONE_TIME.match(narrow(text).lower()) if 5 < len(text) < 60 and _DIGIT.search(text) else None
    return found is not None and not all(map(isnan, _days(found["date"])))


def _days(text: str) -> tuple[float, float, float]:
    """Days since 1970, if the day comes first, if the month does, and if a year of two digits does."""
    day_first, month_first = _days_both_ways(text)
    if _YEAR_FIRST.fullmatch(text):
        year, month, day = re.split("[-/.]", text)
        return day_first, month_first, _count(_year(year), int(month), int(day))
    return day_first, month_first, day_first if day_first == month_first else nan


def _year(digits: str) -> int:
    year = int(digits)
    return year if len(digits) > 2 else year + (2000 if year < 30 else 1900)  # as Excel reads it


def _days_both_ways(text: str) -> tuple[float, float]:
    found = next(filter(None, (spelling.fullmatch(text) for spelling in _SPELLINGS)), None)
    if found is None:
        return nan, nan
    part = found.groupdict()
    year = _year(part["year"])
    if "one" in part:
        one, two = int(part["one"]), int(part["two"])
        return _count(year, two, one), _count(year, one, two)
    days = _count(
        year, _MONTHS.get(part["name"], 0) if "name" in part else int(part["month"]), int(part["day"])
    )
    return days, days


def _count(year: int, month: int, day: int) -> float:
    try:
        return (date(year, month, day) - EPOCH.date()).days if 1 < year < 9999 else nan
    except ValueError:
        return nan


def read_dates(texts: Texts, known: Notation | None = None) -> ParsedCells:
    """Read tidy, narrow cells: as seconds if any has a time or the `known` notation says so, else as days."""
    days, seconds = _as_databases_write(texts) or _in_any_spelling(texts)
    timed = known.kind == "datetime" if known else bool((seconds[~np.isnan(days).all(axis=1)] > 0).any())
    numbers = days * DAY + seconds[:, None] if timed else days + 0 * seconds[:, None]
    return _best_order(numbers, Notation("datetime" if timed else "date"))


def _as_databases_write(texts: Texts) -> tuple[Floats, Floats] | None:
    """The same as `_in_any_spelling` by Arrow's own reader, if all of many cells are 2024-01-31 14:30:00."""
    if len(texts) <= FEW or pc.match_substring_regex(texts, _ISO).false_count:
        return None
    try:
        moments = pc.if_else(pc.equal(texts, ""), None, texts).cast(pa.timestamp("s"))
    except pa.ArrowInvalid:
        return None
    days, seconds = np.divmod(np.asarray(moments.cast(pa.int64()), float), DAY)
    return np.repeat(days[:, None], 3, axis=1), seconds


def _in_any_spelling(texts: Texts) -> tuple[Floats, Floats]:
    """For each cell, its day in the three orders of `_days`, and the seconds since then."""
    texts = pc.utf8_lower(texts)
    if not pc.match_substring(texts, ":").true_count:
        return _days_of(texts), np.zeros(len(texts))
    parts = pc.extract_regex(texts, _TIME)
    part = dict(zip((field.name for field in parts.type), parts.flatten(), strict=True))

    def number(name: str) -> Floats:
        if not pc.max(pc.binary_length(part[name])).as_py():
            return np.zeros(len(texts))
        return np.asarray(pc.cast(pc.if_else(pc.equal(part[name], ""), "0", part[name]), pa.float64()))

    halves = pc.binary_join_element_wise(part["noon"], part["half"], "")
    hour, half = number("hour"), np.asarray(pc.binary_length(halves)) > 0
    hour = np.where(hour > np.where(half, 12, 23), nan, hour)
    hour = np.where(half, hour % 12 + 12 * np.asarray(pc.is_in(halves, pa.array(["pm", "下午"]))), hour)
    zone = number("zone")
    zone = zone * 60 + np.copysign(number("zone_minute"), zone)
    seconds = (hour * 60 + number("minute") - zone) * 60 + number("second")
    return _days_of(part["date"]), seconds


def _days_of(texts: Texts) -> Floats:
    written, index = factorize(texts)
    return np.array([_days(text) for text in written.to_pylist()]).reshape(-1, 3)[index]


def _best_order(numbers: Floats, notation: Notation) -> ParsedCells:
    day, month, year = (
        ParsedCells(numbers[:, at].copy(), replace(notation, day_first=first, year_first=first is None))
        for at, first in enumerate((True, False, None))
    )
    best = best_reading({"day-first": day, "month-first": month})
    if year.count > best.count:
        return replace(year, evident_way="year-first")
    if year.count == best.count and (np.abs(year.numbers - best.numbers) > 0).any():
        # 15.01.24 and 20.02.24 are hardly five years apart; 24/01/05 and 24/02/13 are hardly eight.
        ways = best.ways or {best.evident_way or "day-first": best}
        unlikely = _span(year) >= min(map(_span, ways.values()))
        ways = ways | {"year-first": replace(year, unlikely=unlikely)}
        return replace(best, ways=ways, evident_way=best.evident_way if unlikely else None)
    return best if best.ways or best.evident_way else replace(best, notation=notation)


def _span(parsed: ParsedCells) -> float:
    return float(np.nanmax(parsed.numbers) - np.nanmin(parsed.numbers))
