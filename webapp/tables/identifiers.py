"""Recognise columns that name their rows. They have the highest gain, and predict nothing."""

import re
import unicodedata
from functools import lru_cache

import numpy as np

from webapp.engine.model import MISSING
from webapp.tables.table import Column, NominalColumn, NumericColumn

ENOUGH_ROWS = 8  # in fewer, all cells may differ by chance
MANY_VALUES = 20
_WORDS = r"id|no|nr|idx|index|key|#|№|序号|序號|编号|編號|学号|學號|工号|番号|номер"
_NAME = re.compile(
    rf"(?i:(?:.*[\W_])?(?:{_WORDS})\.?|(?:row|serial|case|sample)?[\W_]?(?:number|num|row)|unnamed: ?\d+)"
    r"|.*[a-z0-9](?:Id|ID|No)|.*[^\x00-\x7f](?:编号|編號|序号|(?i:id))"
)
_COUNTED = re.compile(r"(\D+)(\d{1,9})(\D*)")


def is_identifier(column: Column, first: bool) -> bool:
    if isinstance(column, NumericColumn):
        return _numbers_rows(column, first)
    values, rows = len(column.values), len(column.codes)
    if values == rows and (rows >= ENOUGH_ROWS or (first and _counts_rows(column))):
        return True
    return values > MANY_VALUES and 2 * values > int(np.count_nonzero(column.codes != MISSING))


def _numbers_rows(column: NumericColumn, first: bool) -> bool:
    numbers = column.numbers
    if column.notation.kind != "number":
        return False
    counts = first and len(numbers) >= ENOUGH_ROWS and numbers[0] in (0, 1) and (np.diff(numbers) == 1).all()
    # A file without a header names no column, which says nothing about any but the first.
    suspect = _names_rows(column.name) if column.named else first
    if counts or not suspect:
        return bool(counts)
    known = numbers[~np.isnan(numbers)]
    return len(known) > 1 and bool((known % 1 == 0).all()) and len(np.unique(known)) == len(known)


@lru_cache(4096)
def _names_rows(name: str) -> bool:
    return bool(_NAME.fullmatch(unicodedata.normalize("NFKC", name)))


def _counts_rows(column: NominalColumn) -> bool:
    """D1, D2, D3…"""
    parts = [_COUNTED.fullmatch(column.values[code]) for code in column.codes]
    steps = {(part[1], int(part[2]) - row, part[3]) if part else None for row, part in enumerate(parts)}
    return len(parts) > 1 and len(steps) == 1 and None not in steps
