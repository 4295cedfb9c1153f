"""The page of a background job: its progress bar, and then its result."""

from typing import Any

from flask import Blueprint, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from gaintree.i18n import N_
from webapp.actions import batches, tasks
from webapp.storage.jobs import Job, find_job
from webapp.web.context import site
from webapp.web.forms import see_other
from webapp.web.homework import setting, teaching
from webapp.web.job_results import BackLink, ResultHandler, back_to_subject, back_to_tree, result_name
from webapp.web.lab import comparing, evaluations, pruning
from webapp.web.pages import growing, importing, table_actions, trees

blueprint = Blueprint("jobs", __name__, url_prefix="/jobs/<job_id>")
ALL_HANDLERS: tuple[ResultHandler[Any], ...] = (
    comparing.SEARCH,
    evaluations.EVALUATE,
    growing.GROW,
    importing.ATTACH,
    importing.IMPORT,
    pruning.CURVE,
    setting.CHECK,
    table_actions.EXPORT,
    table_actions.READ,
    teaching.PRINT,
    trees.CLASSIFY,
    ResultHandler(batches.ClassifyRecords, N_("Classifying the rows")),  # which only the API starts
)
HANDLERS = {handler.task.name: handler for handler in ALL_HANDLERS}


def back_link(job: Job) -> BackLink | None:
    back = HANDLERS[job.task].back if job.task in HANDLERS else back_to_subject  # a view has no handler
    return back_to_tree(request.args.get("tree", "")) or back(job)


def running_page(job: Job, title: str, afterwards: str) -> str:
    """The browser goes to `afterwards` when the work has ended; without JavaScript, each second."""
    cancel = url_for("jobs.cancel", job_id=job.id, tree=request.args.get("tree"))
    return render_template(
        "job.html",
        job=job,
        title=title,
        afterwards=afterwards,
        cancel=cancel if tasks.may_cancel(site(), job) else None,
        back=back_link(job),
        compiling=tasks.waits_for_compiler(site(), job),
    )


@blueprint.get("")
def page(job_id: str) -> ResponseReturnValue:
    """Work that made a file ends on a page that offers it, since a download leaves the last page standing."""
    job, content = tasks.find(site(), job_id)
    if job.state == "running":
        here = url_for(".page", job_id=job_id, tree=request.args.get("tree"))
        return running_page(job, HANDLERS[job.task].title, here)
    if job.state == "refused" and "tree" in request.args:  # it was not the table's form that started it
        raise job.refusal
    if job.state == "done" and HANDLERS[job.task].done is None:
        return render_template(
            "job_done.html",
            name=result_name(job),
            file=url_for(".file", job_id=job_id),
            remarks=job.result.get("notes"),
            back=back_link(job),
        )
    return HANDLERS[job.task].respond(job, content)


@blueprint.get("/file")
def file(job_id: str) -> ResponseReturnValue:
    job, content = tasks.find(site(), job_id)
    return HANDLERS[job.task].respond(job, content)


@blueprint.post("/cancel")
def cancel(job_id: str) -> ResponseReturnValue:
    tasks.cancel(site(), job_id)
    job = find_job(site().database, job_id)
    if job and job.context.view and job.state == "done" and (back := back_link(job)):
        return redirect(back.address, 303)  # it ended first, and a view is not given at its job's URL
    return see_other(".page", job_id=job_id, tree=request.args.get("tree"))


@blueprint.get("/progress")
def progress(job_id: str) -> ResponseReturnValue:
    job = find_job(site().database, job_id)
    if job is None or job.state != "running":
        return {"progress": None}
    return {"progress": job.progress, "compiling": tasks.waits_for_compiler(site(), job)}
