"""Which values go where, for the exports that classify by themselves."""

import math
from collections.abc import Iterator

from webapp.engine.model import Feature, Notation
from webapp.engine.notation import show_number
from webapp.engine.predict import routes
from webapp.engine.tree import NONE, Tree
from webapp.errors import Refusal
from webapp.i18n import _
from webapp.tables.features import shown_numbers
from webapp.tables.spelling import DASHES, GAPS, NOT_AVAILABLE, tidy

LONGEST = 20_000_000  # characters of an export that repeats each leaf's whole path


def taken(tree: Tree, node: int) -> dict[int, list[int]]:
    """For each child of a question about categories or bins, the codes that take it."""
    found = {child: tree.codes(child) for child in tree.children(node)}
    otherwise = int(routes(tree).otherwise[node])
    if otherwise != NONE:
        others = {code for child, codes in found.items() if child != otherwise for code in codes}
        found[otherwise] = [code for code in range(len(tree.asks(node).values or ())) if code not in others]
    return found


def numbered(feature: Feature) -> dict[float, int]:
    """The categories that a number finds, as 1.0 finds "1", with their codes."""
    codes: dict[float, list[int]] = {}
    for code, number in enumerate(shown_numbers(feature.values or (), notation(feature)).tolist()):
        codes.setdefault(number, []).append(code)
    return {number: found[0] for number, found in codes.items() if len(found) == 1 and math.isfinite(number)}


def notation(feature: Feature) -> Notation:
    return feature.notation or Notation()


def points_mark_thousands(feature: Feature) -> bool:
    """Whether the text 1.234 is more than a thousand."""
    return notation(feature).grouped and notation(feature).decimal == ","


def comparable(number: float, feature: Feature) -> float | str:
    """A number as it is, and a date in ISO form, which sorts as the dates do."""
    return float(number) if notation(feature).kind == "number" else show_number(number, feature.notation)


def gap_marks(feature: Feature) -> list[str]:
    """What stands for a gap unless it is a category, in lower case."""
    return sorted(GAPS | DASHES | NOT_AVAILABLE | {tidy(mark).lower() for mark in notation(feature).missing})


def steps(tree: Tree, node: int) -> list[int]:
    """The branches from the root to a node, without the cuts that a later one makes needless."""
    kept: list[int] = []
    tightest: dict[tuple[int, int], float] = {}
    for step in reversed(tree.path(node)[1:]):
        parent = int(tree.parent[step])
        if tree.asks(parent).numeric:
            sign = 1 if step == parent + 1 else -1
            side, bound = (int(tree.feature[parent]), sign), sign * tree.threshold[parent]
            if bound >= tightest.get(side, math.inf):
                continue
            tightest[side] = bound
        kept.append(step)
    return kept[::-1]


def bounded(parts: Iterator[str]) -> str:
    kept, length = [], 0
    for part in parts:
        kept.append(part)
        if (length := length + len(part)) > LONGEST:
            raise Refusal(_("This tree is too large for this format. Python and JSON hold any tree."))
    return "".join(kept)
