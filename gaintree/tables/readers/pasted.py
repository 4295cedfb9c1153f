"""Blank out what surrounds a table that was pasted. Every line keeps its number."""

import re

from gaintree.tables.grid import second_table
from gaintree.tables.options import SEPARATOR_SIGNS, Separator

_FENCE = re.compile(rb"^ *(?:```|~~~)[\w ]*$", re.M)
_RULE = re.compile(rb"^(?=[^\n]*\|)(?=[^\n]*-)(?=[^\n]*(?:--|:-|-:|\|-\|))[ \t|:+-]++$", re.M)
_BORDER = re.compile(rb"^ *+\+[-=+]++ *$", re.M)
_SEP_LINE = re.compile(rb'"?sep=([\t;,| ])"?[\t;,]*(?=\n)', re.I)
_NEXT_TABLE = re.compile(rb"\n\n[^\n]*+\n[ |:]*+---[ |:-]*+\n")
_BOLD = re.compile(rb"(?<![^|\n]) *+\*\*([^*|\n]++)\*\* *+(?![^|\n])")


def without_fence(text: bytes) -> bytes:
    """The text without the lines that enclose code in Markdown."""
    return _FENCE.sub(b"", text) if b"```" in text[:4096] or b"~~~" in text[:4096] else text


def unwrap(text: bytes) -> tuple[bytes, Separator | None]:
    """The text without Markdown's rules or Excel's `sep=;`, and the separator if these tell it."""
    if told := _SEP_LINE.match(text):
        return text[told.end() :], SEPARATOR_SIGNS[told[1].decode()]
    if b"|" in text[:4096]:
        if _BORDER.search(text[:4096]):
            return _BORDER.sub(b"", text), "bar"
        if rule := _RULE.search(text[:4096]):
            above = text[: rule.start()]
            # Further down, -|-|- is a row of gaps.
            if b"---" in rule[0] or sum(b"|" in line for line in above.split(b"\n")) <= 1:
                return _markdown(above, text[rule.end() :]), "bar"
    return text, None


def _markdown(above: bytes, below: bytes) -> bytes:
    if second := _NEXT_TABLE.search(below):
        line = above.count(b"\n") + below.count(b"\n", 0, second.start()) + 3
        raise second_table(line)
    return above.replace(b"**", b"") + (_BOLD.sub(rb"\1", below) if b"*" in below else below)
