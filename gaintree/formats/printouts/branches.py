"""Parse an indented outline, as C4.5, Weka and gaintree print it, into branches that still hold text."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import islice

from gaintree.formats.given import preorder
from gaintree.formats.printouts.common import MOST_READINGS, ambiguous, shared_length, unreadable
from gaintree.formats.printouts.detection import ROWS, SIGN
from gaintree.tables.values.spelling import tidy

_BARS = re.compile(r"\s*+(?:\|\s++)*+")
_SUBTREE = re.compile(r"Subtree \[(S[0-9]++)\]")
_REFERENCE = re.compile(r"(?: ?:)? ?\[(S[0-9]++)\]$")


@dataclass(slots=True, eq=False)
class Branch:
    """`outlook = sunny: no (5.0/2.0)` has a feature, a sign, a value, an answer, rows and errors."""

    line: str
    feature: str = ""
    sign: str = ""
    value: str = ""
    answer: str = ""
    rows: float | None = None
    errors: float = 0
    children: list["Branch"] = field(default_factory=list)


def parse(lines: list[str], has_rows: bool, classes: Sequence[str] = ()) -> list[Branch]:
    """The branches in preorder, after one that stands for the root. Text after the tree is passed over."""
    root = Branch(tidy(lines[0]))
    if not root.line.startswith(": ") and len(lines) > 1:
        _nest(root, lines)
    branches = preorder(root)
    leaves = [branch for branch in branches if not branch.children]
    if has_rows:
        _take_rows(leaves)
    if not root.children:
        root.answer = root.line.removeprefix(": ")
        return branches
    for branch in branches:
        if branch.children:
            _take_signs(branch.children)
    _take_answers(branches, set(classes))
    return branches


def _nest(root: Branch, lines: list[str]) -> None:
    path = [root]
    subtrees: dict[str, Branch] = {}
    referring: list[Branch] = []
    for at, line in enumerate(lines):
        bars = _BARS.match(line)
        depth, text = (bars[0].count("|"), tidy(line[bars.end() :])) if bars else (0, "")
        if heading := _SUBTREE.fullmatch(text):
            path = [subtrees.setdefault(heading[1], Branch(text))]
        elif not depth and not SIGN.search(text):
            if not root.children or any(later.lstrip().startswith("|") for later in lines[at:]):
                raise unreadable(text)
            break
        elif depth >= len(path):
            raise unreadable(text)
        else:
            path[depth + 1 :] = [Branch(text)]
            path[depth].children.append(path[-1])
            referring += path[-1:] if text.endswith("]") else []
    for branch in referring:
        if not branch.children and (found := _REFERENCE.search(branch.line)) and found[1] in subtrees:
            branch.line, branch.children = branch.line[: found.start()], subtrees.pop(found[1]).children
    if subtrees or not root.children:
        raise unreadable(next(iter(subtrees.values()), root).line)


def _take_rows(leaves: list[Branch]) -> None:
    for leaf in leaves:
        if not (found := ROWS.search(leaf.line)):
            raise unreadable(leaf.line)
        leaf.rows, leaf.errors = _weight(found[1]), _weight(found[2] or "0")
        if leaf.errors > leaf.rows:
            raise unreadable(leaf.line)
        leaf.line = leaf.line[: found.start()]


def _weight(text: str) -> float:
    number = float(text.removeprefix("<").replace(",", ""))
    return number / 2 if text.startswith("<") else number


def _take_signs(siblings: list[Branch]) -> None:
    """They all start with the name of the feature, which may hold signs itself, as their values may."""
    first = siblings[0].line
    shared = shared_length([branch.line for branch in siblings])
    ends = [sign.start() for sign in islice(SIGN.finditer(first), MOST_READINGS) if sign.start() < shared]
    ends = [end for end in ends if all(SIGN.match(branch.line, end) for branch in siblings)]
    if not ends:
        raise unreadable(siblings[-1].line)
    if len({branch.line[ends[-1] : ends[-1] + 3] for branch in siblings}) == 1:  # else the signs differ there
        ends = [end for end in ends if first.startswith((" = ", " in "), end)] or ends
        if len(ends) > 1:
            raise ambiguous(first)
    for branch in siblings:
        branch.feature = first[: ends[-1]]
        branch.sign, _space, branch.value = branch.line[ends[-1] + 1 :].partition(" ")


def _readings(leaf: Branch) -> Iterator[tuple[str, str]]:
    """The ways to take its text as a value and an answer."""
    for colon in islice(re.finditer(": ", leaf.value), MOST_READINGS if leaf.sign[0] not in "<>" else 1):
        yield leaf.value[: colon.start()].rstrip(), leaf.value[colon.end() :]


def _take_answers(branches: list[Branch], classes: set[str]) -> None:
    """Where a value or a class holds a colon, the list of classes or the other lines say which."""
    values = {(branch.feature, branch.value) for branch in branches if branch.children}
    answers, unclear = set(), []
    for leaf in (branch for branch in branches if not branch.children):
        if not (ways := [*_readings(leaf)]):
            raise unreadable(leaf.line)
        if len(ways := [way for way in ways if way[1] in classes] or ways) > 1:
            unclear.append(leaf)
        else:
            ((leaf.value, leaf.answer),) = ways
            values.add((leaf.feature, leaf.value))
            answers.add(leaf.answer)
    for leaf in unclear:
        ways = [way for way in _readings(leaf) if (leaf.feature, way[0]) in values or way[1] in answers]
        if len(ways) != 1:
            raise ambiguous(leaf.line)
        ((leaf.value, leaf.answer),) = ways
