"""The rule for identifiers changed. Where it gives a stored tree other features, its recipe now names them.

So a split chosen by hand, another pruning or an exercise starts from the features that the tree has.
"""

import json

from alembic import op
from sqlalchemy import JSON, column, select, table, update

from webapp.engine.recipe import Recipe
from webapp.storage.tables import table_from
from webapp.tables.counts import written_out
from webapp.tables.roles import roles
from webapp.tables.table import Table

revision = "3"
down_revision = "2"

trees = table("trees", column("id"), column("table_id"), column("recipe", JSON), column("facts"))


def upgrade() -> None:
    connection = op.get_bind()
    for table_id in connection.scalars(select(trees.c.table_id).distinct()).all():
        if (grown_from := table_from(connection, table_id)) is None:  # a tree that was opened from a file
            continue
        for tree_id, given in connection.execute(
            select(trees.c.id, trees.c.recipe).filter_by(table_id=table_id)
        ).all():
            facts = json.loads(connection.execute(select(trees.c.facts).filter_by(id=tree_id)).scalar_one())
            recipe = Recipe(**given)
            named = _with_features(grown_from, recipe, {f["name"] for f in facts["model"]["features"]})
            if named != recipe:
                connection.execute(update(trees).filter_by(id=tree_id).values(recipe=named.given()))


def _with_features(grown_from: Table, recipe: Recipe, features: set[str]) -> Recipe:
    rows = written_out(grown_from, recipe)[0]
    cast = {each.name: role for each, role in zip(rows.columns, roles(rows, recipe), strict=True)}
    now = [name for name, role in cast.items() if role.use == "feature"]
    if set(now) == features:
        return recipe
    keep = [name for name, role in cast.items() if name in features and role.identifier]
    ignore = [name for name in now if name not in features]
    return recipe.model_copy(
        update={"keep": list(dict.fromkeys(recipe.keep + keep)), "ignore": recipe.ignore + ignore}
    )
