"""The one guard of a tree's pages: find the tree, and what this browser may see of it."""

from dataclasses import dataclass

from webapp.actions import tables, trees
from webapp.actions.examples import Example, examples
from webapp.engine.tree import Tree
from webapp.errors import Forbidden
from webapp.i18n import _
from webapp.storage.trees import TreeRecord
from webapp.web.context import known_browser, site


@dataclass(frozen=True, eq=False)
class Seen:
    record: TreeRecord
    tree: Tree
    sees_rows: bool

    @property
    def example(self) -> Example | None:
        return examples().get(self.record.table.upload.example or "")

    @property
    def title(self) -> str:
        """A file's name belongs to its table, so a tree's link alone shows none."""
        if self.example:
            return self.example.title
        return (self.sees_rows and self.record.table.upload.name) or _("A decision tree")


def seen(tree_id: str) -> Seen:
    record = trees.find(site(), tree_id)
    return Seen(
        record, trees.load(site(), record), tables.may_see_rows(site(), record.table, known_browser())
    )


def seen_with_rows(tree_id: str) -> Seen:
    found = seen(tree_id)
    if not found.sees_rows:
        raise Forbidden(_("This needs the link of the table. Ask for the link “Tree with its table”."))
    return found
