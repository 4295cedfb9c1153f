"""From Python's keywords to the options of the site."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from gaintree.engine.recipe import MOST_CLASSES, MOST_ROWS, Recipe
from gaintree.errors import Refusal
from gaintree.fields import M, parse
from gaintree.i18n import _
from gaintree.library.frames import is_column, name_of
from gaintree.tables.datasets.names import LISTS, closest
from gaintree.tables.options import Limits, Reading

UNBOUNDED = 10**9
# Only what the engine itself needs, since the computer is the user's own.
LIMITS = Limits(
    max_megabytes=UNBOUNDED,
    max_rows=MOST_ROWS,
    max_columns=UNBOUNDED,
    max_classes=MOST_CLASSES,
    max_cell_length=100_000,
    max_unpacked_megabytes=UNBOUNDED,
    max_workbook_seconds=24 * 3600,
)


def options(model: type[M], given: Mapping[str, Any]) -> M:
    for name in given:
        if name not in model.model_fields and (close := closest(name, model.model_fields)):
            message = _("There is no field {name}. Did you mean {close}?")
            raise Refusal(message.format(name=name, close=close), name)
    plain = {name: value.item() if isinstance(value, np.generic) else value for name, value in given.items()}
    return parse(
        model,
        {name: value for name, value in plain.items() if value is not None or name not in model.model_fields},
    )


def reading_of(given: Mapping[str, Any]) -> Reading:
    lists = {name: _names(given.get(name)) for name in ("names", "missing", "not_missing")}
    sheet = given.get("sheet")
    return options(Reading, {**given, **lists, "sheet": None if sheet is None else str(sheet)})


def recipe_of(given: Mapping[str, Any]) -> Recipe:
    """A column may be named by its label of any type, and one column may stand for a list of them."""
    if misplaced := sorted(given.keys() & Reading.model_fields.keys()):
        message = _("{name} says how to read a file. Pass gaintree.read(path, {name}=…) as the data.")
        raise Refusal(message.format(name=misplaced[0]), misplaced[0])
    names = {field: given.get(field) for field in ("target", "weight")}
    names = {field: name_of(name) if is_label(name) else name for field, name in names.items()}
    return options(Recipe, {**given, **names, **{field: _names(given.get(field)) for field in LISTS}})


def is_label(value: object) -> bool:
    """Whether this can name a column. A tuple names one of a MultiIndex."""
    return value is not None and (isinstance(value, tuple) or not is_column(value))


def _names(given: Any) -> list[str] | None:
    return None if given is None else [name_of(name) for name in (given if is_column(given) else [given])]
