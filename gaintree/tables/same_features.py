"""Keep a tree's features when its table, or the rule for identifiers, has changed."""

from collections.abc import Set

from gaintree.engine.recipe import Recipe
from gaintree.tables.counts import written_out
from gaintree.tables.roles import roles
from gaintree.tables.table import Table


def with_features(table: Table, recipe: Recipe, features: Set[str]) -> Recipe:
    """The recipe, with whatever it must keep or ignore to use just these features."""
    rows = written_out(table, recipe)[0]
    cast = {each.name: role for each, role in zip(rows.columns, roles(rows, recipe), strict=True)}
    now = [name for name, role in cast.items() if role.use == "feature"]
    if set(now) == features:
        return recipe
    keep = [name for name, role in cast.items() if name in features and role.identifier]
    ignore = [name for name in now if name not in features]
    return recipe.model_copy(
        update={"keep": list(dict.fromkeys(recipe.keep + keep)), "ignore": recipe.ignore + ignore}
    )
