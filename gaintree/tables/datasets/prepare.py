"""Make the training dataset from a table and a recipe."""

from dataclasses import replace

import numpy as np

from gaintree.engine.arrays import AnyArray
from gaintree.engine.dataset import Dataset, is_missing
from gaintree.engine.model import Feature, Model, Notation, in_sorted_order
from gaintree.engine.presets import resolve
from gaintree.engine.recipe import Recipe
from gaintree.errors import Refusal
from gaintree.i18n import _, listed, ngettext
from gaintree.notes import note
from gaintree.tables.datasets.conversion import as_nominal, as_numeric, in_order_of_appearance, reordered
from gaintree.tables.datasets.counts import expand_counts, looks_counted
from gaintree.tables.datasets.names import with_exact_names
from gaintree.tables.datasets.roles import roles
from gaintree.tables.options import Limits
from gaintree.tables.table import Column, NumericColumn, Table
from gaintree.terms import term

LARGE_TABLE = 10_000  # rows; past this, missing values multiply the nodes unless `min_leaf` is set
LARGEST_TARGET = 1e70  # the standard error of a squared error takes its fourth power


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
    ).format(names=listed(names, 20))


@note
def target_is_identifier(name: str) -> str:
    return _(
        "The target “{name}” names the rows: the tree can tell them apart, but not predict a new one."
    ).format(name=name)


@note
def min_leaf_for_gaps(rows: int) -> str:
    message = _("The table has missing values and over {rows:,} rows, so {min_leaf} is set to 2.")
    return message.format(rows=rows, min_leaf=term("min_leaf"))


@note
def counts_as_feature(name: str) -> str:
    message = _("“{name}” is used as a feature. If it says how often each row occurs, set it as {weight}.")
    return message.format(name=name, weight=term("weight"))


def prepare(table: Table, recipe: Recipe, limits: Limits | None = None) -> Dataset:
    """The model's recipe is the given one with its defaults filled in."""
    recipe = with_exact_names(table, recipe)
    counted = looks_counted(table) and not (recipe.weight or recipe.class_counts)
    if counted and recipe.target is None:
        message = _("Does “{name}” say how often each row occurs? Set it as {weight}, or else as {target}.")
        name = table.columns[-1].name
        raise Refusal(message.format(name=name, weight=term("weight"), target=term("target")), "weight")
    rows, origin = expand_counts(table, recipe, limits)
    assigned = list(zip(rows.columns, roles(rows, recipe), strict=True))
    column, role = next((column, role) for column, role in assigned if role.use == "target")
    recipe = resolve(recipe, column.name, role.numeric)
    target, classes, notation = (
        _continuous_target(column) if role.numeric else _class_target(column, recipe, limits)
    )
    check_filled(column.name, target, "target")
    used = [_feature(column, role.numeric) for column, role in assigned if role.use == "feature"]
    if not used:
        raise Refusal(_("A tree needs at least one column beside the target."), "ignore")

    features, columns = zip(*used, strict=True)
    model = Model(
        column.name, classes, features, tuple(column.name for column in table.columns), recipe, notation
    )
    dataset = with_targets(Dataset(model, columns, target, origin))
    notes = [target_is_identifier(column.name)] if role.identifier else []
    if identifiers := [column.name for column, role in assigned if role.use == "identifier"]:
        notes.append(identifiers_left_out(identifiers))
    if len(dataset) < rows.rows:
        notes.append(rows_without_target(rows.rows - len(dataset)))
    if counted and table.columns[-1].name in model.positions:
        notes.append(counts_as_feature(table.columns[-1].name))
    if (
        recipe.min_leaf is None
        and len(dataset) > LARGE_TABLE
        and any(is_missing(c).any() for c in dataset.columns)
    ):
        notes.append(min_leaf_for_gaps(LARGE_TABLE))
        model = replace(model, recipe=recipe.model_copy(update={"min_leaf": 2.0}))
    return replace(dataset, model=model, notes=tuple(notes))


def with_targets(dataset: Dataset) -> Dataset:
    """Without the rows whose target is missing."""
    known = ~is_missing(dataset.target)
    return dataset if known.all() else dataset.subset(known)


def _feature(column: Column, numeric: bool) -> tuple[Feature, AnyArray]:
    if numeric:
        numbers = as_numeric(column)
        return Feature(column.name, None, numbers.notation), numbers.numbers
    categories, notation = as_nominal(column), column.notation if isinstance(column, NumericColumn) else None
    return Feature(column.name, categories.values, notation), categories.codes


def _continuous_target(column: Column) -> tuple[AnyArray, tuple[str, ...], Notation | None]:
    numbers = as_numeric(column)
    check_amounts(column.name, numbers.numbers, "target")
    return numbers.numbers, (), numbers.notation


def check_filled(name: str, target: AnyArray, field: str) -> None:
    if is_missing(target).all():
        raise Refusal(_("The target “{name}” is empty in every row.").format(name=name), field)


def check_amounts(name: str, numbers: AnyArray, field: str) -> None:
    if (np.abs(numbers) > LARGEST_TARGET).any():
        message = _("The target “{name}” has numbers past {limit:g}, too large to work with.")
        raise Refusal(message.format(name=name, limit=LARGEST_TARGET), field)


def _class_target(
    column: Column, recipe: Recipe, limits: Limits | None
) -> tuple[AnyArray, tuple[str, ...], None]:
    """In the order that settles ties between them."""
    labels = as_nominal(column)
    if limits and len(labels.values) > limits.max_classes:
        message = _(
            "The target “{name}” has {count:,} classes, and the limit is {limit:,}. Choose another target."
        )
        raise Refusal(
            message.format(name=column.name, count=len(labels.values), limit=limits.max_classes), "target"
        )
    if recipe.class_ties != "first-seen":
        order = sorted(range(len(labels.values)), key=lambda code: in_sorted_order(labels.values[code]))
        labels = reordered(labels, order[::-1] if recipe.class_ties == "last-sorted" else order)
    elif not labels.declared:
        labels = in_order_of_appearance(labels)
    return labels.codes, labels.values, None
