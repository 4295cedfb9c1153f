"""Helpers for the exports that predict (Python, SQL, rules): which values take which branch."""

import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

from gaintree.engine.model import Feature, Notation
from gaintree.engine.notation import show_number
from gaintree.engine.predict import routes
from gaintree.engine.tree import NONE, Tree
from gaintree.errors import Refusal
from gaintree.i18n import _
from gaintree.tables.values.spelling import DASHES, MISSING_MARKS, NOT_AVAILABLE, key, tidy

LONGEST = 20_000_000  # characters of an export that repeats each leaf's whole path
# Pairs of categories that a program may keep as false and true.
BOOLEANS = "false/true f/t no/yes n/y 0/1 0.0/1.0 off/on 否/是 无/有 假/真 nein/ja falsch/wahr"


class _Condition(NamedTuple):
    side: tuple[int, int]  # the feature, and 1 below its cut or -1 above
    bound: float  # the less, the tighter
    test: str


def taken(tree: Tree, node: int) -> dict[int, list[int]]:
    """For each child of a question about categories or bins, the codes that take it."""
    found = {child: tree.codes(child) for child in tree.children(node)}
    otherwise = int(routes(tree).otherwise[node])
    if otherwise != NONE:
        others = {code for child, codes in found.items() if child != otherwise for code in codes}
        found[otherwise] = [
            code for code in range(len(tree.split_feature(node).values or ())) if code not in others
        ]
    return found


def categorical(feature: Feature) -> bool:
    return not feature.numeric and feature.edges is None


def booleans(feature: Feature) -> list[int]:
    """The codes of the categories that mean false and true, if the feature has those two and no other."""
    keys = [key(value) for value in feature.values or ()] if len(feature.values or ()) == 2 else []
    for pair in (words.split("/") for words in BOOLEANS.split()):
        if set(pair) == set(keys):
            return [keys.index(word) for word in pair]
    return []


def clock_times(feature: Feature) -> dict[str, int]:
    """The codes of categories such as 8:00, by how SQL and Python write that time: 08:00:00."""
    codes: dict[str, int] = {}
    for code, value in enumerate(feature.values or ()):
        if time := re.fullmatch(r"([0-9]{1,2})(:[0-9]{2})(:[0-9]{2})?", value):
            codes.setdefault(time[1].zfill(2) + time[2] + (time[3] or ":00"), code)
    return {text: code for text, code in codes.items() if text not in (feature.values or ())}


def notation(feature: Feature) -> Notation:
    return feature.notation or Notation()


def points_mark_thousands(feature: Feature) -> bool:
    """Whether the text 1.234 is more than a thousand."""
    return notation(feature).grouped and notation(feature).decimal == ","


def comparable(number: float, feature: Feature) -> float | str:
    """A number as it is, and a date in ISO form, which sorts as the dates do."""
    return float(number) if notation(feature).kind == "number" else show_number(number, feature.notation)


def missing_marks(feature: Feature) -> list[str]:
    """The marks of a missing value, in lower case. A category of the same spelling comes first."""
    return sorted(
        MISSING_MARKS | DASHES | NOT_AVAILABLE | {tidy(mark).lower() for mark in notation(feature).missing}
    )


def paths(tree: Tree, test: Callable[[int], str]) -> Iterator[tuple[int, list[str]]]:
    """Each node with the tests on the way to it, without the cuts that a later one makes needless."""
    parents, features, cuts = tree.parent.tolist(), tree.feature.tolist(), tree.threshold.tolist()
    above: list[list[_Condition]] = [[]]  # the steps to each node on the way to this one
    yield 0, []
    for node, depth in enumerate(tree.depth[1:].tolist(), 1):
        parent = parents[node]
        sign = 1 if node == parent + 1 else -1
        side, bound = (features[parent], sign), sign * cuts[parent]  # NaN, without a cut, bounds nothing
        kept = [step for step in above[depth - 1] if not (step.bound >= bound and step.side == side)]
        above[depth:] = [[*kept, _Condition(side, bound, test(node))]]
        yield node, [step.test for step in above[depth]]


def bounded(parts: Iterator[str]) -> str:
    """Join the parts of an export, and refuse one that grows too long."""
    kept, length = [], 0
    for part in parts:
        kept.append(part)
        if (length := length + len(part)) > LONGEST:
            raise Refusal(_("This tree is too large for this format. Python and JSON hold any tree."))
    return "".join(kept)
