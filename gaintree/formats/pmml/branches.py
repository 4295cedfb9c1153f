"""Turn a PMML node, which takes the first child that fits, into splits on one feature each."""

import math
from itertools import groupby, pairwise
from typing import NamedTuple

from gaintree.formats.given import Node
from gaintree.formats.pmml.fields import Field
from gaintree.formats.pmml.predicates import Predicates, Test, no_cut

Branch = tuple[Test, Node]


class _Range(NamedTuple):
    low: float
    high: float
    node: Node


def split(branches: list[Branch], rest: Node | None, answer: str | float | None, tests: Predicates) -> Node:
    """`rest` takes the rows that fit no branch. Without it, they get `answer`."""
    runs = [list(run) for _column, run in groupby(branches, lambda branch: branch[0].field.column)]
    for run in reversed(runs):
        field = run[0][0].field
        rest = (
            _by_value(field, run, rest, answer, tests)
            if field.categories
            else _by_cuts(field, run, rest, answer)
        )
    return rest or Node(answer, rows=0)


def _by_value(
    field: Field, branches: list[Branch], rest: Node | None, answer: str | float | None, tests: Predicates
) -> Node | None:
    taken: set[str] = set()
    children = []
    for test, node in branches:
        if values := test.values - taken:
            node.values = sorted(values)
            children.append(node)
            taken |= values
    if not children:
        return rest
    if rest and tests.others(field, taken):
        rest.rest = True
        children.append(rest)
    return Node(answer, feature=field.column, children=children)


def _by_cuts(field: Field, branches: list[Branch], rest: Node | None, answer: str | float | None) -> Node:
    ranges, end, gaps = [], -math.inf, 0
    for one in [*_disjoint(field, branches), _Range(math.inf, math.inf, Node())]:
        if end < one.low:
            ranges.append(_Range(end, one.low, rest or Node(answer, rows=0)))
            gaps += 1
        ranges.append(one)
        end = one.high
    if rest and gaps > 1:
        raise no_cut(field)
    return _halved(field, ranges[:-1], answer)


def _disjoint(field: Field, branches: list[Branch]) -> list[_Range]:
    """In rising order, each without what an earlier branch has taken."""
    ranges = [_Range(test.low, test.high, node) for test, node in branches if test.low < test.high]
    rising = sorted(ranges, key=lambda one: one.low)
    if all(one.high <= other.low for one, other in pairwise(rising)):
        return rising
    low, high, cut_off = -math.inf, math.inf, []  # the numbers that are left
    for one in ranges:
        left = _Range(max(one.low, low), min(one.high, high), one.node)
        if left.low >= left.high:
            continue
        if left.low == low:
            low = left.high
        elif left.high == high:
            high = left.low
        else:
            raise no_cut(field)
        cut_off.append(left)
    return sorted(cut_off, key=lambda one: one.low)


def _halved(field: Field, ranges: list[_Range], answer: str | float | None = None) -> Node:
    """Halving keeps the tree, and this recursion, shallow."""
    if len(ranges) == 1:
        return ranges[0].node
    middle = len(ranges) // 2
    halves = [_halved(field, ranges[:middle]), _halved(field, ranges[middle:])]
    return Node(answer, feature=field.column, cut=ranges[middle].low, children=halves)
