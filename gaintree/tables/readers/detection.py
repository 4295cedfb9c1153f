"""Detect a file's format from its content, and call its reader."""

import codecs
import re

import pyarrow.compute as pc

from gaintree.errors import Refusal
from gaintree.i18n import _
from gaintree.tables import notes
from gaintree.tables.grid import Grid, cell_too_long, check_rows, no_rows
from gaintree.tables.options import MOST_SKIPPED, Limits, Reading
from gaintree.tables.readers.arff import is_arff, read_arff
from gaintree.tables.readers.delimited import read_delimited, without_fence
from gaintree.tables.readers.encoding import encoding_name, to_utf8
from gaintree.tables.readers.matlab import is_matrix, read_matrix
from gaintree.tables.readers.python_lists import is_python, read_python
from gaintree.tables.structure.header import HeaderTest
from gaintree.tables.structure.totals import drop_totals
from gaintree.tables.structure.trimming import drop_repeated_headers

_WORKBOOK_STARTS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_OTHER_FORMAT = re.compile(rb'\s*(?:<\?xml|<!doctype|<html|<table|\{\\rtf|\[\s*\{|\{\s*"[^"\n]*"\s*:)', re.I)
_LIBSVM = re.compile(rb"(?:#.*\n)*+(?:[+-]?[\d.,]++(?: ++(?:qid|\d++):[\d.eE+-]++)++ *+(?:#.*)?(?:\n|\Z))++")
_NO_TIME = re.compile(rb":(?![0-5]\d\s)| \d{3,}:")


def read_grid(content: bytes, reading: Reading, limits: Limits, is_header: HeaderTest | None = None) -> Grid:
    """Any file as a grid, without repeated headers or totals. `is_header` is given for rows to classify."""
    if len(content) > limits.max_megabytes * 1_000_000:
        message = _("The file is larger than {limit:,} MB, which is the limit.")
        raise Refusal(message.format(limit=limits.max_megabytes))
    if not content:
        raise no_rows()
    if content.startswith(_WORKBOOK_STARTS):
        from gaintree.tables.readers.workbook import read_workbook

        grid = read_workbook(content, reading, limits, is_header)
    else:
        grid = _read_text(content, reading, limits, is_header)
    if not grid.rows:
        raise no_rows()
    check_rows(grid.rows, limits)
    _check_cells(grid, limits)
    drop_repeated_headers(grid)
    drop_totals(grid, grid.decided.get("totals") if reading.totals is None else reading.totals)
    if not is_header:  # rows to classify are matched by name, and keep all their columns
        _arrange_columns(grid)
    return grid


def is_code(content: bytes) -> bool:
    """Whether a file starts as Python or MATLAB does. Those are slow to read for their size."""
    top = without_fence(content[:65_536].removeprefix(codecs.BOM_UTF8).replace(b"\r", b"\n"))
    return is_python(top) or is_matrix(top)


def _read_text(content: bytes, reading: Reading, limits: Limits, is_header: HeaderTest | None) -> Grid:
    text, encoding = to_utf8(content, reading.encoding)
    # Some lines may be blank, or inside quotes: the exact count comes later.
    check_rows((text.count(b"\n") - MOST_SKIPPED) // 3, limits)
    grid = _split_text(without_fence(text), reading, limits, is_header)
    grid.decided["encoding"] = encoding
    if not reading.encoding and not encoding.startswith("utf"):
        grid.notes.insert(0, notes.encoding_guessed(encoding_name(encoding)))
    return grid


def _split_text(text: bytes, reading: Reading, limits: Limits, is_header: HeaderTest | None) -> Grid:
    """`text` is UTF-8 with LF line ends. What a format knows of its columns goes into `Grid.declared`."""
    if is_arff(text):
        return read_arff(text, limits)
    if _OTHER_FORMAT.match(text[:1000]):
        raise Refusal(_("This is a web page, XML, JSON or rich text. Save the table as CSV, TSV or xlsx."))
    # Any other separator, chosen by hand, says that a file only looks like one of these.
    if reading.separator in (None, "comma"):
        if is_python(text):
            return read_python(text, reading, limits, is_header)
        if is_matrix(text):
            return read_matrix(text, reading, limits, is_header)
        if _is_libsvm(text):
            message = _(
                "This is the sparse format of libsvm, which cannot be read. "
                "Save the table as CSV, with a column for each feature and the class last."
            )
            raise Refusal(message)
    return read_delimited(text, reading, limits, is_header)


def _is_libsvm(text: bytes) -> bool:
    """Whether the first lines are a class and pairs such as `3:0.5`, which are not all times of day."""
    found = _LIBSVM.match(text[:200_000])
    return bool(found and _NO_TIME.search(found[0] + b"\n"))


def _check_cells(grid: Grid, limits: Limits) -> None:
    if max(map(len, grid.titles)) > limits.max_cell_length:
        raise cell_too_long(grid.decided.get("skip", 0) + 1, limits)
    for column in grid.columns:
        if pc.max(pc.binary_length(column)).as_py() > limits.max_cell_length:
            row = pc.index(pc.greater(pc.utf8_length(column), limits.max_cell_length), True).as_py()
            if row >= 0:
                raise cell_too_long(grid.record(row).line, limits)


def _arrange_columns(grid: Grid) -> None:
    """Put the class last, where the target is looked for, and leave out what is neither it nor a feature."""
    features, classes, others = (
        [at for at in range(len(grid.columns)) if grid.declaration(at).role == role]
        for role in ("feature", "class", "other")
    )
    if others:
        grid.notes.append(notes.columns_left_out([grid.titles[at] for at in others[: notes.MOST_QUOTED + 1]]))
    if classes and features and classes[-1] < features[-1]:
        grid.notes.append(notes.class_moved(grid.titles[classes[-1]]))
    grid.keep(features + classes)
