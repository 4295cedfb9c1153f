"""Read what scikit-learn's `export_text` prints."""

import re

from gaintree.engine.recipe import DEEPEST
from gaintree.engine.tree import Tree
from gaintree.formats.given import Node
from gaintree.formats.nested.parser import too_deep
from gaintree.formats.printouts.common import class_order, set_counts, several_trees, unreadable
from gaintree.formats.printouts.detection import NUMBER
from gaintree.formats.printouts.sklearn_common import cut_of, multi_output, printed_tree, truncated
from gaintree.tables.values.spelling import tidy

_LINE = re.compile(r"\s*+((?:\|\s*+)++)-++ (.*)")
_SIDE = re.compile(rf"(.+) (<=|>) ({NUMBER}|inf)")
_NUMBERS = rf"\[({NUMBER}(?:, {NUMBER})*+)\]"
_CLASS = re.compile(rf"(?:weights: {_NUMBERS} )?class: (.+)")
_VALUE = re.compile(rf"value: {_NUMBERS}")


def read(lines: list[str]) -> Tree:
    reader = _Reader(lines)
    root = reader.node(1)
    if reader.lines:
        raise several_trees() if reader.lines[-1][0] == 1 else unreadable(reader.lines[-1][1])
    weights = reader.weights
    order = class_order((str(leaf.answer), weights[leaf]) for leaf in weights) if weights else []
    return printed_tree(root, order, set_counts(weights, order), min(reader.decimals, default=None))


class _Reader:
    def __init__(self, lines: list[str]) -> None:
        found = [match for line in lines if (match := _LINE.match(line))]
        self.lines = [(match[1].count("|"), tidy(match[2])) for match in reversed(found)]  # the next is last
        self.last = self.lines[-1][1] if self.lines else ""
        self.weights: dict[Node, list[float]] = {}
        self.decimals: set[int] = set()
        self.kinds: set[tuple[bool, bool]] = set()

    def _take(self, depth: int) -> str:
        if not self.lines:
            raise unreadable(self.last)
        found, self.last = self.lines.pop()
        if found != depth:
            raise unreadable(self.last)
        return self.last

    def node(self, depth: int) -> Node:
        if depth > DEEPEST + 1:
            raise too_deep()
        text = self._take(depth)
        if not self.lines or self.lines[-1][0] <= depth:
            return self._leaf(text)
        if not (side := _SIDE.fullmatch(text)) or side[2] != "<=":
            raise unreadable(text)
        low = self.node(depth + 1)
        if self._take(depth) != f"{side[1]} > {side[3]}":
            raise unreadable(self.last)
        if side[3] != "inf":
            self.decimals.add(min(len(side[3].partition(".")[2]), 99))
        return Node(feature=side[1], cut=cut_of(side[3]), children=[low, self.node(depth + 1)])

    def _leaf(self, text: str) -> Node:
        if text.startswith("truncated branch"):
            raise truncated()
        value, named = _VALUE.fullmatch(text), _CLASS.fullmatch(text)
        self.kinds.add((bool(value), bool(named and named[1])))
        if len(self.kinds) > 1:
            raise unreadable(text)
        if value:
            if "," in value[1]:
                raise multi_output()
            return Node(float(value[1]))
        if not named:
            raise unreadable(text)
        leaf = Node(named[2])
        if named[1]:
            self.weights[leaf] = [*map(float, named[1].split(","))]
            leaf.rows = sum(self.weights[leaf]) or None
        return leaf
