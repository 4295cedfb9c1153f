"""Escape text and align columns for a terminal."""

import unicodedata
from collections.abc import Sequence


def one_line(text: str) -> str:
    """Spell out line ends and the codes that a terminal would obey."""
    if text.isprintable():
        return text
    return "".join(repr(letter)[1:-1] if unicodedata.category(letter) == "Cc" else letter for letter in text)


def _width(text: str) -> int:
    return sum(2 if unicodedata.east_asian_width(c) in "WF" else not unicodedata.combining(c) for c in text)


def aligned(rows: Sequence[Sequence[str]]) -> str:
    """Columns of figures between a column of names and a column of remarks."""
    rows = [[one_line(cell) for cell in row] for row in rows]
    widths = [max(map(_width, column)) for column in zip(*rows, strict=True)]
    lines = []
    for name, *cells, remark in rows:
        padded = [" " * (width - _width(cell)) + cell for cell, width in zip(cells, widths[1:], strict=False)]
        lines.append("  ".join([name + " " * (widths[0] - _width(name)), *padded, remark]).rstrip() + "\n")
    return "".join(lines)
