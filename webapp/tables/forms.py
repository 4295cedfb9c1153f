"""Tell the form of a file from its content, and cut it into a grid."""

import re

import pyarrow.compute as pc

from webapp.errors import Refusal
from webapp.i18n import _
from webapp.tables.delimited import read_delimited
from webapp.tables.edges import drop_totals
from webapp.tables.grid import Grid, cell_too_long, check_rows, no_rows
from webapp.tables.layout import HeaderTest
from webapp.tables.options import Limits, Reading
from webapp.tables.text import to_utf8

_OTHER_FORM = re.compile(rb'\s*(?:<\?xml|<!doctype|<html|<table|\{\\rtf|\[\s*\{|\{\s*"[^"\n]*"\s*:)', re.I)


def read_grid(content: bytes, reading: Reading, limits: Limits, is_header: HeaderTest | None = None) -> Grid:
    if len(content) > limits.max_megabytes * 1_000_000:
        message = _("The file is larger than {limit:,} MB, which is the limit.")
        raise Refusal(message.format(limit=limits.max_megabytes))
    grid = _by_form(content, reading, limits, is_header)
    if not grid.rows:
        raise no_rows()
    check_rows(grid.rows, limits)
    _check_cells(grid, limits)
    drop_totals(grid, reading.totals)
    return grid


def _by_form(content: bytes, reading: Reading, limits: Limits, is_header: HeaderTest | None) -> Grid:
    if not content:
        raise no_rows()
    text, encoding = to_utf8(content, reading.encoding)
    if _OTHER_FORM.match(text[:1000]):
        raise Refusal(_("This is a web page, XML, JSON or rich text. Save the table as CSV, TSV or xlsx."))
    grid = read_delimited(text, reading, limits, is_header)
    grid.decided["encoding"] = encoding
    return grid


def _check_cells(grid: Grid, limits: Limits) -> None:
    if max(map(len, grid.titles)) > limits.max_cell_length:
        raise cell_too_long(grid.decided.get("skip", 0) + 1, limits)
    for column in grid.columns:
        if pc.max(pc.binary_length(column)).as_py() > limits.max_cell_length:
            row = pc.index(pc.greater(pc.utf8_length(column), limits.max_cell_length), True).as_py()
            if row >= 0:
                raise cell_too_long(grid.record(row).line, limits)
