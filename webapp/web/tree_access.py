"""Access control for a tree's pages: find the tree, and what this browser may see of it."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

from jinja2.utils import htmlsafe_json_dumps
from markupsafe import Markup

from gaintree.engine.tree import Tree
from gaintree.errors import Forbidden
from gaintree.i18n import _
from gaintree.pictures.scene import scene
from gaintree.pictures.visible_nodes import View
from gaintree.wording.gain_table import NodeGains
from webapp.actions import tables, trees
from webapp.actions.examples import Example, examples
from webapp.storage.tables import TableRecord
from webapp.storage.trees import TreeRecord
from webapp.web.context import known_browser, site
from webapp.web.tree_url import TreeUrl


@dataclass(frozen=True, eq=False)
class TreeAccess:
    """A tree, and what the browser of this request may see and do with it."""

    record: TreeRecord
    tree: Tree
    sees_rows: bool

    def gains(self, node: int) -> NodeGains:
        return trees.gains(site(), self.record, node, self.sees_rows)

    def recipe(self) -> dict[str, Any]:
        """To grow another tree from."""
        return trees.recipe_for(site(), self.record, known_browser())

    @cached_property
    def url(self) -> TreeUrl:
        return TreeUrl.of_request(self.record.id, self.tree)

    @property
    def example(self) -> Example | None:
        return examples().get(self.record.upload.example or "")

    @property
    def title(self) -> str:
        """A file's name belongs to its table, so a tree's link alone shows none."""
        named = (self.sees_rows or self.deletable) and not self.example
        return (named and self.record.upload.name) or self.public_title

    @property
    def public_title(self) -> str:
        return _(self.example.title) if self.example else _("A decision tree")

    @property
    def may_grow(self) -> bool:
        """Whether this browser can change the tree's recipe, and grow it again."""
        return self.sees_rows and not self.record.given

    @property
    def deletable(self) -> bool:
        return self.record.imported and tables.owns(self.record.upload, known_browser())


def sees_rows(table: TableRecord) -> bool:
    return tables.may_see_rows(site(), table, known_browser())


def require_tree(tree_id: str) -> TreeAccess:
    """The tree's id is permission enough. 404 if it was deleted, whatever the cache still holds."""
    record = trees.find(site(), tree_id)
    return TreeAccess(record, trees.load(site(), record), not record.imported and sees_rows(record.table))


def require_rows(tree_id: str) -> TreeAccess:
    """As `require_tree`, and 403 unless this browser has opened the table's link."""
    access = require_tree(tree_id)
    if not sees_rows(access.record.table):
        raise Forbidden(_("This needs the link of the table. Ask for the link “Tree with its table”."))
    return access


def require_grown(tree_id: str) -> TreeAccess:
    """As `require_rows`, for what grows the tree's recipe again."""
    access = require_rows(tree_id)
    trees.check_grown(access.record)
    return access


class PageScene(NamedTuple):
    json: Markup  # for the browser's script
    width: int
    height: int
    hidden: int
    spots: list[tuple[Any, ...]]  # of the boxes, to lay links over the picture


def page_scene(access: TreeAccess, view: View) -> PageScene:
    def lay_out() -> PageScene:
        laid = scene(access.tree, view)
        spots = [(box.node, box.hidden, box.x, box.y, box.width, box.height) for box in laid.boxes]
        json = htmlsafe_json_dumps(laid.as_json(), ensure_ascii=False)
        return PageScene(json, laid.width, laid.height, laid.hidden, spots)

    return site().cache.get_localized((access.record.id, view), lay_out)
