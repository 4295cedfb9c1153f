"""The order of a nominal column's values."""

from dataclasses import replace

import numpy as np
import pyarrow.compute as pc

from gaintree.engine.model import MISSING
from gaintree.tables.table import NominalColumn
from gaintree.tables.values.strings import FEW


def in_order_met(column: NominalColumn) -> NominalColumn:
    """Number the values as the rows first have them, and drop those that no row has."""
    order = [code for code in dict.fromkeys(column.codes[:FEW].tolist()) if code != MISSING]
    if len(order) < len(column.values):  # the first rows usually have them all
        order = [code for code in pc.unique(column.codes).to_pylist() if code != MISSING]
    return reordered(column, order)


def reordered(column: NominalColumn, order: list[int]) -> NominalColumn:
    """With only these of its values, in this order."""
    if order == list(range(len(column.values))):
        return column
    code = np.full(len(column.values) + 1, MISSING, np.int32)
    code[order] = np.arange(len(order))
    return replace(column, codes=code.take(column.codes), values=tuple(column.values[old] for old in order))
