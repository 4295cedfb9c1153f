"""From a table and a recipe to the dataset that the engine grows a tree from."""

import numpy as np

from webapp.engine.arrays import Amounts, Ints
from webapp.engine.dataset import Dataset, gaps
from webapp.engine.model import MISSING, Feature, Model
from webapp.engine.recipe import Recipe
from webapp.errors import Refusal
from webapp.i18n import _, ngettext
from webapp.notes import note
from webapp.tables.kinds import as_nominal, as_numeric
from webapp.tables.options import Limits
from webapp.tables.roles import roles
from webapp.tables.table import Column, NumericColumn, Table

LARGE_TABLE = 10_000  # rows; past this, gaps multiply the nodes unless leaves have a least size


@note
def rows_without_target(count: int) -> str:
    return ngettext(
        "{count:,} row has no target and is left out.",
        "{count:,} rows have no target and are left out.",
        count,
    ).format(count=count)


@note
def identifiers_left_out(names: list[str]) -> str:
    return ngettext(
        "Left out as an identifier: {names}.", "Left out as identifiers: {names}.", len(names)
    ).format(names=", ".join(names))


@note
def min_leaf_for_gaps(rows: int) -> str:
    message = _("The table has gaps and over {rows:,} rows, so a branch needs at least 2 rows (min_leaf).")
    return message.format(rows=rows)


def prepare(table: Table, recipe: Recipe, limits: Limits | None = None) -> Dataset:
    """The model's recipe is the given one with its defaults filled in."""
    cast = list(zip(table.columns, roles(table, recipe), strict=True))
    target, target_role = next((column, role) for column, role in cast if role.use == "target")
    if target_role.numeric:
        message = _(
            "The target “{name}” holds amounts, and ID3 predicts classes. "
            "Choose another target, or treat this one as categories (nominal)."
        )
        raise Refusal(message.format(name=target.name), "target")
    labels = as_nominal(target)
    origin = np.flatnonzero(labels.codes != MISSING)
    if not len(origin):
        raise Refusal(_("The target “{name}” is empty in every row.").format(name=target.name), "target")
    codes, classes = _in_order_met(labels.codes[origin], labels.values)
    if limits and len(classes) > limits.max_classes:
        message = _(
            "The target “{name}” has {count:,} classes, and the limit is {limit:,}. Choose another target."
        )
        raise Refusal(
            message.format(name=target.name, count=len(classes), limit=limits.max_classes), "target"
        )

    used = [_feature(column, role.numeric, origin) for column, role in cast if role.use == "feature"]
    if not used:
        raise Refusal(_("A tree needs at least one column beside the target."), "ignore")
    features, columns = zip(*used, strict=True)

    notes, settled = [], {"target": target.name}
    if identifiers := [column.name for column, role in cast if role.use == "identifier"]:
        notes.append(identifiers_left_out(identifiers))
    if len(origin) < table.rows:
        notes.append(rows_without_target(table.rows - len(origin)))
    recipe = recipe.model_copy(update=settled)
    if recipe.min_leaf is None and len(origin) > LARGE_TABLE and any(gaps(cells).any() for cells in columns):
        notes.append(min_leaf_for_gaps(LARGE_TABLE))
        recipe = recipe.model_copy(update={"min_leaf": 2.0})
    model = Model(target.name, classes, features, tuple(column.name for column in table.columns), recipe)
    return Dataset(model, columns, codes, origin, tuple(notes))


def _feature(column: Column, numeric: bool, origin: Ints) -> tuple[Feature, Amounts]:
    cells: Amounts
    if numeric:
        numbers = as_numeric(column)
        feature, cells = Feature(column.name, None, numbers.notation), numbers.numbers
    else:
        categories = as_nominal(column)
        notation = column.notation if isinstance(column, NumericColumn) else None
        feature, cells = Feature(column.name, categories.values, notation), categories.codes
    return feature, cells if len(origin) == len(cells) else cells[origin]


def _in_order_met(codes: Ints, values: tuple[str, ...]) -> tuple[Ints, tuple[str, ...]]:
    """Number the classes as the file first has them, which is how ties between them are settled."""
    first_row = np.full(len(values), len(codes))
    np.minimum.at(first_row, codes, np.arange(len(codes)))
    order = np.argsort(first_row)
    met = order[first_row[order] < len(codes)]
    return np.argsort(order).astype(np.int32)[codes], tuple(values[code] for code in met)
