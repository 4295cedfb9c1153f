"""Grow trees for a page, and send the browser on to them."""

from collections.abc import Mapping
from typing import Any

from flask.typing import ResponseReturnValue

from gaintree.i18n import N_
from gaintree.lab.choosing import follow, is_by_hand, next_open
from webapp.actions import tables, trees
from webapp.ids import masked
from webapp.storage.holders import OF_TREES
from webapp.storage.jobs import Job
from webapp.storage.tables import TableRecord
from webapp.storage.trees import TreeRecord
from webapp.web.context import browser, site
from webapp.web.forms import see_other
from webapp.web.job_results import ResultHandler
from webapp.web.pages.tables import table_page


def grow(
    table: TableRecord, given: Mapping[str, Any], then: trees.NextPage = trees.TREE_PAGE
) -> ResponseReturnValue:
    return GROW.respond(trees.grow(site(), table, given, then))


def list_as_own(tree_ids: list[str]) -> None:
    """On this browser's front page."""
    for tree_id in tree_ids:
        OF_TREES.add(site().database, browser(), tree_id)


def _grown(task: trees.GrowTrees, job: Job, _content: bytes) -> ResponseReturnValue:
    ids = job.result["trees"]
    if not task.example:
        list_as_own(ids)
    if task.compare:
        first, *others = [task.beside, *ids] if task.beside else ids
        return see_other("comparing.page", tree_id=first, others=".".join(others))
    was = ids[-1] if task.against_last else task.was
    if len(ids) > 1 and not was:
        return see_other("groups.page", ids=".".join(ids))
    record = trees.find(site(), ids[0])
    node = 0 if task.path is None else _node_after_choice(record, task.path)
    was = masked(was, browser(), record.id) if was and was != record.id else None
    return see_other(task.page or "trees.page", tree_id=record.id, node=node or None, was=was)


def _node_after_choice(record: TreeRecord, path: list[str]) -> int:
    """Found by its path, since pruning may have numbered the nodes anew."""
    tree = trees.load(site(), record)
    node = follow(tree, path)
    return next_open(tree, node) if is_by_hand(record.recipe) else node


def _not_grown(task: trees.GrowTrees, job: Job) -> ResponseReturnValue:
    given = {name: value for name, value in task.given.items() if name != "validation"}
    return table_page(tables.find(site(), task.table), given=given, refusal=job.refusal)


GROW = ResultHandler(trees.GrowTrees, N_("Growing the tree"), _grown, _not_grown)
