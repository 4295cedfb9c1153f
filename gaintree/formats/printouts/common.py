"""What the readers of printouts share: their refusals, and the reading of lists of counts and values."""

import math
import re
from collections.abc import Iterable, Sequence

from gaintree.errors import Refusal
from gaintree.formats.given import Node
from gaintree.i18n import _
from gaintree.tables.values.spelling import excerpt, tidy

MOST_READINGS = 20  # of one line; with more it is refused untried
_BRACKETED = r"[(\[][^()\[\]]{0,100}+[)\]]"


def unreadable(line: str) -> Refusal:
    message = _("The tree cannot be read at “{text}”. Paste all of it, just as it was printed.")
    return Refusal(message.format(text=excerpt(line)))


def ambiguous(line: str) -> Refusal:
    message = _("“{text}” can be read in more than one way. Take the signs out of its names and values.")
    return Refusal(message.format(text=excerpt(line)))


def several_trees() -> Refusal:
    return Refusal(_("This text holds several trees. Open one at a time."))


def shared_length(texts: Sequence[str]) -> int:
    """How many characters they all start with."""
    first, last = min(texts), max(texts)
    return next((at for at, letter in enumerate(first) if letter != last[at]), len(first))


def outside_brackets(text: str) -> str:
    """The text, with blanks in the place of what is in brackets."""
    return re.sub(_BRACKETED, lambda found: "_" * len(found[0]), text)


def split_values(text: str, separator: str) -> list[str]:
    """Split at a pattern, but not within a value such as `(0,10]`."""
    values, start = [], 0
    for found in re.finditer(separator, outside_brackets(text)):
        values.append(tidy(text[start : found.start()]))
        start = found.end()
    return [*values, tidy(text[start:])]


def class_order(nodes: Iterable[tuple[str, Sequence[float]]]) -> list[str | None]:
    """Name the places in lists of counts or shares, from each node's answer and its list.

    The answer is the first of the greatest. A class that is never the answer stays None, and the result
    is empty if the answers do not follow the lists.
    """
    lists = sorted(nodes, key=lambda node: node[1].count(max(node[1])))  # ties last, as they tell least
    order: list[str | None] = [None] * len(lists[0][1])
    places: dict[str, int] = {}
    for answer, amounts in lists:
        if len(amounts) != len(order):
            return []
        most = max(amounts)
        if answer not in places:
            free = [at for at, amount in enumerate(amounts) if amount == most and order[at] is None]
            if not free:
                return []
            places[answer], order[free[0]] = free[0], answer
        if amounts[places[answer]] != most:
            return []
    return order


def set_counts(leaves: dict[Node, list[float]], order: Sequence[str | None]) -> bool:
    """Give the leaves their counts, if each has some and every class that has rows has a name."""
    named = bool(order) and all(
        any(counts) and all(name is not None or not count for name, count in zip(order, counts, strict=True))
        for counts in leaves.values()
    )
    for leaf, counts in leaves.items() if named else ():
        leaf.counts = {name: count for name, count in zip(order, counts, strict=True) if name is not None}
    return named


def means_add_up(nodes: Iterable[Node]) -> bool:
    """Whether each mean is just that of its children, which it is not once they have been rounded."""

    def total(node: Node) -> float:
        return (node.rows or 0) * float(node.answer or 0)

    inner = (node for node in nodes if node.children)
    return all(math.isclose(total(node), sum(map(total, node.children)), abs_tol=1e-12) for node in inner)
