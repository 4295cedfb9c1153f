"""Give a tree's answers in the type that the user gave its target."""

from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from gaintree.engine.arrays import AnyArray, Ints
from gaintree.engine.model import Feature, Model
from gaintree.errors import Refusal
from gaintree.library.tables import Table
from gaintree.tables.frames import Array, array_from, cells_for
from gaintree.tables.table import NumericColumn


class Labels(NamedTuple):
    values: AnyArray  # by position in `model.classes`
    order: Ints  # those positions, as `Tree.classes` lists them


def labels_of(model: Model, target: Array | None) -> Labels:
    """Sorted, unless the target is categorical. If it lacks a class, all are given as the tree's text."""
    if target is not None and model.classes:
        categorical = pa.types.is_dictionary(target.type)
        distinct = target.dictionary if categorical else pc.unique(target).drop_null()
        try:
            codes = cells_for(Feature(model.target, model.classes), distinct)
        except Refusal:
            codes = np.empty(0)
        known = np.flatnonzero(codes >= 0)
        found, first = np.unique(codes[known], return_index=True)
        if len(found) == len(model.classes):
            values = distinct.to_numpy(zero_copy_only=False)[known[first]]
            return Labels(values, np.argsort(first if categorical else values))
    return Labels(np.array(model.classes, object), np.array(model.shown_order, int))


def target_of(data: Table, name: str) -> Array | None:
    """A frame's own column, or a file's if it holds plain numbers or dates."""
    if name in data._arrays:
        return data._arrays[name]
    column = next((column for column in data._table.columns if column.name == name), None)
    if isinstance(column, NumericColumn) and not (column.notation.prefix or column.notation.suffix):
        return array_from(column)
    return None
