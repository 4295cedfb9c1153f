"""Open a tree that comes without its table. Its file is an upload, which owns it as a table's does."""

from gaintree.engine.progress import Progress
from gaintree.errors import Forbidden
from gaintree.formats.opening import open_tree
from gaintree.i18n import _
from gaintree.wording.sources import summary_without_table
from webapp.actions import tables
from webapp.actions.site import Site
from webapp.actions.tasks import Task, run_or_enqueue
from webapp.ids import derived_id
from webapp.jobs.execution import JobOutput
from webapp.storage import trees as stored
from webapp.storage.holders import OF_TREES
from webapp.storage.jobs import Job
from webapp.storage.trees import TreeRecord

QUICK_BYTES = 300_000


def start(site: Site, name: str | None, content: bytes, browser: str | None) -> Job:
    """Its result names the `tree`. Pasted text has no name."""
    tree = open_tree(content) if len(content) <= QUICK_BYTES else None  # a refused file is then never kept
    upload = tables.receive(site, name, content, browser)
    if tree is not None:
        site.cache.get((_tree_id(upload.id),), lambda: tree)
    return run_or_enqueue(site, ImportTree(upload=upload.id), upload.id)[0]


def _tree_id(upload_id: str) -> str:
    return derived_id("imported", upload_id)


class ImportTree(Task):
    name = "import_tree"

    upload: str

    def run(self, site: Site, content: bytes, progress: Progress) -> JobOutput:
        upload = tables.find_upload(site, self.upload)
        file, tree_id = tables.original(site, upload.id), _tree_id(upload.id)
        progress.require_small(len(file) <= QUICK_BYTES)
        tree = site.cache.get((tree_id,), lambda: open_tree(file))
        stored.add_imported(site.database, tree_id, upload.id, tree, summary_without_table(tree))
        if upload.browser:
            OF_TREES.add(site.database, upload.browser, tree_id)
        return JobOutput({"tree": tree_id})


def delete(site: Site, record: TreeRecord, browser: str | None = None, key: str | None = None) -> None:
    if not record.imported:
        raise Forbidden(_("A tree that has a table is deleted with its table."))
    if not tables.owns(record.upload, browser, key):
        raise Forbidden(_("Only the browser that opened a tree, or its owner_key, can delete it."))
    tables.delete(site, record.upload, browser, key)
