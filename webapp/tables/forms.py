"""Tell the form of a file from its content, and cut it into a grid."""

import re
from collections.abc import Callable

import pyarrow.compute as pc

from webapp.errors import Refusal
from webapp.i18n import _
from webapp.tables import notes
from webapp.tables.arff import is_arff, read_arff
from webapp.tables.delimited import read_delimited
from webapp.tables.edges import drop_repeated_headers
from webapp.tables.grid import Grid, cell_too_long, check_rows, no_rows
from webapp.tables.header import HeaderTest
from webapp.tables.options import MOST_SKIPPED, Limits, Reading
from webapp.tables.text import encoding_name, to_utf8
from webapp.tables.totals import drop_totals

_WORKBOOKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_OTHER_FORM = re.compile(rb'\s*(?:<\?xml|<!doctype|<html|<table|\{\\rtf|\[\s*\{|\{\s*"[^"\n]*"\s*:)', re.I)


def _refuse(text: bytes, reading: Reading, limits: Limits, is_header: HeaderTest | None) -> Grid:
    raise Refusal(_("This is a web page, XML, JSON or rich text. Save the table as CSV, TSV or xlsx."))


# The first form that recognises a text reads it. What a form knows of its columns goes into `Grid.declared`.
TEXT_FORMS: list[
    tuple[Callable[[bytes], object], Callable[[bytes, Reading, Limits, HeaderTest | None], Grid]]
] = [
    (is_arff, lambda text, reading, limits, is_header: read_arff(text, limits)),
    (lambda text: _OTHER_FORM.match(text[:1000]), _refuse),
    (lambda text: True, read_delimited),
]


def read_grid(content: bytes, reading: Reading, limits: Limits, is_header: HeaderTest | None = None) -> Grid:
    if len(content) > limits.max_megabytes * 1_000_000:
        message = _("The file is larger than {limit:,} MB, which is the limit.")
        raise Refusal(message.format(limit=limits.max_megabytes))
    grid = _by_form(content, reading, limits, is_header)
    if not grid.rows:
        raise no_rows()
    check_rows(grid.rows, limits)
    _check_cells(grid, limits)
    drop_repeated_headers(grid)
    drop_totals(grid, grid.decided.get("totals") if reading.totals is None else reading.totals)
    return grid


def _by_form(content: bytes, reading: Reading, limits: Limits, is_header: HeaderTest | None) -> Grid:
    if not content:
        raise no_rows()
    if content.startswith(_WORKBOOKS):
        from webapp.tables.workbook import read_workbook

        return read_workbook(content, reading, limits, is_header)
    text, encoding = to_utf8(content, reading.encoding)
    # Some lines may be blank, or inside quotes: the exact count comes later.
    check_rows((text.count(b"\n") - MOST_SKIPPED) // 3, limits)
    read = next(read for recognises, read in TEXT_FORMS if recognises(text))
    grid = read(text, reading, limits, is_header)
    grid.decided["encoding"] = encoding
    if not reading.encoding and not encoding.startswith("utf"):
        grid.notes.insert(0, notes.encoding_guessed(encoding_name(encoding)))
    return grid


def _check_cells(grid: Grid, limits: Limits) -> None:
    if max(map(len, grid.titles)) > limits.max_cell_length:
        raise cell_too_long(grid.decided.get("skip", 0) + 1, limits)
    for column in grid.columns:
        if pc.max(pc.binary_length(column)).as_py() > limits.max_cell_length:
            row = pc.index(pc.greater(pc.utf8_length(column), limits.max_cell_length), True).as_py()
            if row >= 0:
                raise cell_too_long(grid.record(row).line, limits)
