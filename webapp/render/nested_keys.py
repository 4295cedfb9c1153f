"""What the keys of a nested dict mean: categories, the two sides of a cut, or bins."""

import re
from itertools import pairwise
from typing import NamedTuple

import pyarrow as pa

from webapp.engine.model import Feature, Notation
from webapp.errors import Refusal
from webapp.i18n import _
from webapp.tables.dates import is_date, read_dates
from webapp.tables.numerals import read_numbers
from webapp.tables.spelling import excerpt

_SIDE = re.compile(r"(<=|≤|>) ?(.+)")
_BIN = re.compile(r"\((.+), (.+)\]")
FOLDED = ("any other value", "其他取值")  # the key of folded empty leaves, in each language


class Keys(NamedTuple):
    """Those of one question."""

    values: list[list[str]]  # for each branch; none under a cut
    cut: float | None = None
    swapped: bool = False  # `>` is written first


def read_keys(name: str, questions: list[list[str]]) -> tuple[Feature, list[Keys]]:
    """A feature, from the keys of all the questions that ask for it."""
    for keys in questions:
        if unclear := [key for key in keys if key in FOLDED or (len(keys) == 2 and key.startswith("!= "))]:
            message = _(
                "The branch “{key}” of “{name}” does not say which values take it. Open the tree's JSON."
            )
            raise Refusal(message.format(key=excerpt(unclear[0]), name=excerpt(name)))
    return _cuts(name, questions) or _bins(name, questions) or _categories(name, questions)


def _cuts(name: str, questions: list[list[str]]) -> tuple[Feature, list[Keys]] | None:
    cuts = []
    for keys in questions:
        sides = [found for key in keys if (found := _SIDE.fullmatch(key))]
        if not (len(sides) == len(keys) == 2 and sides[0][2] == sides[1][2]):
            return None
        if (sides[0][1] == ">") == (sides[1][1] == ">"):
            return None
        cuts.append(sides[0][2])
    if not (read := _numbers(cuts)):
        return None
    numbers, notation = read
    sided = [Keys([], cut, keys[0][0] == ">") for cut, keys in zip(numbers, questions, strict=True)]
    return Feature(name, None, notation), sided


def _bins(name: str, questions: list[list[str]]) -> tuple[Feature, list[Keys]] | None:
    """Where every key is `<= a`, `(a, b]` or `> b`, or several of them."""
    branches = [
        [re.findall(r"\([^\]]{,100}\]|[^, ][^,]*", key) or [key] for key in keys] for keys in questions
    ]
    spans: dict[str, tuple[str | None, str | None]] = {}
    for part in {part for keys in branches for parts in keys for part in parts}:
        if found := _BIN.fullmatch(part):
            spans[part] = found[1], found[2]
        elif found := _SIDE.fullmatch(part):
            spans[part] = (found[2], None) if found[1] == ">" else (None, found[2])
        else:
            return None
    texts = sorted({end for span in spans.values() for end in span if end})
    if not (read := _numbers(texts)) or len(set(read[0])) < len(texts):
        return None
    edges = sorted(zip(read[0], texts, strict=True))
    ends = [None, *(text for _number, text in edges), None]
    bins = {(low, high): _bin(low, high) for low, high in pairwise(ends)}
    if not set(spans.values()) <= bins.keys():
        return None
    keys = [_checked(name, [[bins[spans[part]] for part in parts] for parts in one]) for one in branches]
    return Feature(name, tuple(bins.values()), read[1], tuple(number for number, _text in edges)), keys


def _bin(low: str | None, high: str | None) -> str:
    return f"({low}, {high}]" if low and high else f"> {low}" if low else f"<= {high}"


def _categories(name: str, questions: list[list[str]]) -> tuple[Feature, list[Keys]]:
    """Where every question has two branches, `a, b` is a subset, as CART writes it."""
    branches = [[key.split(", ") for key in keys] for keys in questions]
    if not all(len(keys) == 2 and not set(keys[0]) & set(keys[1]) for keys in branches):
        branches = [[[key] for key in keys] for keys in questions]
    values = tuple(dict.fromkeys(value for keys in branches for parts in keys for value in parts))
    return Feature(name, values), [_checked(name, keys) for keys in branches]


def _checked(name: str, branches: list[list[str]]) -> Keys:
    seen: set[str] = set()
    for value in (value for values in branches for value in values):
        if value in seen:
            message = _("“{name}” has the branch “{value}” twice.")
            raise Refusal(message.format(name=excerpt(name), value=excerpt(value)))
        seen.add(value)
    return Keys(branches)


def _numbers(texts: list[str]) -> tuple[list[float], Notation] | None:
    """The numbers or the dates that these are, if they all are."""
    if not texts:
        return None
    cells = pa.array(texts, pa.string())
    figures = read_dates(cells) if all(map(is_date, texts)) else read_numbers(cells)
    if "point" in figures.ways:  # a tree writes decimal points
        figures = figures.ways["point"]
    numbers: list[float] = figures.numbers.tolist()
    return (numbers, figures.notation) if all(abs(number) < float("inf") for number in numbers) else None
