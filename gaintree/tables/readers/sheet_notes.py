"""What calamine does not tell of a sheet in an xlsx workbook: hidden rows, and formulas with no result."""

import io
import posixpath
import re
import zipfile
from functools import partial
from itertools import chain, pairwise
from xml.etree import ElementTree

from gaintree.notes import Note
from gaintree.tables import notes

_WORTH_PARSING = re.compile(rb"hidden=.[1t]|[<:]f[ >]")


def sheet_notes(content: bytes, sheet: str) -> list[Note]:
    """None for another kind of workbook, which lacks these parts."""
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
