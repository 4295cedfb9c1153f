"""Grow trees, and look at them."""

from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np
from pydantic import BaseModel

from gaintree import growing
from gaintree.engine.dataset import Dataset
from gaintree.engine.fit import set_aside
from gaintree.engine.progress import Progress
from gaintree.engine.recipe import Recipe
from gaintree.engine.splits.gains import GainTable, gains_of
from gaintree.engine.tree import NONE, Tree
from gaintree.errors import NotFound, Refusal
from gaintree.fields import parse
from gaintree.i18n import _
from gaintree.tables.datasets.aligned import dataset_of
from gaintree.tables.datasets.names import with_exact_names
from gaintree.tables.table import Table
from gaintree.wording.gain_table import NodeGains, report
from gaintree.wording.privacy import FEW_ROWS
from webapp.actions import tables
from webapp.actions.site import Site
from webapp.actions.tasks import Task, run_or_enqueue, view_from_job
from webapp.ids import derived_id
from webapp.jobs.execution import JobOutput
from webapp.storage import trees as stored
from webapp.storage.jobs import Job
from webapp.storage.tables import TableRecord
from webapp.storage.trees import TreeRecord

QUICK_CELLS = 4_000_000
QUICK_NODE_CELLS = 4_000_000  # past these, a gain table is made by a job


def no_tree() -> NotFound:
    return NotFound(
        _("There is no tree at this link. It or its table was deleted, or a part of the link was lost.")
    )


class NextPage(BaseModel):
    """Where a browser goes once its trees are grown. By default, to the page of the tree or the group."""

    page: str | None = None  # the endpoint of another page of the tree
    path: list[str] | None = None  # to the node of a choice by hand
    was: str | None = None  # an earlier tree, to say what has changed
    against_last: bool = False  # the last of the trees stands for `was`
    compare: bool = False  # the trees are shown side by side
    beside: str | None = None  # and this one before them
    example: bool = False  # the tree is not listed among the browser's own


TREE_PAGE = NextPage()


class GrowTrees(Task, NextPage):
    name = "grow_stored"

    table: str
    recipes: list[dict[str, Any]]
    given: dict[str, Any] = {}  # fills in the table's form if the work is refused

    def run(self, site: Site, content: bytes, progress: Progress) -> JobOutput:
        table, count = tables.find(site, self.table), len(self.recipes)
        ids = [
            grow_one(site, table, recipe, progress.part(n, count)) for n, recipe in enumerate(self.recipes)
        ]
        return JobOutput({"trees": ids})


def grow(site: Site, table: TableRecord, given: Mapping[str, Any], then: NextPage = TREE_PAGE) -> Job:
    """Its result lists the `trees`, one for each target. The same table and recipe give the same link."""
    return grow_several(site, table, [recipe.given() for recipe in growing.each_target(given)], given, then)


def grow_several(
    site: Site, table: TableRecord, recipes: list[dict[str, Any]], given: Mapping[str, Any], then: NextPage
) -> Job:
    task = GrowTrees(table=table.id, recipes=recipes, given=dict(given), **then.model_dump())
    return run_or_enqueue(site, task, table.upload.id)[0]


def grow_one(site: Site, table: TableRecord, given: Mapping[str, Any], progress: Progress) -> str:
    recipe = parse(Recipe, given)
    if stored.has_tree(site.database, tree_id := _id_of(site, table, recipe)):
        return tree_id
    expect_small(table, progress)
    rows = tables.load(site, table)
    if (exact := with_exact_names(rows, recipe).given()) != recipe.given():
        return grow_one(site, table, exact, progress)
    made_from = growing.training_data(
        rows, recipe, site.settings, _validation(site, recipe.validation, progress)
    )
    progress.require_small(len(made_from.dataset) * table.width <= QUICK_CELLS)
    fitted, summary = growing.grow_tree(made_from, progress)
    stored.add_tree(site.database, tree_id, table.id, recipe, fitted, summary)
    site.cache.get((tree_id,), lambda: fitted.tree)
    return tree_id


def _id_of(site: Site, table: TableRecord, recipe: Recipe) -> str:
    """A tree whose recipe was completed by a migration keeps its id, which is then passed over."""
    parts: list[object] = ["tree", table.id, recipe.given()]
    while (record := look_up(site, derived_id(*parts))) and record.recipe != recipe.given():
        parts.append("again")
    return derived_id(*parts)


def expect_small(table: TableRecord, progress: Progress) -> None:
    progress.require_small(table.rows * table.width <= QUICK_CELLS)


def _validation(site: Site, table_id: str | None, progress: Progress) -> Table | None:
    if not table_id:
        return None
    record = tables.look_up(site, table_id)
    if record is None:
        raise Refusal(_("The validation table does not exist, or was deleted."), "validation")
    expect_small(record, progress)
    return tables.load(site, record)


def look_up(site: Site, tree_id: str) -> TreeRecord | None:
    if not stored.has_tree(site.database, tree_id):
        return None
    return site.load((tree_id, "record"), stored.find_tree, no_tree)


def find(site: Site, tree_id: str) -> TreeRecord:
    record = look_up(site, tree_id)
    if record is None:
        raise no_tree()
    return record


def check_grown(record: TreeRecord) -> None:
    if record.given:
        raise Refusal(_("This needs a tree that was grown here. This one was made elsewhere."))


def load(site: Site, record: TreeRecord) -> Tree:
    return site.load((record.id,), stored.load_tree, no_tree)


def recipe_for(site: Site, record: TreeRecord, browser: str | None) -> dict[str, Any]:
    """The recipe as given, to start another from. Its validation table is for those who have that link."""
    table = tables.look_up(site, record.recipe.get("validation", ""))
    hidden = table is None or not tables.may_see_rows(site, table, browser)
    return {name: value for name, value in record.recipe.items() if not (hidden and name == "validation")}


def material(
    site: Site, record: TreeRecord, progress: Progress, needs_validation: bool = True
) -> growing.TrainingData:
    """What a stored tree was made from, before anything was learnt."""
    expect_small(record.table, progress)
    model, held = load(site, record).model.unbinned, record.recipe.get("validation")
    validation = (
        _validation(site, held, progress) if needs_validation or tables.look_up(site, held or "") else None
    )
    dataset = dataset_of(tables.load(site, record.table), model)
    return growing.TrainingData(dataset, growing.validation_cases(validation, model, site.settings))


def dataset(site: Site, record: TreeRecord) -> Dataset:
    """The rows that it was grown from."""

    def find_again() -> Dataset:
        whole = dataset_of(tables.load(site, record.table), load(site, record).model)
        return set_aside(whole, "validation" in record.recipe)[0]

    return site.cache.get((record.id, "dataset"), find_again)


def gain_table(site: Site, record: TreeRecord, node: int) -> GainTable:
    growing.check_node(tree := load(site, record), node)
    return site.cache.get((record.id, "table", node), lambda: gains_of(dataset(site, record), tree, node))


def gains(site: Site, record: TreeRecord, node: int, sees_rows: bool = False) -> NodeGains:
    def work_out() -> NodeGains:
        growing.check_node(tree := load(site, record), node)
        if tree.weight[node] * len(tree.model.features) <= QUICK_NODE_CELLS:
            return report(tree, node, gain_table(site, record, node), sees_rows)
        task = ScoreNode(tree=record.id, node=node, sees_rows=sees_rows)
        return NodeGains.model_validate_json(view_from_job(site, task, record.table.upload.id))

    return site.cache.get_localized((record.id, "gains", node, sees_rows), work_out)


class ScoreNode(Task):
    name = "score_node"
    uses_style = True

    tree: str
    node: int
    sees_rows: bool

    def run(self, site: Site, content: bytes, progress: Progress) -> JobOutput:
        record, node = find(site, self.tree), self.node
        found = report(load(site, record), node, gain_table(site, record, node), self.sees_rows)
        return JobOutput({}, found.model_dump_json().encode())


class SmallLeaves(NamedTuple):
    """A small leaf describes the few rows in it, even to one who has only the tree's link."""

    leaves: int
    remedy: dict[str, Any] | None  # the recipe's fields that would leave none


def small_leaves(tree: Tree) -> SmallLeaves:
    """`min_leaf` binds only two branches of a split, so the remedy also splits in two where it must."""
    small = (tree.feature == NONE) & (tree.weight > 0) & (tree.weight < FEW_ROWS - 1e-9)
    recipe = tree.model.recipe
    remedy: dict[str, Any] = {"min_leaf": max(recipe.min_leaf or 0, FEW_ROWS), "splits": []}
    if recipe.branching == "values" and any(len(feature.values or ()) > 2 for feature in tree.model.features):
        remedy["branching"] = "subsets"
    return SmallLeaves(int(np.count_nonzero(small)), remedy if len(tree) > 1 else None)
