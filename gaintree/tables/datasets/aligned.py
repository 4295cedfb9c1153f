"""Encode a table with an existing tree's features: its training table, or a validation or test table."""

from dataclasses import replace

import numpy as np
import pyarrow as pa

from gaintree.engine.arrays import AnyArray, Floats
from gaintree.engine.dataset import Cases, Dataset, is_missing
from gaintree.engine.model import MISSING, UNSEEN, Feature, Model
from gaintree.errors import Refusal
from gaintree.i18n import N_, _
from gaintree.tables.datasets.conversion import as_nominal, as_numeric
from gaintree.tables.datasets.counts import expand_counts
from gaintree.tables.datasets.feature_encoding import encode
from gaintree.tables.datasets.names import near_misses
from gaintree.tables.datasets.prepare import check_amounts, check_filled, with_targets
from gaintree.tables.notes import listed
from gaintree.tables.options import Limits, Reading
from gaintree.tables.table import Column, NumericColumn, Table
from gaintree.tables.values.spelling import Lookup


def dataset_of(table: Table, model: Model) -> Dataset:
    """The rows that a stored tree was grown from. Its model decides all, whatever today's defaults are."""
    rows, origin = expand_counts(table, model.recipe)
    by_name = {column.name: column for column in rows.columns}

    def cells(name: str, values: tuple[str, ...] | None) -> AnyArray:
        if values is None:
            return as_numeric(by_name[name]).numbers
        column, code = as_nominal(by_name[name]), {value: code for code, value in enumerate(values)}
        return np.array([*(code.get(value, MISSING) for value in column.values), MISSING], np.int32)[
            column.codes
        ]

    columns = tuple(cells(feature.name, feature.values) for feature in model.unbinned.features)
    return with_targets(Dataset(model, columns, cells(model.target, model.classes or None), origin))


def cases_of(
    table: Table, model: Model, limits: Limits, field: str, needed: list[int] | None = None
) -> Cases:
    """A validation or test table. Columns match by name, and new values and classes are allowed."""
    rows, origin = expand_counts(_named_as(table, model), model.recipe, limits)
    features = model.unbinned.features
    needed = list(range(len(features))) if needed is None else needed
    target, *columns = _find(
        rows, model, [model.target, *(features[position].name for position in needed)], field
    )
    matrix = np.full((rows.rows, len(features)), np.nan)
    for position, column in zip(needed, columns, strict=True):
        matrix[:, position] = encode_column(column, features[position])

    classes = model.classes
    labels = encode_column(target, Feature(model.target, classes or None, model.notation))
    if classes and (new := labels == UNSEEN).any():
        named = as_nominal(target)
        codes, labels[new] = np.unique(named.codes[new], return_inverse=True)
        labels[new] += len(classes)
        classes += tuple(named.values[code] for code in codes)
    if not classes:
        check_amounts(model.target, labels, field)
    elif field == "validation" and not (labels < len(model.classes)).any():
        message = _("The validation table has none of the classes {names}.")
        raise Refusal(message.format(names=listed(list(model.classes))), field)
    if len(classes) > limits.max_classes:
        raise Refusal(
            _("The two tables have over {limit:,} classes.").format(limit=limits.max_classes), field
        )
    check_filled(model.target, labels, field)
    known = ~is_missing(labels)
    return Cases(matrix[known], labels[known].astype(int if classes else float), origin[known], classes)


def _named_as(table: Table, model: Model) -> Table:
    """With its columns of counts under the names that the recipe has for them.

    Without a header, in its order.
    """
    names = [column.name for column in table.columns]
    if not any(column.named for column in table.columns) and len(names) == len(model.columns):
        names = list(model.columns)
    for name in filter(None, [model.recipe.weight, *model.recipe.class_counts]):
        if (place := Lookup(names).find(name)) is not None:
            names[place] = name
    return replace(
        table, columns=tuple(replace(c, name=name) for c, name in zip(table.columns, names, strict=True))
    )


def _find(table: Table, model: Model, names: list[str], field: str) -> list[Column]:
    lookup = Lookup([column.name for column in table.columns])
    places = [lookup.find(name) for name in names]
    if lacking := [name for name, place in zip(names, places, strict=True) if place is None]:
        spare = [column.name for column in table.columns if column.name not in model.columns]
        message = _("The other table lacks {names}.").format(names=listed(lacking))
        raise Refusal(message + near_misses(lacking, spare), field)
    return [table.columns[place] for place in places if place is not None]


def encode_column(
    column: Column, feature: Feature, where: str = N_("in row {row} of the other table")
) -> Floats:
    """A number or a category's code for each row, and NaN if missing. A refusal says `where` the fault is."""
    if feature.numeric and isinstance(column, NumericColumn) and feature.notation:
        theirs, ours = column.notation, feature.notation
        if theirs.kind == ours.kind and theirs.suffix in ("", ours.suffix):
            return column.numbers.copy()
    named = as_nominal(column)

    def place(code: int) -> str:
        return _(where).format(row=int(np.argmax(named.codes == code)) + 1)

    return encode(pa.array([*named.values, ""], pa.string()), feature, Reading(), place)[named.codes]
