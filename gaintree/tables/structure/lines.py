"""Find lines in CSV text, and read its rows one at a time with their line numbers."""

import csv
import io
from collections import deque
from collections.abc import Iterator

from gaintree.tables.grid import LONGEST_LINE, Record, cell_too_long, check_columns, line_too_long
from gaintree.tables.options import Limits


def last_rows(text: bytes, lines: int, count: int, sign: str, quotes: bool, limits: Limits) -> list[Record]:
    """The last `count` rows of a text with so many line ends, without reading all the others."""
    back = count
    while True:
        back *= 4
        start = offset_from_end(text, back)
        if start and quotes and text.count(b'"', start) % 2 and back < 20 * count:
            continue  # that may be inside a cell
        first_line = lines + 2 - back if start else 1
        tail = deque(rows_from(text, first_line, start, sign, quotes, limits), count)
        if len(tail) == count or not start:
            return list(tail)


def offset_from_end(text: bytes, lines: int) -> int:
    """Where the last so many lines start."""
    offset = len(text)
    for _line in range(lines):
        if (offset := text.rfind(b"\n", 0, offset)) < 0:
            break
    return offset + 1


def offset_after(text: bytes, lines: int) -> int:
    """Where the text goes on after so many lines."""
    offset = 0
    for _line in range(lines):
        offset = text.find(b"\n", offset) + 1 or len(text)
    return offset


def line_at(text: bytes, line: int) -> bytes:
    """The start of a line, counted from 1, for a message."""
    start = offset_after(text, line - 1)
    return text[start : start + 1000].partition(b"\n")[0]


def rows_from(
    text: bytes, first_line: int, offset: int, sign: str, quotes: bool, limits: Limits
) -> Iterator[Record]:
    """The rows that are not blank, from the line that starts at `offset`."""
    stream = io.BytesIO(text)
    stream.seek(offset)
    line = first_line

    def lines() -> Iterator[str]:
        while raw := stream.readline(LONGEST_LINE):
            if len(raw) == LONGEST_LINE:
                check_columns(raw.count(sign.encode()), limits)
                raise line_too_long(line)
            yield raw.decode()

    reader = csv.reader(lines(), delimiter=sign, quoting=csv.QUOTE_MINIMAL if quotes else csv.QUOTE_NONE)
    try:
        for cells in reader:
            if any(map(str.strip, cells)):
                yield Record(line, cells)
            line = first_line + reader.line_num
    except csv.Error as error:
        raise cell_too_long(line, limits) from error
