"""Growing and explaining a tree, with nothing stored: the part that the server and the command line share."""

from typing import NamedTuple

from webapp.engine.dataset import Dataset
from webapp.engine.gains import gain_table
from webapp.engine.grow import Progress, grow
from webapp.engine.recipe import Recipe
from webapp.engine.samples import sample_at
from webapp.engine.summary import Summary, summarise
from webapp.engine.tree import Tree
from webapp.errors import NotFound
from webapp.i18n import _
from webapp.render.gains import NodeGains, report
from webapp.tables.options import Limits
from webapp.tables.prepare import prepare
from webapp.tables.table import Table


class Grown(NamedTuple):
    tree: Tree
    dataset: Dataset
    summary: Summary


def grow_tree(
    table: Table, recipe: Recipe, limits: Limits, progress: Progress | None = None, quick: bool = False
) -> Grown:
    dataset = prepare(table, recipe, limits)
    tree = grow(dataset, progress, quick)
    return Grown(tree, dataset, summarise(tree, dataset))


def check_node(tree: Tree, node: int) -> None:
    if not 0 <= node < len(tree):
        message = _("This tree has no node {node}. Its nodes are numbered from 0 to {last}.")
        raise NotFound(message.format(node=node, last=len(tree) - 1))


def gains_at(tree: Tree, dataset: Dataset, node: int) -> NodeGains:
    check_node(tree, node)
    return report(tree, node, gain_table(dataset, sample_at(dataset, tree, node)))
