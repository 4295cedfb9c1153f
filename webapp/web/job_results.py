"""Where the browser goes when a task has ended: on to its result, or back to the form that started it."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Generic, NamedTuple, TypeVar

from flask import request, url_for
from flask.typing import ResponseReturnValue

from gaintree.i18n import _
from webapp.actions import tables, trees
from webapp.actions.tasks import Task
from webapp.storage.jobs import Job
from webapp.web.context import known_browser, site
from webapp.web.forms import download, see_other

T = TypeVar("T", bound=Task)


class BackLink(NamedTuple):
    label: str
    address: str


def back_to_tree(tree_id: str) -> BackLink | None:
    if trees.look_up(site(), tree_id) is None:
        return None
    return BackLink(_("Back to the tree"), url_for("trees.page", tree_id=tree_id))


def back_to_table(table_id: str) -> BackLink | None:
    """Only for a browser that already has the table's link."""
    table = tables.look_up(site(), table_id)
    if table is None or not tables.may_see_rows(site(), table, known_browser()):
        return None
    return BackLink(_("Back to the table"), url_for("tables.page", table_id=table_id))


def back_to_subject(job: Job) -> BackLink | None:
    return back_to_tree(job.context.tree) or back_to_table(job.context.table)


def result_name(job: Job) -> str:
    return str(job.result.get("file", "results.json"))


@dataclass(frozen=True)
class ResultHandler(Generic[T]):
    """How the pages show one kind of task. `pages/jobs.py` lists them all."""

    task: type[T]
    title: str  # while the work goes on
    done: Callable[[T, Job, bytes], ResponseReturnValue] | None = None  # by default, its file is downloaded
    refused: Callable[[T, Job], ResponseReturnValue] | None = None  # by default, an error page says why
    back: Callable[[Job], BackLink | None] = back_to_subject  # to where it was started

    def respond(self, job: Job, content: bytes = b"") -> ResponseReturnValue:
        if job.state == "running":
            # A job that grows from a table is the same wherever it was started, so its URL names that tree.
            tree_id = None if job.context.tree else (request.view_args or {}).get("tree_id")
            return see_other("jobs.page", job_id=job.id, tree=tree_id)
        if job.state == "done":
            if self.done is None:
                return download(content, result_name(job))
            return self.done(self.task.of(job), job, content)
        if self.refused is None:
            raise job.refusal
        return self.refused(self.task.of(job), job)
