"""Recognise the headers of other tools: NumPy's comment `# a b c`, and Orange's names, types and flags."""

import re
from itertools import zip_longest
from typing import Literal

from gaintree.tables.grid import Declared, Record
from gaintree.tables.structure.header import HeaderTest, is_number_or_date, vote
from gaintree.tables.values.spelling import tidy

_KINDS = (
    dict.fromkeys(("c", "continuous", "numeric"), Declared("numbers"))
    | dict.fromkeys(("d", "discrete", "categorical"), Declared("text"))
    | dict.fromkeys(("s", "string", "text"), Declared("text", role="other"))
    | dict.fromkeys(("t", "time", ""), Declared())
)
_ROLES: dict[str, Literal["class", "other"]] = {"class": "class", "c": "class"}
_SETTING = re.compile(r"[^\s=]+=(?:\\.|\S)*")  # such as unit=cm


def commented_header(head: list[Record], is_header: HeaderTest | None) -> Record | None:
    """The last comment at the top, as names, if it is cut like the rows and no other header follows."""
    at = next((at for at, record in enumerate(head) if not record.cells[0].startswith("#")), 0)
    if not at:
        return None
    comment, first = [tidy(cell) for cell in head[at - 1].cells], [tidy(cell) for cell in head[at].cells]
    if len(comment) == len(first):
        # Above words, `# legs` is more likely the number of legs.
        if not all(map(is_number_or_date, first)) or (is_header and is_header(comment[:1])):
            return None
        names = [comment[0].removeprefix("# "), *comment[1:]]
    else:
        names = comment[1:] if comment[0] == "#" else []
    if len(names) != len(first) or any(is_number_or_date(name) or name.endswith(":") for name in names):
        return None
    below = [record.cells for record in head[at + 1 :]]
    if not any(map(is_number_or_date, first)) or (below and vote(first, below).header):
        return None
    return Record(head[at - 1].line, names)


_ROLES |= dict.fromkeys(("meta", "m", "ignore", "i", "weight", "w"), "other")


def orange_header(head: list[Record], tabs: bool) -> tuple[int, dict[int, Declared]] | None:
    """How many of the first rows are the header, and what they declare. A blank row of flags is not one."""
    if len(head) < 3 or not all(cell in _KINDS or " " in cell for cell in head[1].cells):
        return None
    kinds, count = head[1].cells, 3 if head[2].line == head[1].line + 1 else 2
    flags = [_SETTING.sub("", cell).split() for cell in head[2].cells] if count == 3 else []
    given = [flag for cell in flags for flag in cell]
    if not all(flag in _ROLES for flag in given):
        return None
    # Single letters may as well be values.
    if not any(len(flag) > 1 for flag in given):
        rows = [record.cells for record in head[count:]]
        named = any(kind in _KINDS and (len(kind) > 1 or tabs or given) for kind in kinds if kind)
        listed = zip(kinds, rows[0] if rows else [], strict=False)
        unlisted = any(" " in kind and cell not in (*kind.split(), "", "?") for kind, cell in listed)
        if not named or unlisted or vote(kinds, rows).data:
            return None
    declared = {}
    for at, (kind, cell) in enumerate(zip_longest(kinds, flags)):
        declared[at] = _KINDS.get(kind or "", Declared("text"))  # or else the kind lists the values
        if cell:
            declared[at] = declared[at]._replace(role=_ROLES[cell[0]])
    return count, declared
