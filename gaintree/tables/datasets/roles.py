"""Decide each column's role (target, feature, identifier or ignored) and whether it is numeric."""

from collections.abc import Mapping, Set
from typing import Literal, NamedTuple

import numpy as np

from gaintree.engine.arrays import Floats
from gaintree.engine.recipe import Recipe
from gaintree.tables.datasets.counts import expand_counts
from gaintree.tables.datasets.identifiers import is_identifier
from gaintree.tables.table import Column, NumericColumn, Table

DIGITS = frozenset(range(10))
MOST_DIGIT_VALUES = 4
MOST_NUMBERED_CLASSES = 20


class Role(NamedTuple):
    use: Literal["target", "feature", "identifier", "ignored"]
    numeric: bool
    identifier: bool  # whether it looks like one, whatever its use


def roles(table: Table, recipe: Recipe) -> list[Role]:
    """One for each column of the table."""
    target = table.columns[-1].name if recipe.target is None else recipe.target
    explicit = dict.fromkeys(recipe.nominal, False) | dict.fromkeys(recipe.numeric, True)
    chosen = next(column for column in table.columns if column.name == target)
    regression = explicit[target] if target in explicit else _is_continuous(chosen)
    id3 = recipe.preset == "id3" or (recipe.preset is None and not regression)
    ignore, keep = set(recipe.ignore), set(recipe.keep)

    def role(column: Column) -> Role:
        name, suspect = column.name, is_identifier(column, table)
        if name == target:
            return Role("target", regression, suspect)
        numeric = explicit[name] if name in explicit else _is_numeric(column, id3)
        if name in ignore:
            return Role("ignored", numeric, suspect)
        return Role("identifier" if suspect and name not in keep else "feature", numeric, suspect)

    assigned = [role(column) for column in table.columns]
    if not any(each.use == "feature" for each in assigned):  # the last remaining feature is never left out
        for at in [at for at, each in enumerate(assigned) if each.use == "identifier"][-1:]:
            assigned[at] = assigned[at]._replace(use="feature")
    return assigned


def with_features(table: Table, recipe: Recipe, features: Set[str]) -> Recipe:
    """The recipe, with whatever it must keep or ignore to use just these features."""
    rows = expand_counts(table, recipe)[0]
    assigned = {each.name: role for each, role in zip(rows.columns, roles(rows, recipe), strict=True)}
    now = [name for name, role in assigned.items() if role.use == "feature"]
    if set(now) == features:
        return recipe
    keep = [name for name, role in assigned.items() if name in features and role.identifier]
    ignore = [name for name in now if name not in features]
    return recipe.model_copy(
        update={"keep": list(dict.fromkeys(recipe.keep + keep)), "ignore": recipe.ignore + ignore}
    )


def with_kinds(table: Table, recipe: Recipe, numeric: Mapping[str, bool]) -> Recipe:
    """The recipe, with whatever it must say to use these columns, each as numbers or as categories."""
    for _pass in range(2):  # the target's kind bears on the others'
        assigned = {each.name: role for each, role in zip(table.columns, roles(table, recipe), strict=True)}
        other = [name for name, wanted in numeric.items() if assigned[name].numeric != wanted]
        lists = {
            "numeric": recipe.numeric + [name for name in other if numeric[name]],
            "nominal": recipe.nominal + [name for name in other if not numeric[name]],
            "keep": recipe.keep + [name for name in numeric if assigned[name].use == "identifier"],
        }
        recipe = recipe.model_copy(update=lists)
    return recipe


def _is_continuous(target: Column) -> bool:
    if not isinstance(target, NumericColumn):
        return False
    if (values := _few_whole_numbers(target, MOST_NUMBERED_CLASSES)) is None:
        return True
    return not values <= DIGITS and 2 * len(values) > int(np.count_nonzero(~np.isnan(target.numbers)))


def _is_numeric(column: Column, id3: bool) -> bool:
    if not isinstance(column, NumericColumn):
        return False
    values = _few_whole_numbers(column, MOST_DIGIT_VALUES) if id3 and not column.decimals else None
    return values is None or not values <= DIGITS


def _few_whole_numbers(column: NumericColumn, most: int) -> set[float] | None:
    """The different numbers of a column, if they could stand for categories."""
    if column.declared or column.notation.kind != "number":
        return None

    def few(numbers: Floats) -> set[float] | None:
        values = {number for number in numbers.tolist() if number == number}
        return values if len(values) <= most and not any(value % 1 for value in values) else None

    if few(column.numbers[: 2 * most + 10]) is None:  # the first rows usually settle it
        return None
    return few(np.unique(column.numbers)[: most + 1])
