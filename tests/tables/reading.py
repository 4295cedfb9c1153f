"""Short ways to read a table in a test, and to say what it holds."""

from typing import Any

import numpy as np
import pytest

from gaintree.errors import Refusal
from gaintree.tables.cells import cells
from gaintree.tables.options import Limits, Reading
from gaintree.tables.reader import read_table
from gaintree.tables.table import NumericColumn, Table


def as_bytes(text: str | bytes) -> bytes:
    """In text, ` / ` stands for a line end."""
    return text if isinstance(text, bytes) else text.replace(" / ", "\n").encode()


def read(text: str | bytes, limits: Limits | None = None, **options: Any) -> Table:
    """Read a table, and check that its decisions give the same table again."""
    table = read_table(as_bytes(text), Reading(**options), limits or Limits())
    decided = Reading.model_validate_json(table.decided.model_dump_json())
    assert contents(read_table(as_bytes(text), decided, limits or Limits())) == contents(table)
    assert all(map(str, table.notes))
    return table


def refusal(text: str | bytes, limits: Limits | None = None, **options: Any) -> Refusal:
    with pytest.raises(Refusal) as caught:
        read_table(as_bytes(text), Reading(**options), limits or Limits())
    return caught.value


def contents(table: Table) -> dict[str, list[Any]]:
    """Each column's numbers, or its text and dates as they are shown; None where missing."""
    return {
        column.name: [None if np.isnan(number) else number for number in column.numbers.tolist()]
        if isinstance(column, NumericColumn) and column.notation.kind == "number"
        else [text or None for text in cells(column, np.arange(table.rows))]
        for column in table.columns
    }


def codes(table: Table) -> list[str]:
    return [note.code for note in table.notes]
