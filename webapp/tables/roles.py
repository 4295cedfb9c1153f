"""What a recipe makes of each column: the target, a feature or nothing, as numbers or as categories."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from webapp.engine.arrays import Floats
from webapp.engine.recipe import Recipe
from webapp.errors import Refusal
from webapp.i18n import _
from webapp.tables.identifiers import is_identifier
from webapp.tables.suggestions import no_such_column
from webapp.tables.table import Column, NumericColumn, Table

MOST_DIGIT_VALUES = 4
MOST_NUMBERED_CLASSES = 20


@dataclass(frozen=True)
class Role:
    use: Literal["target", "feature", "identifier", "ignored"]
    numeric: bool
    identifier: bool  # whether it looks like one, whatever its use


def roles(table: Table, recipe: Recipe) -> list[Role]:
    """One for each column of the table."""
    target = table.columns[-1].name if recipe.target is None else recipe.target
    chosen = next(column for column in table.columns if column.name == target)
    id3 = recipe.preset == "id3" or (recipe.preset is None and not _is_numeric(chosen, recipe, True))
    ignore, keep = set(recipe.ignore), set(recipe.keep)
    offered = [column for column in table.columns if column.name != target and column.name not in ignore]
    suspects = {column.name for column in table.columns if is_identifier(column, column is table.columns[0])}
    suspects_left = suspects - keep
    identifiers = [column.name for column in offered if column.name in suspects_left]
    if len(identifiers) == len(offered):
        identifiers = identifiers[:-1]  # the last remaining feature is never left out

    def role(column: Column) -> Role:
        facts = _is_numeric(column, recipe, column.name == target, id3), column.name in suspects
        if column.name == target:
            return Role("target", *facts)
        if column.name in ignore:
            return Role("ignored", *facts)
        return Role("identifier" if column.name in identifiers else "feature", *facts)

    return [role(column) for column in table.columns]


def _is_numeric(column: Column, recipe: Recipe, is_target: bool, id3: bool = False) -> bool:
    if column.name in recipe.numeric or column.name in recipe.nominal:
        return column.name in recipe.numeric
    if not isinstance(column, NumericColumn):
        return False
    if column.declared or not (is_target or id3):
        return True
    most = MOST_NUMBERED_CLASSES if is_target else MOST_DIGIT_VALUES
    values = _few_whole_numbers(column.numbers, most)
    if values is None or column.notation.kind != "number":
        return True
    digits = bool(((values >= 0) & (values <= 9)).all())
    if is_target:
        return not (digits or 2 * len(values) <= np.count_nonzero(~np.isnan(column.numbers)))
    return not digits or bool(column.decimals)


def _few_whole_numbers(numbers: Floats, most: int) -> Floats | None:
    for part in (numbers[:200], numbers):  # the first rows usually settle it
        values = np.unique(part[~np.isnan(part)])
        if len(values) > most or (values % 1).any():
            return None
    return values


def check_names(table: Table, recipe: Recipe) -> None:
    names = [column.name for column in table.columns]
    given = {
        "target": [] if recipe.target is None else [recipe.target],
        "weight": [] if recipe.weight is None else [recipe.weight],
        **{
            field: getattr(recipe, field)
            for field in ("ignore", "keep", "nominal", "numeric", "class_counts")
        },
    }
    known = set(names)
    if recipe.class_counts and (recipe.weight or recipe.target in known):
        message = _(
            "The columns of class counts make the target. Give no other target or weight beside them."
        )
        raise Refusal(message, "class_counts")
    known |= set(given["target"] if recipe.class_counts else [])  # it names the target that they make
    for field, wanted in given.items():
        for name in wanted:
            if name not in known:
                raise Refusal(no_such_column(name, names), field)
    for one, other in (
        ("nominal", "numeric"),
        ("ignore", "keep"),
        ("ignore", "target"),
        ("weight", "target"),
    ):
        if both := set(given[one]) & set(given[other]):
            message = _("“{name}” is given both as {one} and as {other}. Choose one.")
            raise Refusal(message.format(name=min(both), one=one, other=other), one)
