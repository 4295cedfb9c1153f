"""Read a table written as Python lists, alone or in the few lines of code that books print around them.

Nothing is run. A syntax tree is slow, and takes hundreds of times the memory of its text. So `ast` is given
only the rows that are not plain, one by one, and then the code that is left when all rows are taken out.
"""

import ast
import re
import textwrap
import warnings
from collections.abc import Iterator
from dataclasses import dataclass

import pyarrow as pa

from gaintree.errors import Refusal
from gaintree.i18n import _
from gaintree.tables import notes
from gaintree.tables.grid import LONGEST_LINE, Grid, Record, check_rows, second_table
from gaintree.tables.options import Limits, Reading
from gaintree.tables.readers.literals import CELLS_AFTER, grid_from_rows, not_a_row, without_last_rows
from gaintree.tables.structure.header import HeaderTest
from gaintree.tables.structure.lines import line_at
from gaintree.tables.values.spelling import tidy

MOST_PARSED = 200_000  # bytes in a row, or in the code around the rows
MOST_LISTS = 10
_COMMENT = rb"#[^\n]*+"
_STRING = rb"""(?s:'''.*?(?:'''|\Z)|\"\"\".*?(?:\"\"\"|\Z))|'(?:[^'\\\n]|\\.)*+'?|"(?:[^"\\\n]|\\.)*+"?"""
_CELLS = rb"""(?:[^][()'"#]++|(?>%b|%b))*+""" % (_COMMENT, _STRING)
_PIECE = re.compile(
    rb"%b|%b|(?P<row>(?<![\w)])\[%b\]|(?<=[\[,\s])\(%b\))" % (_COMMENT, _STRING, _CELLS, _CELLS)
)
_BETWEEN_ROWS = re.compile(rb"(?:[\s,]++|%b)*+" % _COMMENT)
_START = re.compile(
    rb"^[ \t]*+(?:[\w.]++ *+= *+|return )?(?:[\w.]++\()?"
    rb"(?:\[(?:\s++|%b)*+[\[(][^][\n, ]*+[, \n]"
    % _COMMENT  # a list of lists
    + rb"|(?<![^\n \t])(?<!= )\[[^][\n,]*+,[^][\n]*+\],?[ \t]*+(?:%b)?$(?=\s*+(?:\[|#|\Z)))" % _COMMENT,
    re.M,
)
_TABLE_LINE = re.compile(rb"^[ \t]*+(?!(?:import|from|def) )[^=\n]*(?:[,;|\t]|\xef\xbc\x8c)[^=\n]*+$", re.M)
_PLAIN_CELL = re.compile(r"""'[^'\\\n]*+'|"[^"\\\n]*+"|[+-]?+[\w.]++(?:[+-]\d++)?+""")
_PLAIN_ROW = re.compile(rf"(?:\s*+(?:{_PLAIN_CELL.pattern})\s*+(?:,\s*+|\Z))++")
_ASSIGNED = re.compile(rb"\w *= *(?:[\w.]+\()?\Z")
_PLACE = "__rows__"
_MISSING = dict.fromkeys(("None", "nan", "np.nan", "np.NaN", "numpy.nan", "math.nan"), "")


@dataclass
class Run:
    """Lists that hold no others, with only commas and comments between them."""

    start: int
    end: int
    line: int
    count: int = 1


def is_python(text: bytes) -> bool:
    """Whether a list of rows starts near the top, with no line of an ordinary table before it."""
    top = text[:65_536]
    start = _START.search(top) if b"[" in top else None
    if not start or CELLS_AFTER.match(top, start.start()):
        return False
    return not _TABLE_LINE.search(_PIECE.sub(b"_", top[: start.start()]))


def read_python(text: bytes, reading: Reading, limits: Limits, is_header: HeaderTest | None) -> Grid:
    runs = _runs(text, limits)
    _check_code(text, runs)
    table = max(runs, key=lambda run: (run.count, text[: run.start].rstrip().endswith(b"[")))
    for run in runs:
        if run is not table and run.count > 1:
            raise second_table(run.line)
        if run is not table and not _ASSIGNED.search(text, max(run.start - 100, 0), run.start):
            raise not_a_row(run.line, line_at(text, run.line))  # it may be appended as a row
    first = next(_rows(text, table))
    lists = [next(_rows(text, run)) for run in runs if run is not table]
    names = next((each for each in lists if _are_names(each, first)), None)
    if names and reading.header is None:
        reading = reading.model_copy(update={"header": names.cells == first.cells})
    grid = grid_from_rows(lambda: _rows(text, table), reading, limits, is_header)
    width = len(grid.columns)
    for each in lists:
        if each is not names:
            if len(each.cells) != grid.rows or len(grid.columns) > width:
                message = _(
                    "The list on line {line} has neither a name for each column nor a class for each row: "
                    "“{text}”."
                )
                raise Refusal(message.format(line=each.line, text=each.text))
            grid.columns.append(pa.chunked_array([each.cells], pa.string()))
            grid.titles.append("")
            grid.notes.append(notes.classes_listed(each.line))
    if names and not any(grid.titles):
        grid.titles = [*map(tidy, names.cells), "", ""][: len(grid.columns)]
        grid.notes.append(notes.names_listed(names.line))
    return without_last_rows(grid, reading.footer or 0)


def _are_names(listed: Record, row: Record) -> bool:
    """The book's `labels` names every column but the class."""
    cells = listed.cells
    words = all(any(map(str.isalpha, cell)) for cell in cells)
    return words and len(set(cells)) == len(cells) and len(row.cells) - len(cells) in (0, 1)


def _lists(text: bytes, start: int, end: int, line: int) -> Iterator[tuple[int, re.Match[bytes]]]:
    """The lists that hold something but no other list, each with its line."""
    for found in _PIECE.finditer(text, start, end):
        if found["row"] and found["row"][1:-1].strip():
            line += text.count(b"\n", start, found.start())
            start = found.start()
            yield line, found


def _runs(text: bytes, limits: Limits) -> list[Run]:
    runs: list[Run] = []
    for line, found in _lists(text, 0, len(text), 1):
        if runs and _BETWEEN_ROWS.fullmatch(text, runs[-1].end, found.start()):
            runs[-1].end = found.end()
            runs[-1].count += 1
            check_rows(runs[-1].count - 1, limits)  # one may be the header
        elif len(runs) > MOST_LISTS:
            raise not_a_row(runs[1].line, line_at(text, runs[1].line))
        else:
            runs.append(Run(found.start(), found.end(), line))
    return runs


def _parse(source: bytes, text: bytes, line: int) -> ast.Module:
    """The syntax tree of some code that starts on that line of the text."""
    try:
        if len(source) - source.count(b"\n") > MOST_PARSED:
            raise SyntaxError
        # Python warns of the escape in 'C:\data'.
        with warnings.catch_warnings(action="ignore"):
            return ast.parse(source.decode())
    except (SyntaxError, ValueError, RecursionError, MemoryError) as error:
        line += (getattr(error, "lineno", None) or 1) - 1
        raise not_a_row(line, line_at(text, line)) from error


def _rows(text: bytes, run: Run) -> Iterator[Record]:
    for line, found in _lists(text, run.start, run.end, run.line):
        if len(found["row"]) < LONGEST_LINE and _PLAIN_ROW.fullmatch(inner := found["row"][1:-1].decode()):
            plain = _PLAIN_CELL.findall(inner)
            yield Record(
                line, [cell[1:-1] if cell[0] in "'\"" else _MISSING.get(cell, cell) for cell in plain]
            )
            continue
        source = b"[%b]" % found["row"][1:-1]
        match _parse(source, text, line).body:
            case [ast.Expr(ast.List(cells))]:
                lines = source.split(b"\n")
                yield Record(line, [_cell(cell, lines) for cell in cells])
            case _:
                raise not_a_row(line, source)


def _cell(node: ast.expr, lines: list[bytes]) -> str:
    """A string's value. Anything else is taken as it is written, so that 0.460 keeps its last digit."""
    if isinstance(node, ast.Constant) and isinstance(node.value, str):
        return node.value.encode(errors="replace").decode()  # an escape can give half of a surrogate pair
    written = lines[node.lineno - 1][node.col_offset : node.end_col_offset].decode(errors="replace")
    return _MISSING.get(written, written)


def _check_code(text: bytes, runs: list[Run]) -> None:
    """Refuse what is no Python, and whatever stands among the rows or by itself, since that may be a row."""
    parts, done = [], 0
    for run in runs:
        line_ends = b"\n" * text.count(b"\n", run.start, run.end)
        parts += [text[done : run.start], b"(%b%b)" % (_PLACE.encode(), line_ends)]
        done = run.end
    code = b"".join([*parts, text[done:]])
    if code.lstrip(b"\n").startswith((b" ", b"\t")) and len(code) < MOST_PARSED:
        code = textwrap.dedent(code.decode()).encode()
    for node in ast.walk(_parse(code, text, 1)):
        match node:
            case ast.Expr(ast.Call() | ast.List() | ast.Tuple([_]) | ast.Constant(str())):
                continue
            case ast.Expr(value) if not _is_place(value):
                unexpected = value
            case ast.List([_, *_] as items) if len(items) > 1 or not _is_place(items[0]):
                unexpected = next((item for item in items if not _is_place(item)), items[-1])
            case _:
                continue
        raise not_a_row(unexpected.lineno, line_at(text, unexpected.lineno))
    if not runs:
        raise not_a_row(1, line_at(text, 1))


def _is_place(node: ast.expr) -> bool:
    return isinstance(node, ast.Name) and node.id == _PLACE
