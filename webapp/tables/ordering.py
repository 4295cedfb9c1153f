"""The order of a nominal column's values."""

from dataclasses import replace

import numpy as np

from webapp.engine.model import MISSING
from webapp.tables.table import NominalColumn


def in_order_met(column: NominalColumn) -> NominalColumn:
    """Number the values as the rows first have them, and drop those that no row has."""
    first_row = np.full(len(column.values) + 1, len(column.codes))  # the last is for gaps
    np.minimum.at(first_row, column.codes, np.arange(len(column.codes)))
    order = np.argsort(first_row[:-1], kind="stable")
    return reordered(column, order[first_row[order] < len(column.codes)].tolist())


def reordered(column: NominalColumn, order: list[int]) -> NominalColumn:
    """With only these of its values, in this order."""
    code = np.full(len(column.values) + 1, MISSING, np.int32)
    code[order] = np.arange(len(order))
    return replace(column, codes=code[column.codes], values=tuple(column.values[old] for old in order))
