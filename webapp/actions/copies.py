"""Edit a copy of a table. The copy is stored as typed columns, and has no file that could be read again."""

from collections.abc import Sequence
from typing import Any

from gaintree.engine.recipe import Recipe
from gaintree.errors import Refusal
from gaintree.fields import parse
from gaintree.i18n import _
from gaintree.tables import editing
from gaintree.tables.datasets.roles import with_features
from gaintree.tables.options import Reading
from gaintree.tables.table import Table
from webapp.actions import tables, trees
from webapp.actions.site import Site
from webapp.storage import tables as stored
from webapp.storage.tables import TableRecord, Upload
from webapp.storage.trees import TreeRecord

MOST_CELLS = 20_000


def editable(record: TableRecord) -> bool:
    return record.rows * record.width <= MOST_CELLS


def check_size(rows: int, width: int) -> None:
    if rows * width > MOST_CELLS:
        message = _(
            "A table of over {limit:,} cells is too large to edit here. "
            "Download it, and edit it in a spreadsheet."
        )
        raise Refusal(message.format(limit=MOST_CELLS))


def save(
    site: Site, record: TableRecord, rows: Sequence[editing.Row], name: str, browser: str | None
) -> TableRecord:
    copy = editing.edited(tables.load(site, record), rows, site.settings)
    return _add(site, tables.receive(site, name, b"", browser), Reading(), copy, browser)


def rename(site: Site, record: TableRecord, names: list[str], browser: str | None) -> TableRecord:
    """Like a file that is read again, the result is deleted with the copy that it came from."""
    copy = editing.renamed(tables.load(site, record), names)
    reading = Reading(names=[column.name if column.named else "" for column in copy.columns])
    return _add(site, record.upload, reading, copy, browser)


def _add(site: Site, upload: Upload, reading: Reading, table: Table, browser: str | None) -> TableRecord:
    table_id = tables.id_of(upload.id, reading)
    stored.add_table(site.database, table_id, upload.id, reading, table)
    return tables.find(site, table_id, browser)


def recipe_like(site: Site, copy: TableRecord, tree: TreeRecord, browser: str | None) -> dict[str, Any]:
    """The tree's recipe, with the same features even if the edit changed what looks like an identifier."""
    recipe, features = trees.recipe_for(site, tree, browser), trees.load(site, tree).model.positions.keys()
    return with_features(tables.load(site, copy), parse(Recipe, recipe), features).given()
