"""The recipe as the table's page shows it: a line for each column, and a field for each other option."""

from collections.abc import Mapping
from typing import Any

from webapp.actions.fields import fields, parse
from webapp.engine.recipe import Recipe
from webapp.tables.roles import Role
from webapp.tables.table import Table
from webapp.web.forms import from_form, to_form

BY_COLUMN = ("target", "ignore", "keep", "nominal", "numeric")
OPTIONS = {name: field for name, field in fields(Recipe).items() if name not in BY_COLUMN}


def read(table: Table, usual: list[Role], form: Mapping[str, str]) -> Recipe:
    """`usual` is what the default recipe makes of the columns; only departures from it are recorded."""
    given: dict[str, Any] = {name: [] for name in BY_COLUMN[1:]}
    for position, (column, role) in enumerate(zip(table.columns, usual, strict=True)):
        if (kind := form.get(f"kind{position}")) in ("nominal", "numeric"):
            given[kind].append(column.name)
        if form.get("target") == str(position):
            given["target"] = None if role.use == "target" else column.name
        elif f"use{position}" not in form:
            given["ignore"] += [] if role.use == "identifier" else [column.name]
        elif role.identifier:
            given["keep"].append(column.name)
    return parse(Recipe, given | from_form(OPTIONS.values(), form))


def fill(table: Table, usual: list[Role], given: Mapping[str, Any]) -> dict[str, str]:
    form, recipe = to_form(OPTIONS.values(), given), Recipe(**given)
    for position, (column, role) in enumerate(zip(table.columns, usual, strict=True)):
        if column.name == recipe.target or (recipe.target is None and role.use == "target"):
            form["target"] = str(position)
        left_out = role.use == "identifier" or (role.use == "target" and role.identifier)
        if column.name in recipe.keep or not (left_out or column.name in recipe.ignore):
            form[f"use{position}"] = "on"
        for kind in ("nominal", "numeric"):
            if column.name in getattr(recipe, kind):
                form[f"kind{position}"] = kind
    return form
