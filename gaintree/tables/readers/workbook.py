"""Read a sheet of an xlsx, xls or ods workbook, which `sheet_export.py` first converts to CSV."""

import io
import json
import posixpath
import re
import subprocess
import sys
import zipfile
from functools import partial
from itertools import chain, pairwise
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

from gaintree.errors import Refusal
from gaintree.i18n import _
from gaintree.notes import Note
from gaintree.tables import notes
from gaintree.tables.grid import Declared, Grid, check_columns, check_rows, unpacks_too_far
from gaintree.tables.options import MOST_SKIPPED, Limits, Reading
from gaintree.tables.readers.delimited import split_csv
from gaintree.tables.structure.header import HeaderTest

_WORTH_PARSING = re.compile(rb"hidden=.[1t]|[<:]f[ >]")


def read_workbook(content: bytes, reading: Reading, limits: Limits, is_header: HeaderTest | None) -> Grid:
    if content.startswith(b"PK"):
        _check_archive(content, limits)
    text, result = _export(content, reading.sheet, limits)
    sheet, sheets = result["sheet"], tuple(result["sheets"])
    try:
        grid = split_csv(text, "comma", reading.model_copy(update={"quotes": True}), limits, is_header)
    except Refusal as refusal:
        if len(sheets) == 1:
            raise
        message = _("{cause} That is on the sheet “{sheet}”; the workbook has {sheets}.")
        message = message.format(cause=refusal, sheet=sheet, sheets=notes.listed([*sheets]))
        raise Refusal(message, refusal.field or "sheet") from refusal
    if len(sheets) > 1 and reading.sheet is None:
        grid.notes.insert(0, notes.sheet_chosen(sheet, len(sheets)))
    grid.decided["sheet"] = sheet
    grid.sheets = sheets
    grid.declared = dict.fromkeys(result["fractions"], Declared("stored")) | grid.declared
    if result["duration"]:
        grid.notes.append(notes.durations_as_text(*result["duration"]))
    grid.notes += _sheet_notes(content, sheet)
    return grid


def _check_archive(content: bytes, limits: Limits) -> None:
    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            members = archive.infolist()
    except (zipfile.BadZipFile, ValueError, NotImplementedError) as error:
        raise _damaged() from error
    if any(member.filename.endswith(".iwa") for member in members):
        raise Refusal(_("This is a file of Apple's Numbers. Export it from there as CSV or Excel."))
    if sum(member.file_size for member in members) > limits.max_unpacked_megabytes * 1_000_000:
        raise unpacks_too_far(limits)


def _export(content: bytes, sheet: str | None, limits: Limits) -> tuple[bytes, dict[str, Any]]:
    request = {
        "sheet": sheet,
        "rows": limits.max_rows + MOST_SKIPPED,
        "columns": limits.max_columns,
        "bytes": limits.max_unpacked_megabytes * 1_000_000,
    }
    try:
        done = subprocess.run(
            [sys.executable, "-P", Path(__file__).with_name("sheet_export.py")],
            input=json.dumps(request).encode() + b"\n" + content,
            capture_output=True,
            timeout=limits.max_workbook_seconds,
        )
    except subprocess.TimeoutExpired as error:
        message = _("The workbook takes more than {limit} seconds to unpack. Save just the table as CSV.")
        raise Refusal(message.format(limit=limits.max_workbook_seconds)) from error
    if done.returncode:
        if any(sign in done.stderr for sign in (b"memory allocation", b"MemoryError", b"Cell limit")):
            raise unpacks_too_far(limits)
        raise _damaged()
    text, _end, last = done.stdout.rpartition(b"\n")
    result = json.loads(last)
    match result.get("fault"):
        case "password":
            raise Refusal(_("The workbook is locked with a password. Save a copy without one."))
        case "sheet":
            message = _("The workbook has no sheet “{sheet}”. It has {sheets}.")
            raise Refusal(message.format(sheet=sheet, sheets=notes.listed(result["sheets"])), "sheet")
        case "size":
            check_columns(result["columns"], limits)
            check_rows(result["rows"], limits)
        case "bytes":
            raise unpacks_too_far(limits)
    return text, result


def _damaged() -> Refusal:
    return Refusal(_("The file is damaged, or is not a workbook. Save the table again as xlsx or CSV."))


def _sheet_notes(content: bytes, sheet: str) -> list[Note]:
    """Hidden rows and formulas without a result, which calamine does not report. Only xlsx has the parts."""
    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            path = _path_of(archive, sheet)
            with archive.open(path) as part:
                blocks = pairwise(chain([b""], iter(partial(part.read, 1 << 20), b"")))
                if not any(_WORTH_PARSING.search(before[-10:] + block) for before, block in blocks):
                    return []
            return _look_through(archive, path)
    except (zipfile.BadZipFile, KeyError, ValueError, ElementTree.ParseError):
        return []


def _path_of(archive: zipfile.ZipFile, sheet: str) -> str:
    sheets = ElementTree.fromstring(archive.read("xl/workbook.xml")).iterfind("{*}sheets/{*}sheet")
    ids = {each.get("name"): id_ for each in sheets for name, id_ in each.items() if name.endswith("}id")}
    links = ElementTree.fromstring(archive.read("xl/_rels/workbook.xml.rels"))
    target = {link.get("Id"): link.get("Target", "") for link in links}[ids[sheet]]
    return posixpath.normpath(posixpath.join("/xl", target)).lstrip("/")


def _look_through(archive: zipfile.ZipFile, path: str) -> list[Note]:
    hidden: list[int] = []
    formulas: list[int] = []  # the row of each
    number = 0
    with archive.open(path) as part:
        for _event, row in ElementTree.iterparse(part):
            if not row.tag.endswith("}row"):
                continue
            space, number = row.tag.removesuffix("row"), int(row.get("r", number + 1))
            if row.get("hidden") in ("1", "true") and any(len(cell) for cell in row):
                hidden.append(number)
            for cell in row:
                if cell.find(f"{space}f") is not None:
                    result = cell.findtext(f"{space}v")
                    if result is None or (not result and cell.get("t") != "str"):  # text may be empty
                        formulas.append(number)
            row.clear()
    found = [(notes.rows_hidden, hidden), (notes.formulas_without_result, formulas)]
    return [word(len(rows), rows[0]) for word, rows in found if rows]
