"""Stored results of a tree: how it was pruned, and its evaluations."""

from typing import TypeVar

from sqlalchemy import Connection, bindparam, select

from webapp.storage import codec
from webapp.storage.database import Database, add_once
from webapp.storage.schema import results

T = TypeVar("T")
_NAMED = (results.c.tree_id == bindparam("tree")) & (results.c.name == bindparam("name"))
_TABLE, _LOAD = (select(what).where(_NAMED) for what in (results.c.table_id, results))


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


def result_table(database: Database, tree_id: str, name: str) -> str | None:
    """The id of the other table that it tells of, or an empty one. None if there is no such result."""
    row = database.row(_TABLE, tree=tree_id, name=name)
    return (row.table_id or "") if row else None


def has_result(database: Database, tree_id: str, name: str) -> bool:
    return result_table(database, tree_id, name) is not None


def load_result(database: Database, tree_id: str, name: str, kind: type[T]) -> T | None:
    row = database.row(_LOAD, tree=tree_id, name=name)
    return codec.decode(kind, row.facts, row.arrays) if row else None
