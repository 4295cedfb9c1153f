"""The rule for identifiers changed. Where it gives a stored tree other features, its recipe now names them.

So a split chosen by hand, another pruning or an exercise starts from the features that the tree has.
"""

import json

from alembic import op
from sqlalchemy import JSON, Connection, column, select, table, update

from gaintree.engine.recipe import Recipe
from gaintree.tables.datasets.roles import with_features
from gaintree.tables.table import Table
from webapp.storage import codec
from webapp.storage.tables import KINDS

revision = "3"
down_revision = "2"

# As they are at this revision, whatever later ones add.
trees = table("trees", column("id"), column("table_id"), column("recipe", JSON), column("facts"))
tables = table("tables", column("id"), column("facts"))
columns = table("table_columns", *map(column, ["table_id", "position", "kind", "facts", "arrays"]))


def upgrade() -> None:
    connection = op.get_bind()
    for table_id in connection.scalars(
        select(tables.c.id).where(tables.c.id.in_(select(trees.c.table_id)))
    ).all():
        grown_from = _table(connection, table_id)
        for tree_id, given in connection.execute(
            select(trees.c.id, trees.c.recipe).filter_by(table_id=table_id)
        ).all():
            facts = json.loads(connection.execute(select(trees.c.facts).filter_by(id=tree_id)).scalar_one())
            recipe = Recipe(**given)
            named = with_features(grown_from, recipe, {f["name"] for f in facts["model"]["features"]})
            if named != recipe:
                connection.execute(update(trees).filter_by(id=tree_id).values(recipe=named.given()))


def _table(connection: Connection, table_id: str) -> Table:
    rows = connection.execute(select(columns).filter_by(table_id=table_id).order_by(columns.c.position))
    parts = tuple(codec.decode(KINDS[row.kind], row.facts, row.arrays) for row in rows)
    facts = connection.execute(select(tables.c.facts).filter_by(id=table_id)).scalar_one()
    return codec.decode(Table, facts, columns=parts)
