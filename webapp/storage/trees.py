"""Grown trees."""

import time
from dataclasses import dataclass
from typing import Any

from sqlalchemy import bindparam, select

from webapp.engine.recipe import Recipe
from webapp.engine.summary import Summary
from webapp.engine.tree import Tree
from webapp.storage import codec
from webapp.storage.database import Database
from webapp.storage.schema import tables, tree_holders, trees, uploads
from webapp.storage.tables import RECORD, TableRecord, table_record


@dataclass(frozen=True)
class TreeRecord:
    id: str
    recipe: dict[str, Any]  # the fields that were given
    summary: Summary
    table: TableRecord


_RECORDS = select(trees.c.id, trees.c.recipe, trees.c.summary, *RECORD).join_from(trees, tables).join(uploads)
_FIND = _RECORDS.where(trees.c.id == bindparam("id"))


def _record(tree_id: str, recipe: dict[str, Any], summary: dict[str, Any], *table: Any) -> TreeRecord:
    return TreeRecord(tree_id, recipe, Summary.model_validate(summary), table_record(*table))


def add_tree(
    database: Database, tree_id: str, table_id: str, recipe: Recipe, tree: Tree, summary: Summary
) -> None:
    facts, arrays = codec.encode(tree)
    given, summed = recipe.model_dump(exclude_defaults=True), summary.model_dump()
    database.add(
        trees, id=tree_id, table_id=table_id, recipe=given, summary=summed, facts=facts, arrays=arrays
    )


def find_tree(database: Database, tree_id: str) -> TreeRecord | None:
    row = database.row(_FIND, id=tree_id)
    return _record(*row) if row else None


def load_tree(database: Database, tree_id: str) -> Tree | None:
    row = database.row(select(trees.c.facts, trees.c.arrays).filter_by(id=tree_id))
    return codec.decode(Tree, row.facts, row.arrays) if row else None


def add_holder(database: Database, browser: str, tree_id: str) -> None:
    database.add(tree_holders, browser=browser, tree_id=tree_id, since=time.time())


def held_trees(database: Database, browser: str) -> list[TreeRecord]:
    """The newest first."""
    query = _RECORDS.join(tree_holders, tree_holders.c.tree_id == trees.c.id)
    query = query.where(tree_holders.c.browser == browser).order_by(tree_holders.c.since.desc())
    return [_record(*row) for row in database.rows(query)]
