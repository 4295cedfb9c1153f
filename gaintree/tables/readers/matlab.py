"""Read a matrix as MATLAB and Octave write it: `x = [1 2; 3 4];`."""

import re
from collections.abc import Iterator

from gaintree.tables.grid import Grid, Record, check_columns
from gaintree.tables.options import Limits, Reading
from gaintree.tables.readers.literals import CELLS_AFTER, grid_from_rows, not_a_row, without_last_rows
from gaintree.tables.structure.header import HeaderTest
from gaintree.tables.structure.lines import line_at

_COMMENTS = rb"(?:\s++|[%#][^\n]*+)*+"
_START = re.compile(_COMMENTS + rb"[A-Za-z]\w*+ *+= *+\[")
_END = re.compile(rb"[ ;]*+" + _COMMENTS)
_TOKEN = re.compile(
    rb"""(?P<quoted>'(?:[^'\n]|'')*+'|"(?:[^"\n]|"")*+")|%[^\n]*+|\.\.\.[^\n]*+\n"""
    rb"""|(?P<bare>(?:[^\s,;%.'"\[\]]|\.(?!\.\.))++)|(?P<sign>[;\n'"\[\]])"""
)


def is_matrix(text: bytes) -> bool:
    start = _START.match(text)
    return bool(start and not CELLS_AFTER.match(text, start.end()))


def read_matrix(text: bytes, reading: Reading, limits: Limits, is_header: HeaderTest | None) -> Grid:
    grid = grid_from_rows(lambda: _rows(text, limits), reading, limits, is_header)
    return without_last_rows(grid, reading.footer or 0)


def _rows(text: bytes, limits: Limits) -> Iterator[Record]:
    start = _START.match(text)
    assert start
    line = start[0].count(b"\n") + 1
    row = Record(line, [])
    for token in _TOKEN.finditer(text, start.end()):
        line += token[0].endswith(b"\n")
        if quoted := token["quoted"]:
            row.cells.append(quoted[1:-1].replace(quoted[:1] * 2, quoted[:1]).decode())
        elif token["bare"]:
            row.cells.append(token["bare"].decode())
        elif token["sign"] in (b";", b"\n", b"]"):
            yield row
            row = Record(line, [])
        elif token["sign"]:
            raise not_a_row(line, line_at(text, line))
        check_columns(len(row.cells), limits)
        if token["sign"] == b"]":
            end = _END.match(text, token.end())
            assert end
            if end.end() == len(text):
                return
            line += end[0].count(b"\n")
            raise not_a_row(line, line_at(text, line))
    line = start[0].count(b"\n") + 1  # the bracket is never closed
    raise not_a_row(line, line_at(text, line))
