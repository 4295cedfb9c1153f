"""What is worked out for a tree and kept beside it: how it was pruned, and its evaluations."""

from typing import TypeVar

from sqlalchemy import Connection, bindparam, select

from webapp.storage import codec
from webapp.storage.database import Database, add_once
from webapp.storage.schema import results

T = TypeVar("T")
_NAMED = (results.c.tree_id == bindparam("tree")) & (results.c.name == bindparam("name"))
_HAS, _LOAD = (select(what).where(_NAMED) for what in (results.c.name, results))


def add_result(
    connection: Connection, tree_id: str, name: str, value: object, table_id: str | None = None
) -> None:
    """One that tells of another table's rows names that table, and is deleted with it."""
    facts, arrays = codec.encode(value)
    add_once(connection, results, tree_id=tree_id, name=name, table_id=table_id, facts=facts, arrays=arrays)


def store_result(
    database: Database, tree_id: str, name: str, value: object, table_id: str | None = None
) -> None:
    """As `add_result`, in a transaction of its own."""
    with database.engine.begin() as connection:
        add_result(connection, tree_id, name, value, table_id)


def has_result(database: Database, tree_id: str, name: str) -> bool:
    return database.row(_HAS, tree=tree_id, name=name) is not None


def load_result(database: Database, tree_id: str, name: str, kind: type[T]) -> tuple[T, str | None] | None:
    """With the other table that it tells of."""
    row = database.row(_LOAD, tree=tree_id, name=name)
    return (codec.decode(kind, row.facts, row.arrays), row.table_id) if row else None
