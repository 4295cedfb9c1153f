"""A sheet of an xlsx, xls or ods workbook, cut into a grid."""

import io
import json
import subprocess
import sys
import zipfile
from pathlib import Path
from typing import Any

from gaintree.errors import Refusal
from gaintree.i18n import _
from gaintree.tables import notes
from gaintree.tables.grid import Declared, Grid, check_columns, check_rows, unpacks_too_far
from gaintree.tables.options import MOST_SKIPPED, Limits, Reading
from gaintree.tables.readers.delimited import cut
from gaintree.tables.readers.sheet_notes import sheet_notes
from gaintree.tables.structure.header import HeaderTest


def read_workbook(content: bytes, reading: Reading, limits: Limits, is_header: HeaderTest | None) -> Grid:
    if content.startswith(b"PK"):
        _check_archive(content, limits)
    text, result = _export(content, reading.sheet, limits)
    sheet, sheets = result["sheet"], tuple(result["sheets"])
    try:
        grid = cut(text, "comma", reading.model_copy(update={"quotes": True}), limits, is_header)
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
    grid.notes += sheet_notes(content, sheet)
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
