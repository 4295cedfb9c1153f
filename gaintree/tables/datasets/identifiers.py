"""Detect identifier columns, such as row numbers. They have the highest gain, and predict nothing."""

import re
import unicodedata

import numpy as np

from gaintree.engine.model import MISSING
from gaintree.tables.table import Column, NominalColumn, NumericColumn, Table

ENOUGH_ROWS = 8  # in fewer, all cells may differ by chance
MANY_VALUES = 20
_WORDS = (
    r"id|no|nr|idx|key|#|№|序号|序號|编号|編號|学号|學號|工号|考号|准考证号|座号|座號|(?:学籍|学生|出席|受験)?番号"
    r"|학번|(?:학생|출석|수험|일련)?번호|номер|matrikel(?:nummer|nr)|matricule|matr[ií]cula|matricola"
    r"|studentnummer|(?:nr|numer)[ _](?:albumu|indeksu)"
)
# A heat index is no identifier.
_THINGS = r"row|serial|case|sample|record|patient|student|roll|matriculation|customer|code|id"
_NAME = re.compile(
    rf"(?i:(?:.*[\W_])?(?:{_WORDS})\.?|(?:(?:{_THINGS})[\W_]?)*(?:number|num|index|row)\.?|unnamed: ?\d+)"
    r"|.*[a-z0-9](?:Id|ID|No)|.*[^\x00-\x7f](?:编号|編號|序号|(?i:id))"
)
_COUNTED = re.compile(r"(\D+)(\d{1,9})(\D*)")


def is_identifier(column: Column, table: Table) -> bool:
    first = column is table.columns[0]
    # R and pandas write their row names first, under a blank in the header.
    by_name = _names_rows(column.name) if column.named else first and _has_header(table)
    if isinstance(column, NumericColumn):
        return (first and _numbers_count_rows(column)) or (by_name and _whole_numbers_mostly_differ(column))
    codes = column.codes[column.codes != MISSING]
    if not _mostly_differ(len(column.values), len(codes)):
        return False
    different = len(np.unique(codes))  # a file may declare values that no row has
    if different == len(codes) and (different >= ENOUGH_ROWS or (first and _texts_count_rows(column))):
        return True
    return (by_name or different > MANY_VALUES) and _mostly_differ(different, len(codes))


def _has_header(table: Table) -> bool:
    return table.decided.header is not False and any(column.named for column in table.columns)


def _names_rows(name: str) -> bool:
    return bool(_NAME.fullmatch(unicodedata.normalize("NFKC", name)))


def _mostly_differ(different: int, known: int) -> bool:
    return different > 1 and 2 * different > known


def _whole_numbers_mostly_differ(column: NumericColumn) -> bool:
    """Fractions are measurements whatever their name, as under NO for nitric oxide."""
    known = column.numbers[~np.isnan(column.numbers)]
    return bool((known % 1 == 0).all()) and _mostly_differ(len(np.unique(known)), len(known))


def _numbers_count_rows(column: NumericColumn) -> bool:
    """1, 2, 3… or 0, 1, 2…"""
    rows = np.flatnonzero(~np.isnan(column.numbers))
    if column.notation.kind != "number" or len(rows) < ENOUGH_ROWS:
        return False
    starts = column.numbers[rows] - rows
    return bool(starts[0] in (0, 1) and (starts == starts[0]).all())


def _texts_count_rows(column: NominalColumn) -> bool:
    """D1, D2, D3…"""
    rows = np.flatnonzero(column.codes != MISSING).tolist()
    parts = {row: _COUNTED.fullmatch(column.values[column.codes[row]]) for row in rows}
    starts = {(part[1], int(part[2]) - row, part[3]) if part else None for row, part in parts.items()}
    return len(parts) > 1 and len(starts) == 1 and None not in starts
