"""Read what R prints for a tree of rpart, of classes or of amounts."""

import re
from decimal import Decimal
from itertools import product
from typing import NamedTuple

from gaintree.engine.model import Source
from gaintree.engine.recipe import Recipe
from gaintree.engine.tree import Tree
from gaintree.formats.given import Node, below, tree_of
from gaintree.formats.printouts import common
from gaintree.formats.printouts.common import ambiguous, outside_brackets, several_trees, unreadable
from gaintree.formats.printouts.detection import NUMBER
from gaintree.tables.values.spelling import tidy

USUAL_DIGITS = 7
MANY_CLASSES = 5  # from this many on, shares are printed with two digits
_START = re.compile(r"\s*+([0-9]{1,10})\) ++(?=[^\s*])")
_ROWS = r"[0-9]{1,15}|[1-9](?:\.[0-9]{1,9})?e\+0[5-9]"  # R writes 100000 as 1e+05
_SHARES = re.compile(rf" \( ?({NUMBER}(?: {NUMBER})++) ?\)$")
_AMOUNTS = re.compile(rf"(.+) ({_ROWS}) ({NUMBER}) ({NUMBER})")
_ROWS_AND_LOSS = re.compile(rf"(?<!<) (?=({_ROWS}) ({NUMBER}) )")
_SIDE = re.compile(rf"(.+)(< |>=) ?({NUMBER})")


class _Line(NamedTuple):
    split: str
    rows: float
    loss: str  # or the deviance
    answer: str
    shares: list[str]
    is_leaf: bool


def read(text_lines: list[str]) -> Tree:
    lines = _numbered(_unwrapped(text_lines))
    nodes = {number: _node(line) for number, line in lines.items()}
    for number, line in lines.items():
        if not line.is_leaf:
            _split(nodes[number], {nodes[n]: lines[n].split for n in (2 * number, 2 * number + 1)})
    whole = all(n.rows == sum(child.rows or 0 for child in n.children) for n in nodes.values() if n.children)
    order: list[str | None] = []
    if lines[1].shares:
        order = common.class_order((line.answer, [*map(float, line.shares)]) for line in lines.values())
        leaves = {nodes[number]: _counts(line, order) for number, line in lines.items() if line.is_leaf}
        whole = whole and common.set_counts(leaves, order)
    source = Source(
        "rpart", counted=whole, blends=False, digits=_digits([*lines.values()], [*nodes.values()])
    )
    return tree_of(nodes[1], source, Recipe(preset="cart"), classes=[name for name in order if name])


def _unwrapped(lines: list[str]) -> list[str]:
    """A line for each node. A terminal breaks lines anywhere, at one width; an editor only at a space."""
    pieces: list[list[str]] = []
    for line in lines:
        if _START.match(line):
            pieces.append([line])
        elif pieces and not pieces[-1][-1].rstrip().endswith("*"):
            pieces[-1].append(line)
    width = max((len(line) for piece in pieces for line in piece), default=0)
    anywhere = all(len(line) >= width - 1 for piece in pieces for line in piece[:-1])
    return [
        tidy("".join(line if anywhere and len(line) == width else f"{line} " for line in piece))
        for piece in pieces
    ] or lines[-1:]


def _numbered(texts: list[str]) -> dict[int, _Line]:
    """The children of node n are 2n and 2n + 1."""
    unread: dict[int, str] = {}
    for text in texts:
        if not (start := _START.match(text)):
            raise unreadable(text)
        if (number := int(start[1])) in unread:
            raise several_trees() if number == 1 else unreadable(text)
        unread[number] = text[start.end() :]
    if not (roots := [line for line in _readings(unread.pop(1, texts[0])) if line.split == "root"]):
        raise unreadable(texts[0])
    lines, todo = {1: roots[0]}, [1]
    while todo:
        if not (parent := lines[number := todo.pop()]).is_leaf:
            two = [2 * number, 2 * number + 1]
            if not all(child in unread for child in two):
                raise unreadable(f"{number}) {parent.split}")
            lines |= zip(two, _children(parent, *map(unread.pop, two)), strict=True)
            todo += two
    if unread:
        raise unreadable(next(iter(unread.values())))
    return lines


def _children(parent: _Line, first: str, second: str) -> tuple[_Line, _Line]:
    """A value and a class may hold numbers too. Then the rows must add up, and the losses fit the shares."""
    pairs = [*product(_readings(first), _readings(second))]
    pairs = [(one, other) for one, other in pairs if one.rows + other.rows == parent.rows] or pairs
    if len(pairs) > 1 and len(pairs := [pair for pair in pairs if all(map(_loss_fits, pair))]) != 1:
        raise ambiguous(first)
    if any(len(line.shares) != len(parent.shares) for line in pairs[0]):
        raise unreadable(first)
    return pairs[0]


def _loss_fits(line: _Line) -> bool:
    wrong = 1 - max(map(float, line.shares), default=0)
    return abs(line.rows * wrong - float(line.loss)) <= 0.006 * line.rows


def _readings(text: str) -> list[_Line]:
    body, is_leaf = text.removesuffix("*").rstrip(), text.endswith("*")
    if not (found := _SHARES.search(body)):
        if not (amounts := _AMOUNTS.fullmatch(body)) or not float(amounts[2]):
            raise unreadable(text)
        return [_Line(amounts[1], float(amounts[2]), amounts[3], amounts[4], [], is_leaf)]
    body, shares = body[: found.start()], found[1].split()
    ways = [*_ROWS_AND_LOSS.finditer(body)]
    if not ways or not all(0 <= float(share) <= 1 for share in shares):
        raise unreadable(text)
    if len(ways) > common.MOST_READINGS:
        raise ambiguous(text)
    return [
        _Line(body[: at.start()], float(at[1]), at[2], body[at.end(2) + 1 :], shares, is_leaf) for at in ways
    ]


def _node(line: _Line) -> Node:
    if line.shares:
        return Node(line.answer, line.rows)
    return Node(float(line.answer), line.rows, variance=float(line.loss) / line.rows)


def _split(node: Node, branches: dict[Node, str]) -> None:
    first, second = branches.values()
    one, other = _SIDE.fullmatch(first), _SIDE.fullmatch(second)
    node.children = [*branches]
    if one and other and one[1] == other[1] and not one[1].endswith("="):
        if "=" not in outside_brackets(one[1]):
            if one[2] == other[2] or one[3] != other[3]:
                raise unreadable(second)
            node.feature, node.cut = one[1].strip(), below(float(one[3]))
            node.children = node.children[:: 1 if one[2] == "< " else -1]
            return
        if one[3] == other[3]:
            raise ambiguous(first)
    end = outside_brackets(first[: common.shared_length([first, second])]).find("=")
    if end < 0:
        raise unreadable(second)
    node.feature = first[:end].strip()
    # rpart puts no space after its commas, unless the values start with one, as read.csv leaves them.
    comma = "," if first[end + 1 :].startswith(" ") else ",(?! )"
    for child, text in branches.items():
        child.values = common.split_values(text[end + 1 :], comma)
    values = [value for child in branches for value in child.values]
    if len(set(values)) < len(values):
        raise ambiguous(first)


def _counts(line: _Line, order: list[str | None]) -> list[float]:
    """Empty where the shares have too few digits to tell, or are not of rows, as with weights or priors."""
    if not order:
        return []
    counts: list[float] = []
    for name, share in zip(order, line.shares, strict=True):
        about, doubt = line.rows * float(share), line.rows * _rounding(share, len(order))
        count = line.rows - float(line.loss) if name == line.answer else round(about)
        if abs(count - about) > doubt + 1e-9 or (doubt >= 0.5 and name != line.answer):
            return []
        counts.append(count)
    return counts if sum(counts) == line.rows else []


def _rounding(share: str, classes: int) -> float:
    if not float(share):
        return 0
    return 0.5 * 10.0 ** (Decimal(share).adjusted() - 1 if classes >= MANY_CLASSES else _last_place(share))


def _last_place(number: str) -> int:
    return int(Decimal(number).as_tuple().exponent)


def _significant(number: str) -> int:
    return len(Decimal(number).normalize().as_tuple().digits)


def _digits(lines: list[_Line], nodes: list[Node]) -> int:
    """What `digits` the tree was printed with, as far as its numbers show."""
    seen = [_significant(side[3]) for line in lines if (side := _SIDE.fullmatch(line.split))]
    shares = [share for line in lines for share in line.shares]
    if not shares:
        seen += [_significant(number) for line in lines for number in (line.loss, line.answer)]
        least = USUAL_DIGITS if common.means_add_up(nodes) else 1
    elif len(lines[0].shares) < MANY_CLASSES:  # these have that many decimals, or more for a small share
        least = min(-_last_place(share) if share[-1] == "0" else _significant(share) for share in shares)
    else:
        least = USUAL_DIGITS
    return min(max(1, least, *seen), 99)
