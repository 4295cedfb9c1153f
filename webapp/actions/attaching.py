"""Attach a table to a given tree, and explain how that tree differs from ours.

The result is a tree of its own, which belongs to the table as a grown one does.
"""

from contextlib import suppress
from hashlib import sha256

from gaintree import differences
from gaintree.attaching import attach
from gaintree.differences import Diagnosis
from gaintree.engine.fit import Fitted
from gaintree.engine.progress import DeadlineExceeded, Progress
from gaintree.engine.recipe import Recipe
from gaintree.errors import Refusal
from gaintree.formats.opening import open_tree
from gaintree.i18n import _
from webapp.actions import tables, trees
from webapp.actions.importing import QUICK_BYTES
from webapp.actions.site import Site
from webapp.actions.tasks import Task, request_deadline, run_or_enqueue, view_from_job
from webapp.ids import derived_id
from webapp.jobs.execution import JobOutput
from webapp.storage import trees as stored
from webapp.storage.jobs import Job
from webapp.storage.tables import TableRecord
from webapp.storage.trees import TreeRecord

QUICK_CELLS = 20_000  # the search for the nearest recipe grows some forty trees


def check_without_table(tree: TreeRecord) -> None:
    if not tree.imported:
        raise Refusal(_("This tree has its table already. To try it on another, evaluate it."))


def _start(site: Site, task: "AttachTable", table: TableRecord, content: bytes = b"") -> Job:
    if table.upload.example:  # nobody could delete the tree
        raise Refusal(_("An example is open to all. Upload a copy of it, and attach that."), "table")
    return run_or_enqueue(site, task, table.upload.id, content)[0]


def to_stored(site: Site, tree: TreeRecord, table: TableRecord, target: str | None) -> Job:
    """Its result lists the one new tree in `trees`."""
    return _start(site, AttachTable(tree=tree.id, table=table.id, target=target), table)


def to_file(site: Site, content: bytes, table: TableRecord, target: str | None) -> Job:
    """Likewise for a tree's file, which is not kept."""
    return _start(site, AttachTable(table=table.id, target=target), table, content)


class AttachTable(Task):
    """Without a `tree`, its content is a tree's file."""

    name = "attach_table"

    table: str
    tree: str = ""
    target: str | None = None

    def run(self, site: Site, content: bytes, progress: Progress) -> JobOutput:
        table = tables.find(site, self.table)
        tree_id = derived_id("attached", table.id, self.tree or sha256(content).hexdigest(), self.target)
        if not stored.has_tree(site.database, tree_id):
            trees.expect_small(table, progress)
            progress.require_small(len(content) <= QUICK_BYTES)
            given = trees.load(site, trees.find(site, self.tree)) if self.tree else open_tree(content)
            progress.require_small(len(given) <= QUICK_CELLS)
            tree, dataset, recipe, summary = attach(
                given, tables.load(site, table), site.settings, self.target, progress
            )
            stored.add_tree(site.database, tree_id, table.id, recipe, Fitted(tree, dataset, tree), summary)
        return JobOutput({"trees": [tree_id]})


def why_different(site: Site, record: TreeRecord, preset: str | None) -> Diagnosis:
    """If that takes long, a job does it, and this raises `JobPending`."""
    table, task = record.table, ExplainDifference(tree=record.id, preset=preset)
    if not record.given:
        raise Refusal(_("This tree was grown here. To set it against another, compare the two."))

    def work_out() -> Diagnosis:
        if table.rows * table.width <= QUICK_CELLS:
            with suppress(DeadlineExceeded):
                return task.explain(site, request_deadline())
        return Diagnosis.model_validate_json(view_from_job(site, task, table.upload.id))

    return site.cache.get_localized((record.id, "why", preset), work_out)


class ExplainDifference(Task):
    name = "explain_difference"
    uses_style = True

    tree: str
    preset: str | None = None

    def explain(self, site: Site, progress: Progress) -> Diagnosis:
        record = trees.find(site, self.tree)
        tree, table = trees.load(site, record), tables.load(site, record.table)
        return differences.explain(tree, table, Recipe(**record.recipe), site.settings, self.preset, progress)

    def run(self, site: Site, content: bytes, progress: Progress) -> JobOutput:
        return JobOutput({}, self.explain(site, progress).model_dump_json().encode())
