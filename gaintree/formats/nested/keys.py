"""Write and parse the keys of a nested dict: categories, the two sides of a threshold, or bins."""

import json
import math
import re
from collections.abc import Sequence
from itertools import chain, pairwise
from typing import NamedTuple

import pyarrow as pa

from gaintree.engine.model import Feature, Notation
from gaintree.errors import Refusal
from gaintree.i18n import _
from gaintree.tables.values.dates import is_date, read_dates
from gaintree.tables.values.numbers import read_numbers
from gaintree.tables.values.spelling import excerpt, narrow

_SIDE = re.compile(r"(<=|≤|>) ?(.+)")
_BIN = re.compile(r"\((.+), (.+)\]")
_SIGNS = {"≤": "<=", "≦": "<=", "⩽": "<=", "≥": ">=", "≧": ">=", "⩾": ">="}
_COMPARISON = re.compile(rf"([<>]=?|[{''.join(_SIGNS)}]) ?(.+)")
_MEMBER = re.compile(r'"(?:[^"\\]|\\["\\])*+"|[^",]++')
_MEMBERS = re.compile(rf"(?:{_MEMBER.pattern})(?:, (?:{_MEMBER.pattern}))*+")
_LITERAL = "= "
FOLDED = ("any other value", "其他取值")  # the key of folded empty leaves, in each language


class Keys(NamedTuple):
    """The parsed keys of one split."""

    values: list[list[str]]  # for each branch; none under a cut
    cut: float | None = None
    swapped: bool = False  # `>` is written first


def write_keys(branches: Sequence[Sequence[str]]) -> list[str]:
    """For the categories of each branch of a question, a key that reads back as just those."""
    numeric = all(
        len(values) == 1 and (_comparison(values[0]) or _BIN.fullmatch(values[0])) for values in branches
    )

    def key(values: Sequence[str]) -> str:
        if len(values) > 1:
            return "in {" + ", ".join(map(_member, values)) + "}"
        unclear = numeric or values[0] in FOLDED or values[0].startswith((_LITERAL, "!= ", "in {"))
        return _LITERAL + values[0] if unclear else values[0]

    return [*map(key, branches)]


def _member(value: str) -> str:
    return value if re.fullmatch(r'[^",]+', value) else json.dumps(value, ensure_ascii=False)


def values_of(key: str) -> list[str]:
    """The categories that a key names."""
    if not (key.startswith("in {") and key.endswith("}") and _MEMBERS.fullmatch(key[4:-1])):
        return [key.removeprefix(_LITERAL)]
    members = re.findall(rf"({_MEMBER.pattern})(?:, |$)", key[4:-1])
    return [json.loads(member) if member[0] == '"' else member for member in members]


def read_keys(name: str, questions: list[list[str]]) -> tuple[Feature, list[Keys]]:
    """A feature, from the keys of all the questions that ask for it."""
    for keys in questions:
        if unclear := [key for key in keys if key in FOLDED or (len(keys) == 2 and key.startswith("!= "))]:
            message = _(
                "The branch “{key}” of “{name}” does not say which values take it. Open the tree's JSON."
            )
            raise Refusal(message.format(key=excerpt(unclear[0]), name=excerpt(name)))
    return _cuts(name, questions) or _bins(name, questions) or _categories(name, questions)


def _comparison(key: str) -> tuple[str, str] | None:
    found = _COMPARISON.fullmatch(narrow(key))
    return (_SIGNS.get(found[1], found[1]), found[2]) if found else None


def _sides(keys: list[str]) -> tuple[str, str, str] | None:
    """The two signs and the bound, if these keys are two comparisons with one bound."""
    if len(keys) != 2 or not (first := _comparison(keys[0])) or not (second := _comparison(keys[1])):
        return None
    if first[1] != second[1] and not ((read := _numbers([first[1], second[1]])) and len(set(read[0])) == 1):
        return None
    return first[0], second[0], first[1]


def _cuts(name: str, questions: list[list[str]]) -> tuple[Feature, list[Keys]] | None:
    sides = [found for keys in questions if (found := _sides(keys))]
    if len(sides) < len(questions) or not (read := _numbers([bound for *_signs, bound in sides])):
        return None
    numbers, notation = read
    sided = []
    for cut, (first, second, _bound) in zip(numbers, sides, strict=True):
        if {first, second} == {"<", ">="}:  # the same as at most the last number or date before it
            cut = math.nextafter(cut, -math.inf) if notation.kind == "number" else cut - 1
        elif {first, second} != {"<=", ">"}:
            return None
        sided.append(Keys([], cut, first[0] == ">"))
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
    for keys in questions:
        if (sides := _sides(keys)) and _numbers([sides[2]]):
            message = _(
                "The branches “{first}” and “{second}” of “{name}” are unclear. For a number, give each of "
                "its questions <= and >, or < and >=. For a category, write “= {first}”."
            )
            raise Refusal(message.format(first=excerpt(keys[0]), second=excerpt(keys[1]), name=excerpt(name)))
    branches = [[*map(values_of, keys)] for keys in questions]
    values = tuple(dict.fromkeys(value for keys in branches for parts in keys for value in parts))
    return Feature(name, values), [_checked(name, keys) for keys in branches]


def twice(name: str, value: str) -> Refusal:
    message = _("“{name}” has the branch “{value}” twice.")
    return Refusal(message.format(name=excerpt(name), value=excerpt(value)))


def _checked(name: str, branches: list[list[str]]) -> Keys:
    seen: set[str] = set()
    for value in chain(*branches):
        if value in seen:
            raise twice(name, value)
        seen.add(value)
    return Keys(branches)


def _numbers(texts: list[str]) -> tuple[list[float], Notation] | None:
    """The numbers or the dates that these are, if they all are."""
    if not texts:
        return None
    cells = pa.array(texts, pa.string())
    parsed = read_dates(cells) if all(map(is_date, texts)) else read_numbers(cells)
    if "point" in parsed.ways:  # a tree writes decimal points
        parsed = parsed.ways["point"]
    numbers: list[float] = parsed.numbers.tolist()
    return (numbers, parsed.notation) if all(abs(number) < float("inf") for number in numbers) else None
