"""Weka's ARFF, cut into a grid that keeps the declared kinds and order of values."""

import io
import re
from collections.abc import Iterator

from webapp.errors import Refusal
from webapp.i18n import _
from webapp.tables.delimited import cut_quickly
from webapp.tables.grid import LONGEST_LINE, Grid, Record, check_columns, collect, line_too_long, ragged
from webapp.tables.options import Limits
from webapp.tables.spelling import excerpt, tidy, tidy_cell

_START = re.compile(rb"(?:\s*+%[^\n]*+\n)*+\s*+@relation\b", re.I)
_QUOTED = r"""'(?:[^'\\]|\\.)*+'|"(?:[^"\\]|\\.)*+\""""
_ATTRIBUTE = re.compile(rf"@attribute\s+({_QUOTED}|[^\s{{]+)\s*(\{{.*\}}|[a-z]+)(.*)", re.I)
_TOKEN = re.compile(rf"""{_QUOTED}|[^\s,{{}}%]+|[,{{}}]|%.*""")
_ESCAPES = {"n": "\n", "r": "\r", "t": "\t"}
_FIGURES = ("numeric", "real", "integer", "date")


def is_arff(text: bytes) -> bool:
    return _START.match(text) is not None


def read_arff(text: bytes, limits: Limits) -> Grid:
    stream = io.BytesIO(text)
    titles: list[str] = []
    declared: dict[int, tuple[str, ...] | None] = {}
    for number, line in _lines(stream, 1):
        if line.lower().startswith("@data"):
            break
        if not line.lower().startswith("@relation"):
            title, kind = _attribute(line, number)
            if kind not in _FIGURES:
                declared[len(titles)] = None if isinstance(kind, str) else kind
            titles.append(title)
            check_columns(len(titles), limits)
    else:
        raise Refusal(_("The ARFF file has no @data line."))
    if not titles:
        raise Refusal(_("The ARFF file has no @attribute line."))
    start, first_line = stream.tell(), number + 1
    zeros = [(declared.get(at) or ("0",))[0] for at in range(len(titles))]

    def records() -> Iterator[Record]:
        rest = io.BytesIO(text)
        rest.seek(start)
        return (_record(line, number, zeros) for number, line in _lines(rest, first_line))

    columns = None
    if not any(
        text.find(sign, start) >= 0 for sign in (b"'", b'"', b"{", b"%", b" ", b"\t", b",,", b",\n", b"\n,")
    ):
        columns = cut_quickly(memoryview(text)[start:], len(titles), ",", quotes=False)
    if columns is None:
        columns = collect((record.cells for record in records()), len(titles), limits)
    return Grid(
        titles,
        columns,
        records,
        {"header": True, "totals": False},
        declared=declared,
        typed=True,
        points=True,
    )


def _lines(stream: io.BytesIO, number: int) -> Iterator[tuple[int, str]]:
    """The lines that are neither blank nor comments."""
    while raw := stream.readline(LONGEST_LINE):
        if len(raw) == LONGEST_LINE:
            raise line_too_long(number)
        if (line := raw.decode().strip()) and not line.startswith("%"):
            yield number, line
        number += 1


def _tokens(text: str) -> list[str]:
    tokens: list[str] = _TOKEN.findall(text)
    return tokens[:-1] if tokens and tokens[-1].startswith("%") else tokens


def _unquote(token: str) -> str:
    if len(token) < 2 or token[0] not in "'\"" or token[-1] != token[0]:
        return token
    return re.sub(r"\\(.)", lambda found: _ESCAPES.get(found[1], found[1]), token[1:-1])


def _attribute(line: str, number: int) -> tuple[str, str | tuple[str, ...]]:
    """The name of a column, and its values or the name of its kind."""
    if found := _ATTRIBUTE.fullmatch(line):
        name, kind = tidy(_unquote(found[1])), found[2]
        if kind.startswith("{"):
            tokens = _tokens(kind)[1:]
            tokens = tokens[: tokens.index("}")] if "}" in tokens else tokens
            values = (tidy_cell(_unquote(token)) for token in tokens if token != ",")
            return name, tuple(filter(None, dict.fromkeys(values)))
        if kind.lower() in (*_FIGURES, "string"):
            return name, kind.lower()
    message = _("Line {line} does not declare a numeric, nominal, string or date attribute: “{text}”.")
    raise Refusal(message.format(line=number, text=excerpt(line)))


def _record(line: str, number: int, zeros: list[str]) -> Record:
    tokens = [token for token in _tokens(line) if token != ","]
    if "{" in tokens[1:]:
        message = _("Line {line} gives its row a weight, which cannot be read: “{text}”.")
        raise Refusal(message.format(line=number, text=excerpt(line)))
    if tokens[:1] != ["{"]:
        record = Record(number, [_unquote(token) for token in tokens])
        if len(record.cells) != len(zeros):
            raise ragged(record, len(zeros))
        return record
    # A sparse row, {1 X, 3 Y}, lists the cells that are not 0 or the first value.
    places, values, cells = tokens[1:-1:2], tokens[2:-1:2], zeros.copy()
    known = all(re.fullmatch("[0-9]{1,9}", place) and int(place) < len(cells) for place in places)
    if tokens[-1] != "}" or len(places) != len(values) or not known:
        message = _("Line {line} is not a sparse row of this table: “{text}”.")
        raise Refusal(message.format(line=number, text=excerpt(line)))
    for place, value in zip(places, values, strict=True):
        cells[int(place)] = _unquote(value)
    return Record(number, cells)
