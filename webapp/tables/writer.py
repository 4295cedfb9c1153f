"""A table written out again, with any extra columns, such as predictions, at its right."""

import csv
import io
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

import numpy as np

from webapp.tables.cells import cells
from webapp.tables.grid import CELLS_AT_ONCE
from webapp.tables.header import name_columns
from webapp.tables.spelling import FORMULA
from webapp.tables.table import Column, NominalColumn, Table

_FORMULA = re.compile(FORMULA)
_SIGNED_NUMBER = re.compile(r"-[0-9]+(?:\.[0-9]+)?(?:e[+-]?[0-9]+)?%?")


def to_tsv(table: Table, extra: Sequence[Column] = ()) -> str:
    """Text for the paste box and for standard output."""
    return "".join(_lines(table, extra, "\t", "\n", _keep_apostrophe))


def to_csv(table: Table, extra: Sequence[Column] = ()) -> bytes:
    """A download that Excel opens as UTF-8, and in which it runs nothing as a formula."""
    return "".join(["\ufeff", *_lines(table, extra, ",", "\r\n", _guard)]).encode()


def header(table: Table, extra: Sequence[Column]) -> list[str]:
    """The names to write, all different. Made-up names stay blank, and without any name there is no header."""
    columns = [*table.columns, *extra]
    names, _renamed = name_columns([column.name for column in columns], None)
    if not any(column.named for column in columns):
        return []
    return [name if column.named else "" for (name, _named), column in zip(names, columns, strict=True)]


def _guard(text: str) -> str:
    return f"'{text}" if _FORMULA.match(text) and not _SIGNED_NUMBER.fullmatch(text) else text


def _keep_apostrophe(text: str) -> str:
    """The reader drops an apostrophe that guards a formula, so one that belongs to the text is doubled."""
    return _guard(text) if text.startswith("'") else text


def _lines(
    table: Table, extra: Sequence[Column], sign: str, end: str, guard: Callable[[str], str]
) -> Iterator[str]:
    columns = [
        replace(column, values=tuple(map(guard, column.values)))
        if isinstance(column, NominalColumn)
        else column
        for column in (*table.columns, *extra)
    ]

    def written(rows: Sequence[Sequence[str]]) -> str:
        text = io.StringIO()
        csv.writer(text, delimiter=sign, lineterminator=end).writerows(rows)
        return text.getvalue()

    if names := header(table, extra):
        yield written([[guard(name) for name in names]])
    step = CELLS_AT_ONCE // len(columns) + 1
    for start in range(0, table.rows, step):
        rows = np.arange(start, min(start + step, table.rows))
        texts = [
            [*map(guard, cells(column, rows))]
            if not isinstance(column, NominalColumn) and column.notation.suffix
            else cells(column, rows)
            for column in columns
        ]
        # A row of nothing but gaps would be skipped as blank.
        yield written([row if any(row) else ["?"] * len(row) for row in zip(*texts, strict=True)])
