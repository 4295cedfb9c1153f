"""Grow trees, and look at them."""

from typing import Any

from webapp.actions import tables
from webapp.actions.growing import check_node, gains_at, grow_tree
from webapp.actions.site import Site
from webapp.actions.work import perform, task
from webapp.engine.dataset import Dataset
from webapp.engine.grow import NotQuick, Progress
from webapp.engine.recipe import Recipe
from webapp.engine.tree import Tree
from webapp.errors import NotFound
from webapp.i18n import _, language
from webapp.ids import derived_id
from webapp.jobs import Outcome
from webapp.render.formats import FORMATS
from webapp.render.gains import NodeGains
from webapp.render.outline import View
from webapp.storage import trees as stored
from webapp.storage.jobs import Job
from webapp.storage.tables import TableRecord
from webapp.storage.trees import TreeRecord
from webapp.tables.prepare import prepare

QUICK_CELLS = 4_000_000


def no_tree() -> NotFound:
    return NotFound(
        _("There is no tree at this link. Its table was deleted, or a part of the link was lost.")
    )


def grow(site: Site, table: TableRecord, recipe: Recipe) -> Job:
    """Its result names the `tree`. The same table and recipe give the same link."""
    args = {"table": table.id, "recipe": recipe.model_dump(exclude_defaults=True)}
    return perform(site, grow_stored, args, table.upload.id)[0]


@task
def grow_stored(site: Site, args: dict[str, Any], _content: bytes, progress: Progress | None) -> Outcome:
    tree_id = derived_id("tree", args)
    if stored.find_tree(site.database, tree_id) is None:
        table, recipe = tables.find(site, args["table"]), Recipe(**args["recipe"])
        if progress is None and table.rows * table.width > QUICK_CELLS:
            raise NotQuick
        grown = grow_tree(tables.load(site, table), recipe, site.settings, progress, quick=progress is None)
        stored.add_tree(site.database, tree_id, table.id, recipe, grown.tree, grown.summary)
        site.remember(tree_id, lambda: grown.tree)
    return Outcome({"tree": tree_id})


def find(site: Site, tree_id: str) -> TreeRecord:
    record = stored.find_tree(site.database, tree_id)
    if record is None:
        raise no_tree()
    return record


def load(site: Site, record: TreeRecord) -> Tree:
    def from_storage() -> Tree:
        tree = stored.load_tree(site.database, record.id)
        if tree is None:
            raise no_tree()
        return tree

    return site.remember(record.id, from_storage)


def dataset(site: Site, record: TreeRecord) -> Dataset:
    recipe = load(site, record).model.recipe
    return site.remember((record.id, "dataset"), lambda: prepare(tables.load(site, record.table), recipe))


def gains(site: Site, record: TreeRecord, node: int) -> NodeGains:
    key = (record.id, "gains", node, language.get())
    return site.remember(key, lambda: gains_at(load(site, record), dataset(site, record), node))


def export(site: Site, record: TreeRecord, format_name: str, view: View) -> bytes:
    form, tree = FORMATS[format_name], load(site, record)
    check_node(tree, view.root)
    key = (record.id, format_name, view if form.picture else None, language.get())
    return site.remember(key, lambda: form.write(tree, view))
