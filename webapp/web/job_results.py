"""Where the browser goes when work has ended: on to its result, or back to the form that started it."""

from collections.abc import Callable
from typing import NamedTuple

from flask import redirect, request, url_for
from flask.typing import ResponseReturnValue

from gaintree.errors import Refusal
from gaintree.i18n import _
from webapp.actions import tables, trees
from webapp.storage.jobs import Job
from webapp.web.context import known_browser, site


class WayBack(NamedTuple):
    label: str
    address: str


def back_to_tree(tree_id: str) -> WayBack | None:
    if trees.look_up(site(), tree_id) is None:
        return None
    return WayBack(_("Back to the tree"), url_for("trees.page", tree_id=tree_id))


def back_to_table(table_id: str) -> WayBack | None:
    """Only for a browser that already has the table's link."""
    table = tables.look_up(site(), table_id)
    if table is None or not tables.may_see_rows(site(), table, known_browser()):
        return None
    return WayBack(_("Back to the table"), url_for("tables.page", table_id=table_id))


def _raise(_job: Job, refusal: Refusal) -> ResponseReturnValue:
    raise refusal


def _back_to_subject(job: Job) -> WayBack | None:
    return back_to_tree(job.args.get("tree", "")) or back_to_table(job.args.get("table", ""))


class Ending(NamedTuple):
    title: str  # while the work goes on
    done: Callable[[Job, bytes], ResponseReturnValue]
    refused: Callable[[Job, Refusal], ResponseReturnValue] = _raise
    back: Callable[[Job], WayBack | None] = _back_to_subject  # to where it was started


ENDINGS: dict[str, Ending] = {}  # by the name of the task; the module that has its pages adds each


def way_back(job: Job) -> WayBack | None:
    back = ENDINGS[job.task].back if job.task in ENDINGS else _back_to_subject
    return back_to_tree(request.args.get("tree", "")) or back(job)


def follow(job: Job, content: bytes = b"") -> ResponseReturnValue:
    """A job that grows from a table is the same wherever it was started, so its address names that `tree`."""
    if job.state == "running":
        tree_id = None if "tree" in job.args else (request.view_args or {}).get("tree_id")
        return redirect(url_for("jobs.page", job_id=job.id, tree=tree_id), 303)
    ending = ENDINGS[job.task]
    return ending.done(job, content) if job.state == "done" else ending.refused(job, job.refusal)
