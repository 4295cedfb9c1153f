"""A stored tree as a file."""

import unicodedata
from typing import Any

from pydantic import field_serializer

from gaintree.engine.progress import Progress
from gaintree.engine.tree import Tree
from gaintree.formats.registry import find_format
from gaintree.pictures.picture import preview
from gaintree.pictures.visible_nodes import PAGE_BUDGET, View, visible_nodes
from webapp.actions import trees
from webapp.actions.site import Site
from webapp.actions.tasks import Task, view_from_job
from webapp.jobs.execution import JobOutput
from webapp.storage.trees import TreeRecord

QUICK_NODES, QUICK_BOXES = 20_000, 200  # past these, a file is made by a job
LONGEST_TARGET = 40  # characters of it in a file's name


def file_name(tree: Tree, format_name: str) -> str:
    """Such as `tree_PlayTennis_id3.py`: safe on every system, and a name that Python can import.

    It has neither the name of the table's file, which a tree's link does not show, nor that link's id.
    """
    target = tree.model.target[:LONGEST_TARGET]
    words = "".join(letter if unicodedata.category(letter)[0] in "LMN" else " " for letter in target).split()
    return "_".join(filter(None, ["tree", *words, tree.model.recipe.preset])) + f".{format_name}"


def export(site: Site, record: TreeRecord, format_name: str, view: View) -> bytes:
    """A picture within a page is drawn in the request, since its `img` cannot wait for a job."""
    form, tree = find_format(format_name), trees.load(site, record)
    view = view if form.picture else View()

    def write() -> bytes:
        if form.picture:
            quick = view.budget <= PAGE_BUDGET or len(visible_nodes(tree, view)) <= QUICK_BOXES
        else:
            quick = len(tree) <= QUICK_NODES
        if quick:
            return form.write(tree, view)
        return view_from_job(
            site, ExportTree(tree=record.id, format=format_name, shown=view), record.upload.id
        )

    return site.cache.get_localized((record.id, format_name, view), write)


class ExportTree(Task):
    name = "write_tree"
    uses_style = True

    tree: str
    format: str
    shown: View

    def run(self, site: Site, content: bytes, progress: Progress) -> JobOutput:
        tree = trees.load(site, trees.find(site, self.tree))
        return JobOutput({}, find_format(self.format).write(tree, self.shown))

    @field_serializer("shown")
    def _with_sorted_sets(self, view: View) -> dict[str, Any]:
        """Equal views then give one job."""
        return {
            name: sorted(part) if isinstance(part, frozenset) else part for name, part in vars(view).items()
        }


def preview_picture(site: Site, record: TreeRecord) -> bytes:
    tree = trees.load(site, record)
    return site.cache.get_localized((record.id, "preview"), lambda: preview(tree))
