"""A tree, a gain table or an answer as plain text, for a terminal."""

import unicodedata
from collections.abc import Sequence

from webapp import figures
from webapp.engine.tree import Tree
from webapp.render import labels


def one_line(text: str) -> str:
    """Spell out line ends and the codes that a terminal would obey."""
    if text.isprintable():
        return text
    return "".join(repr(letter)[1:-1] if unicodedata.category(letter) == "Cc" else letter for letter in text)


def outline(tree: Tree) -> str:
    """As C4.5 prints it: a leaf's class, then its rows and, after a slash, those of other classes."""

    def line(node: int) -> str:
        text = "|   " * (int(tree.depth[node]) - 1) + labels.condition(tree, node) if node else ""
        if tree.is_leaf(node):
            wrong = sum(
                weight for label, weight in tree.counts(node).items() if label != tree.prediction[node]
            )
            rows = figures.weight(tree.weight[node]) + (f"/{figures.weight(wrong)}" if wrong else "")
            text += f"{': ' if node else ''}{labels.answer(tree, node)}"
            text += f" ({rows})" if labels.counted(tree) else ""
        return one_line(text) + "\n"

    return "".join(map(line, range(len(tree) > 1, len(tree))))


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
