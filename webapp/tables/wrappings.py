"""Blank out what surrounds a table that was pasted. Every line keeps its number."""

import re
from operator import itemgetter

from webapp.errors import Refusal
from webapp.i18n import _
from webapp.tables.options import SEPARATOR_SIGNS, Separator
from webapp.tables.quotes import double_single_quotes

_FENCE = re.compile(rb"^ *(?:```|~~~)[\w ]*$", re.M)
_RULE = re.compile(rb"^(?=[^\n]*\|)(?=[^\n]*-)(?=[^\n]*(?:--|:-|-:|\|-\|))[ \t|:+-]++$", re.M)
_BORDER = re.compile(rb"^ *+\+[-=+]++ *$", re.M)
_SEP_LINE = re.compile(rb'"?sep=([\t;,| ])"?[\t;,]*(?=\n)', re.I)
_NEXT_TABLE = re.compile(rb"\n\n[^\n]*+\n[ |:]*+---[ |:-]*+\n")
_BOLD = re.compile(rb"(?<![^|\n]) *+\*\*([^*|\n]++)\*\* *+(?![^|\n])")
_LIST = re.compile(rb"^ *+(?:\w++ *+= *+)?\[{1,2}+([^\[\]\n]*+)\]{1,2}+,? *+$", re.M)


def unwrap(text: bytes) -> tuple[bytes, Separator | None]:
    """The text without a fence, Markdown's rules or Excel's `sep=;`, and the separator if these tell it."""
    if b"```" in text[:4096] or b"~~~" in text[:4096]:
        text = _FENCE.sub(b"", text)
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
    if b"]," in text[:4096] and _LIST.match(text.lstrip(b"\n")) and not _LIST.sub(b"", text).strip():
        rows = _LIST.sub(itemgetter(1), text)  # Python's lists, as books print them
        return double_single_quotes(rows), "comma"
    return text, None


def _markdown(above: bytes, below: bytes) -> bytes:
    if second := _NEXT_TABLE.search(below):
        line = above.count(b"\n") + below.count(b"\n", 0, second.start()) + 3
        raise Refusal(_("A second table starts on line {line}. Give one table at a time.").format(line=line))
    end = below.find(b"\n\n", max(below.rfind(b"|"), 0))  # prose may follow the table
    below = below if end < 0 else below[:end]
    return above.replace(b"**", b"") + (_BOLD.sub(rb"\1", below) if b"*" in below else below)
