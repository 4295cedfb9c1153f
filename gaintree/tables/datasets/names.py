"""Match a recipe's column names to a table's, whatever their case or width, and suggest near misses."""

from collections.abc import Iterable
from difflib import get_close_matches
from typing import Any

from gaintree.engine.recipe import Recipe
from gaintree.errors import Refusal
from gaintree.i18n import _
from gaintree.tables.notes import MOST_LISTED, joined
from gaintree.tables.table import Table
from gaintree.tables.values.spelling import Lookup, excerpt, key, tidy
from gaintree.terms import term

LISTS = ("ignore", "keep", "nominal", "numeric", "class_counts")
EXCLUSIVE = (("nominal", "numeric"), ("ignore", "keep"), ("ignore", "target"), ("weight", "target"))


def with_exact_names(table: Table, recipe: Recipe) -> Recipe:
    """The recipe with each column spelled as in the table. A name that fits none, or several, is refused."""
    names = [column.name for column in table.columns]
    if recipe.class_counts and (recipe.weight or recipe.target in names):
        message = _("The columns of class counts make the target. Give no {target} or {weight} beside them.")
        raise Refusal(message.format(target=term("target"), weight=term("weight")), "class_counts")
    if recipe.class_counts and recipe.target is not None:
        names.append(recipe.target)  # it names the target that they make
    lookup = Lookup(names)

    def exact(name: str, field: str) -> str:
        if (place := lookup.find(name)) is None:
            raise Refusal(no_such_column(name, names), field)
        return names[place]

    found: dict[str, Any] = {
        field: exact(name, field)
        for field in ("target", "weight")
        if (name := getattr(recipe, field)) is not None
    }
    found |= {field: [exact(name, field) for name in getattr(recipe, field)] for field in LISTS}
    found["splits"] = [
        split.model_copy(update={"feature": split.feature and exact(split.feature, "splits")})
        for split in recipe.splits
    ]
    _check_exclusive({field: found[field] for field in LISTS}, found.get("target"), found.get("weight"))
    return recipe.model_copy(update=found)


def _check_exclusive(lists: dict[str, list[str]], target: str | None, weight: str | None) -> None:
    given = lists | {"target": [target] if target else [], "weight": [weight] if weight else []}
    for one, other in EXCLUSIVE:
        if both := set(given[one]) & set(given[other]):
            message = _("“{name}” is given both as {one} and as {other}. Choose one.")
            raise Refusal(message.format(name=min(both), one=term(one), other=term(other)), one)


def no_such_column(name: str, names: list[str]) -> str:
    wanted = key(tidy(name))
    if len(matches := [known for known in names if key(known) == wanted]) > 1:
        message = _("“{name}” could mean any of the columns {names}. Write it exactly as one of them.")
        return message.format(name=excerpt(name), names=joined(matches))
    if close := closest(name, names):
        message = _("The table has no column “{name}”. Did you mean “{close}”?")
        return message.format(name=excerpt(name), close=close)
    message = _("The table has no column “{name}”. Its columns are: {names}.")
    return message.format(name=excerpt(name), names=joined(names, most=20))


def near_misses(lacking: list[str], spare: list[str]) -> str:
    """A sentence to follow one on the columns that a file lacks, or "". `spare` are its unknown ones."""
    for name in lacking[:MOST_LISTED]:
        if close := closest(name, spare):
            return " " + _("It has “{close}”. Did you mean “{name}”?").format(close=excerpt(close), name=name)
    return ""


def closest(name: str, names: Iterable[str]) -> str | None:
    folded = {known.casefold(): known for known in names}
    close = get_close_matches(name[:200].casefold(), folded, 1)
    return folded[close[0]] if close else None
