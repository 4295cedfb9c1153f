"""Trees: those that were grown from a table or had one attached, and those that were opened from a file."""

from dataclasses import dataclass
from typing import Any

from sqlalchemy import bindparam, func, select

from gaintree.engine.evaluation.summary import Summary
from gaintree.engine.fit import Fitted
from gaintree.engine.recipe import Recipe
from gaintree.engine.tree import Tree
from gaintree.errors import Refusal
from gaintree.i18n import _
from webapp.storage import codec
from webapp.storage.database import Database, add_once
from webapp.storage.holders import OF_TREES
from webapp.storage.results import add_result
from webapp.storage.schema import tables, trees, uploads
from webapp.storage.tables import RECORD, UPLOAD, TableRecord, Upload, table_record


@dataclass(frozen=True)
class TreeRecord:
    id: str
    recipe: dict[str, Any]  # the fields that were given
    summary: Summary
    upload: Upload  # the file of its table or, if it was imported, its own
    grown_from: TableRecord | None

    @property
    def imported(self) -> bool:
        return self.grown_from is None

    @property
    def given(self) -> bool:
        """Whether it was made elsewhere, so that no recipe grows it again. It may have a table attached."""
        return self.imported or self.summary.maker is not None

    @property
    def table(self) -> TableRecord:
        """Whatever needs the rows of an imported tree is refused here."""
        if self.grown_from is None:
            raise Refusal(_("This tree was opened without its table, so it has no rows and no gains."))
        return self.grown_from


_RECORDS = (
    select(trees.c.id, trees.c.recipe, trees.c.summary, *RECORD)
    .outerjoin_from(trees, tables)
    .join(uploads, uploads.c.id == func.coalesce(tables.c.upload_id, trees.c.upload_id))
)
_FIND = _RECORDS.where(trees.c.id == bindparam("id"))
_HAS = select(trees.c.id).filter_by(id=bindparam("id"))


def _record(tree_id: str, recipe: dict[str, Any], summary: dict[str, Any], *table: Any) -> TreeRecord:
    upload, grown_from = Upload(*table[-len(UPLOAD) :]), table_record(*table) if table[0] else None
    return TreeRecord(tree_id, recipe, Summary.model_validate(summary), upload, grown_from)


def add_tree(
    database: Database, tree_id: str, table_id: str, recipe: Recipe, fitted: Fitted, summary: Summary
) -> None:
    facts, arrays = codec.encode(fitted.tree)
    values = {"recipe": recipe.given(), "summary": summary.model_dump(), "facts": facts, "arrays": arrays}
    with database.engine.begin() as connection:
        if add_once(connection, trees, id=tree_id, table_id=table_id, **values) and fitted.decisions:
            add_result(connection, tree_id, "unpruned", fitted.unpruned)
            add_result(connection, tree_id, "decisions", fitted.decisions)


def add_imported(database: Database, tree_id: str, upload_id: str, tree: Tree, summary: Summary) -> None:
    facts, arrays = codec.encode(tree)
    database.add(
        trees,
        id=tree_id,
        upload_id=upload_id,
        recipe={},
        summary=summary.model_dump(),
        facts=facts,
        arrays=arrays,
    )


def has_tree(database: Database, tree_id: str) -> bool:
    return database.row(_HAS, id=tree_id) is not None


def find_tree(database: Database, tree_id: str) -> TreeRecord | None:
    row = database.row(_FIND, id=tree_id)
    return _record(*row) if row else None


def load_tree(database: Database, tree_id: str) -> Tree | None:
    row = database.row(select(trees.c.facts, trees.c.arrays).filter_by(id=tree_id))
    return codec.decode(Tree, row.facts, row.arrays) if row else None


def held_trees(database: Database, browser: str) -> list[tuple[TreeRecord, float]]:
    return OF_TREES.held(database, browser, _RECORDS, _record)
