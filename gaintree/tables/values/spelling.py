"""Normalise and compare text (spaces, case, width), and recognise the marks of missing values."""

import re
import unicodedata
from collections.abc import Iterable
from functools import cached_property

MISSING_MARKS = frozenset({"", "?", "？"})
DASHES = frozenset("-–—−－") | {"--", "——"}
NOT_AVAILABLE = frozenset({"na", "n/a", "nan", "null", "#n/a", "<na>", "nat"})  # in lower case

# What a spreadsheet would run as a formula is written with an apostrophe in front, and read without it.
# Where Excel splits lines at semicolons, a formula can also start after one.
FORMULA = r"""^'*[=+\-@]|;['"]*[=+\-@]"""
_FORMULA = re.compile(FORMULA)
_INVISIBLE = re.compile(r"\x1b\[[\d;]*m|[\x00-\x08\x0e-\x1b\x7f\xad\u200b\u200e\u200f\u2060\ufeff]")
_NARROW = {code: unicodedata.normalize("NFKC", chr(code)) for code in range(0xFF01, 0xFFEF)}


def tidy(text: str) -> str:
    """Text as it is shown: composed, on one line, with single spaces and nothing invisible."""
    if not text.isprintable():
        text = _INVISIBLE.sub("", text)
    return unicodedata.normalize("NFC", " ".join(text.split()))


def tidy_cell(text: str) -> str:
    """A cell of a file, which may be one of our own downloads."""
    text = tidy(text)
    return _FORMULA.sub(_unescaped, text) if "'" in text else text


def escape_formulas(text: str, only_apostrophes: bool = False) -> str:
    """With an apostrophe before each formula, or only before those that `tidy_cell` would take one from."""

    def escape(start: re.Match[str]) -> str:
        if only_apostrophes and not _is_escaped(start):
            return start[0]
        return f";'{start[0][1:]}" if start[0].startswith(";") else f"'{start[0]}"

    return _FORMULA.sub(escape, text)


def _unescaped(start: re.Match[str]) -> str:
    return start[0].replace("'", "", 1) if _is_escaped(start) else start[0]


def _is_escaped(start: re.Match[str]) -> bool:
    return start[0].startswith(("'", ";'"))


def narrow(text: str) -> str:
    """Full-width and half-width forms in their usual width. Unlike NFKC, this leaves 10² and ① alone."""
    return text if text.isascii() else unicodedata.normalize("NFC", text.translate(_NARROW))


def cased_key(text: str) -> str:
    """What is left of tidy text without its width and its closing full stop."""
    text = narrow(text)
    return text[:-1].rstrip() if len(text) > 1 and text[-1] in ".。" and text[-2] not in ".。" else text


def key(text: str) -> str:
    """What all spellings of one value share: its `cased_key` without case."""
    return cased_key(text).casefold()


def are_codes(values: Iterable[str]) -> bool:
    """Whether these are all of one or two characters, where case may carry meaning: AA, Aa, aa."""
    return all(len(cased_key(value)) <= 2 for value in values)


def is_missing_mark(text: str) -> bool:
    """Whether tidy text marks a missing value in a column of numbers."""
    return text in MISSING_MARKS or text in DASHES or text.lower() in NOT_AVAILABLE


def excerpt(text: str, length: int = 60) -> str:
    """The start of a line or a cell, for a message."""
    text = tidy(text[: 4 * length])
    return text if len(text) <= length else f"{text[:length]}…"


class Lookup:
    """Finds a name or a value however it is spelled, as long as only one can be meant."""

    def __init__(self, texts: Iterable[str]) -> None:
        self._texts = [tidy(text) for text in texts]
        self._exact = {text: position for position, text in enumerate(self._texts)}

    @cached_property
    def cased(self) -> bool:
        """Whether case tells some of the texts apart."""
        return are_codes(self._texts) and len(set(map(key, self._texts))) < len(self._texts)

    @cached_property
    def _loose(self) -> dict[str, int | None]:
        found: dict[str, int | None] = {}
        for position, loose in enumerate(map(self._key, self._texts)):
            found[loose] = None if loose in found else position
        return found

    def _key(self, text: str) -> str:
        return cased_key(text) if self.cased else key(text)

    def find(self, text: str) -> int | None:
        if text in self._exact or (text := tidy(text)) in self._exact:
            return self._exact[text]
        return self._loose.get(self._key(text))
