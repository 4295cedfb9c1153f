"""Parse the text of a nested dict, as JSON or as Python prints it. Nothing in it is run."""

import json
import re
from collections.abc import Iterator
from typing import NamedTuple

from gaintree.engine.recipe import DEEPEST
from gaintree.errors import Refusal
from gaintree.formats.nested.keys import twice, values_of
from gaintree.i18n import _
from gaintree.tables.values.spelling import excerpt

LONGEST = 2_000_000  # characters
QUOTED = r""""(?:[^"\\\n]|\\.)*+"|'(?:[^'\\\n]|\\.)*+'"""
_ATOM = rf"u?(?:{QUOTED})|[-+]?[\w.]++(?:(?<=[eE])[-+]\d+)?"
_TOKEN = re.compile(rf"\s*+(?:(?P<mark>[{{}}:,])|(?:np|numpy)\.\w+\((?P<inner>{_ATOM})\)|(?P<atom>{_ATOM}))")
_NUMBER = re.compile(r"[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?")
_WORDS = {"True": "True", "False": "False", "true": "true", "false": "false", "nan": "nan"}
_WORDS |= {"np.True_": "True", "np.False_": "False", "None": "", "null": ""}
# What is copied along from a console: `>>> myTree`, `In [3]: myTree`, `Out[3]:` and `myTree =`.
LEAD = re.compile(r"(?:\s*+(?:>>>|In ?\[\d*\]:)[^\n{]*+)*+(?:\s*+Out ?\[\d*\]:)?(?:\s*+\w++\s*+=)?\s*+(?=\{)")
_TYPESET = re.compile("[‘’“”＇＂：，｛｝]")
_ESCAPE = re.compile(r"(?:\\u[0-9a-fA-F]{4})+|\\x[0-9a-fA-F]{2}|\\U000[0-9a-fA-F]{5}|\\.")
_CONTROLS = {"n": "\n", "t": "\t", "r": "\r", "b": "\b", "f": "\f"}


class Question(NamedTuple):
    feature: str
    branches: dict[str, "Nested"]


class Numeral(str):
    """A number that was written without quotes."""


Nested = Question | str  # a leaf is its class, or "" for None


class _Token(NamedTuple):
    kind: str  # a mark, "text" or "end"
    text: str
    at: int


def too_deep() -> Refusal:
    return Refusal(_("This tree is deeper than {limit} questions.").format(limit=DEEPEST))


def read_nested(text: str) -> Nested:
    """With each key as the label of its branch: `in {Sunny, Rain}` as "Sunny, Rain"."""
    return _labelled(read_as_written(text))


def _labelled(node: Nested) -> Nested:
    if isinstance(node, str):
        return node
    labels = [", ".join(values_of(key)) for key in node.branches]
    keys = labels if len(set(labels)) == len(labels) else node.branches
    return Question(node.feature, dict(zip(keys, map(_labelled, node.branches.values()), strict=True)))


def read_as_written(text: str) -> Nested:
    """Features, values and classes all come as text: the key `0` as "0"."""
    if len(text) > LONGEST:
        raise Refusal(_("This tree is too long. The limit is {limit:,} characters.").format(limit=LONGEST))
    reader = _Reader(text.removeprefix("\ufeff").rstrip().removesuffix(">>>").rstrip())
    tree = reader.node(0)
    reader.take("end")
    return tree


class _Reader:
    def __init__(self, text: str) -> None:
        self.text = text
        self.tokens = self._scan()
        self.next = next(self.tokens)

    def _scan(self) -> Iterator[_Token]:
        at = named.end() if (named := LEAD.match(self.text)) else 0
        while at < len(self.text):
            found = _TOKEN.match(self.text, at)
            if found and found["mark"]:
                yield _Token(found["mark"], "", at)
            elif found and (text := _atom(found["inner"] or found["atom"])) is not None:
                yield _Token("text", text, at)
            else:
                raise self._unreadable(at)
            at = found.end()
        while True:
            yield _Token("end", "", at)

    def _unreadable(self, at: int) -> Refusal:
        if at == len(self.text):
            return Refusal(_("The tree ends too soon. Paste all of it, up to its last closing brace."))
        rest = excerpt(self.text[at:], 30)
        if "{" in self.text and (mark := _TYPESET.search(rest)):
            message = _(
                "The dict cannot be read from “{text}” on: it has {mark}. "
                "Use straight quotes, and plain colons, commas and braces."
            )
            return Refusal(message.format(text=rest, mark=mark[0]))
        return Refusal(_("This is no nested dict: it cannot be read from “{text}” on.").format(text=rest))

    def take(self, kind: str) -> str:
        if self.next.kind != kind:
            raise self._unreadable(self.next.at)
        token, self.next = self.next, next(self.tokens)
        return token.text

    def _key(self) -> str:
        key = self.take("text")
        self.take(":")
        return key

    def _goes_on(self) -> bool:
        """After an item of a dict, whether another follows."""
        if self.next.kind != "}":
            self.take(",")
        if self.next.kind != "}":
            return True
        self.take("}")
        return False

    def node(self, depth: int) -> Nested:
        if self.next.kind != "{":
            return self.take("text")
        if depth == DEEPEST:
            raise too_deep()
        self.take("{")
        question = Question(self._key(), {})
        misshapen = _("“{name}” must be the only key of its dict, and hold a dict of its branches.")
        if self.next.kind != "{":
            raise Refusal(misshapen.format(name=excerpt(question.feature)))
        self.take("{")
        while not question.branches or self._goes_on():
            if (value := self._key()) in question.branches:
                raise twice(question.feature, value)
            question.branches[value] = self.node(depth + 1)
        if self._goes_on():
            raise Refusal(misshapen.format(name=excerpt(question.feature)))
        return question


def _atom(written: str) -> str | None:
    if written[-1] not in "'\"":
        return Numeral(written) if _NUMBER.fullmatch(written) else _WORDS.get(written)
    return unquoted(written.removeprefix("u"))


def unquoted(written: str) -> str:
    text = _ESCAPE.sub(_unescaped, written[1:-1])
    return text.encode(errors="replace").decode()  # half a surrogate pair could not be shown


def _unescaped(found: re.Match[str]) -> str:
    escape = found[0]
    if len(escape) == 2:
        return _CONTROLS.get(escape[1], escape[1])
    return str(json.loads(f'"{escape}"')) if escape[1] == "u" else chr(int(escape[2:], 16))
