"""Read Weka's ARFF and KEEL's variant, keeping the declared types and order of values."""

import io
import re
from collections.abc import Iterator
from datetime import datetime
from itertools import pairwise

import pyarrow as pa
import pyarrow.compute as pc

from gaintree.errors import Refusal
from gaintree.i18n import _
from gaintree.tables.grid import (
    LONGEST_LINE,
    Declared,
    Grid,
    Record,
    check_columns,
    collect,
    line_too_long,
    ragged,
    split_with_arrow,
    unpacks_too_far,
)
from gaintree.tables.options import Limits
from gaintree.tables.values.arrow_strings import Texts, fullmatch
from gaintree.tables.values.spelling import MISSING_MARKS, excerpt, tidy, tidy_cell

_START = re.compile(rb"(?:\s*+%[^\n]*+\n)*+\s*+@relation\b", re.I)
_QUOTED = r"""'(?:[^'\\]|\\.)*+'|"(?:[^"\\]|\\.)*+\""""
_ATTRIBUTE = re.compile(rf"@attribute\s+({_QUOTED}|[^\s{{]+)\s*(\{{.*\}}|[a-z]+)(.*)", re.I)
_ROLES = re.compile(r"@(in|out)puts?\b(.*)", re.I)
_TOKEN = re.compile(rf"""{_QUOTED}|[^\s,{{}}%]+|[,{{}}]|%.*""")
_PLAIN_CELL = r"""(?:'[^\s,'\\][^'\\\n]*'| *[^\s,'"{}%]+ *)"""
_ESCAPES = {"n": "\n", "r": "\r", "t": "\t"}
_KINDS = dict.fromkeys(("numeric", "real", "integer"), Declared("numbers")) | {
    "date": Declared("dates"),
    "string": Declared("text"),
}
CELL_BYTES = 16  # a cell as text, and as a number
_DATE_FIELDS = {"yy": "%y", "MMM": "%b", "MMMM": "%B", "EEEE": "%A"} | {
    letter: f"%{code}" for letter, code in zip("yMdHhmsSaEZX", "YmdHIMSfpazz", strict=True)
}
_DATE_PART = re.compile(r"'([^']*)'|([A-Za-z])\2*|%")


def is_arff(text: bytes) -> bool:
    return _START.match(text) is not None


def read_arff(text: bytes, limits: Limits) -> Grid:
    stream = io.BytesIO(text)
    titles: list[str] = []
    declared: dict[int, Declared] = {}
    patterns: dict[int, str] = {}
    roles: dict[str, set[str]] = {}  # KEEL's inputs and outputs
    for number, line in _lines(stream, 1):
        if line.lower().startswith("@data"):
            break
        if found := _ROLES.fullmatch(line):
            roles.setdefault(found[1].lower(), set()).update(_names(found[2], titles, number))
        elif not line.lower().startswith("@relation"):
            title, declared[len(titles)], pattern = _attribute(line, number)
            if pattern:
                patterns[len(titles)] = pattern
            titles.append(title)
            check_columns(len(titles), limits)
    else:
        raise Refusal(_("The ARFF file has no @data line."))
    if not titles:
        raise Refusal(_("The ARFF file has no @attribute line."))
    start, first_line = stream.tell(), number + 1
    if roles:
        text = text[:start] + text[start:].replace(b"<null>", b"?")
    # A quoted ? is a value. In a file that has one, a missing value becomes an empty cell to differ from it.
    missing = "" if b"'?'" in text or b'"?"' in text else "?"
    for at, title in enumerate(titles):
        if title in roles.get("out", ()):
            declared[at] = declared[at]._replace(role="class")
        elif title not in roles.get("in", (title,)):
            declared[at] = declared[at]._replace(role="other")
        if not missing:
            declared[at] = declared[at]._replace(not_missing=("?",))
    zeros = [(each.values or ("0",))[0] for each in declared.values()]
    if text.count(b"{", start) * len(titles) * CELL_BYTES > limits.max_unpacked_megabytes * 1_000_000:
        raise unpacks_too_far(limits)

    def records() -> Iterator[Record]:
        rest = io.BytesIO(text)
        rest.seek(start)
        return (_record(line, number, zeros, missing) for number, line in _lines(rest, first_line))

    columns = _split_plain_rows(text[start - 1 :], len(titles)) if missing else None
    if columns is None:
        columns = collect((record.cells for record in records()), len(titles), limits)
    grid = Grid(titles, columns, records, {"header": True, "totals": False}, declared=declared)
    for position, pattern in patterns.items():
        columns[position] = _iso_dates(grid, position, pattern)
    return grid


def _split_plain_rows(rows: bytes, width: int) -> list[Texts] | None:
    """None unless the rows, each after a line end, are dense and have no escapes."""
    if b"%" in rows:
        rows = re.sub(rb"\n%.*", b"", rows)
    if not fullmatch(rows, rf"(?:\n(?:{_PLAIN_CELL}(?:,{_PLAIN_CELL})*)?)*"):
        return None
    return split_with_arrow(memoryview(rows), width, ",", "'" if b"'" in rows else None)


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


def _value(token: str, missing: str) -> str:
    """An empty value is shown as Weka shows it, since an empty cell would be missing."""
    if token == "?":
        return missing
    value = _unquote(token)
    return value if value.strip() else "''"


def _names(text: str, titles: list[str], number: int) -> list[str]:
    names = [tidy(_unquote(token)) for token in _tokens(text) if token != ","]
    if unknown := [name for name in names if name not in titles]:
        message = _("Line {line} names “{name}”, which no @attribute line above it declares.")
        raise Refusal(message.format(line=number, name=excerpt(unknown[0])))
    return names


def _attribute(line: str, number: int) -> tuple[str, Declared, str]:
    """The name of a column, its kind, and the pattern of its dates if it has one."""
    if found := _ATTRIBUTE.fullmatch(line):
        name, kind = tidy(_unquote(found[1])), found[2]
        if kind.startswith("{"):
            tokens = _tokens(kind)[1:]
            tokens = tokens[: tokens.index("}")] if "}" in tokens else tokens
            values = (tidy_cell(_value(token, "")) for token in tokens if token != ",")
            return name, Declared("text", tuple(filter(None, dict.fromkeys(values)))), ""
        if declared := _KINDS.get(kind.lower()):
            pattern = _tokens(found[3])[:1] if declared.kind == "dates" else []
            return name, declared, "".join(map(_unquote, pattern))
    message = _("Line {line} does not declare a numeric, nominal, string or date attribute: “{text}”.")
    raise Refusal(message.format(line=number, text=excerpt(line)))


def _record(line: str, number: int, zeros: list[str], missing: str) -> Record:
    tokens = _tokens(line)
    if (",", ",") in pairwise([",", *tokens]):
        message = _("Line {line} has an empty cell, where ARFF needs a value or ?: “{text}”.")
        raise Refusal(message.format(line=number, text=excerpt(line)))
    tokens = [token for token in tokens if token != ","]
    if "{" in tokens[1:]:
        message = _("Line {line} gives its row a weight, which cannot be read: “{text}”.")
        raise Refusal(message.format(line=number, text=excerpt(line)))
    if tokens[:1] != ["{"]:
        record = Record(number, [_value(token, missing) for token in tokens])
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
        cells[int(place)] = _value(value, missing)
    return Record(number, cells)


def _iso_dates(grid: Grid, position: int, pattern: str) -> Texts:
    """A column's dates as year-month-day. The declared pattern is one of Java's SimpleDateFormat."""

    def field(part: re.Match[str]) -> str:
        if not part[2]:
            return (part[0] if part[1] is None else part[1]).replace("%", "%%")
        return _DATE_FIELDS.get(part[0]) or _DATE_FIELDS.get(part[2], part[0])

    form, column = _DATE_PART.sub(field, pattern), grid.columns[position]
    written, dates = pc.unique(column), []
    for text in written.to_pylist():
        try:
            dates.append(text if text in MISSING_MARKS else _parse_date(text, form).isoformat())
        except (ValueError, re.error) as error:
            message = _("Line {line} has “{cell}”, which is not a date of the declared form “{pattern}”.")
            line = grid.record(pc.index(column, text).as_py()).line
            raise Refusal(message.format(line=line, cell=excerpt(text), pattern=excerpt(pattern))) from error
    return pa.array(dates, pa.string()).take(pc.index_in(column, written))


def _parse_date(text: str, form: str) -> datetime:
    """As in Java, a year of two digits lies between 80 years ago and 20 years from now."""
    date = datetime.strptime(text, form)
    if "%y" not in form:
        return date
    now = datetime.now()
    year = now.year - 80 + (date.year - now.year + 80) % 100
    early = (year, *date.timetuple()[1:6]) < (now.year - 80, *now.timetuple()[1:6])
    return date.replace(year=year + 100 * early)
