"""A progress bar for long work."""

from flask import Blueprint, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from gaintree.i18n import N_
from webapp.actions import tasks
from webapp.actions.compiling import waits_for_compiler
from webapp.storage.jobs import Job, find_job
from webapp.web.context import site
from webapp.web.downloads import download
from webapp.web.job_results import ENDINGS, Ending, follow, way_back

blueprint = Blueprint("jobs", __name__, url_prefix="/jobs/<job_id>")


def running_page(job: Job, title: str, afterwards: str) -> str:
    """The browser goes to `afterwards` when the work has ended; without JavaScript, each second."""
    cancel = url_for("jobs.cancel", job_id=job.id, tree=request.args.get("tree"))
    return render_template(
        "job.html",
        job=job,
        title=title,
        afterwards=afterwards,
        cancel=cancel if tasks.may_cancel(site(), job) else None,
        back=way_back(job),
        compiling=waits_for_compiler(site(), job),
    )


@blueprint.get("")
def page(job_id: str) -> ResponseReturnValue:
    """Work that made a file ends on a page that offers it, since a download leaves the last page standing."""
    job, content = tasks.look_in(site(), job_id)
    if job.state == "running":
        here = url_for(".page", job_id=job_id, tree=request.args.get("tree"))
        return running_page(job, ENDINGS[job.task].title, here)
    if job.state == "refused" and "tree" in request.args:  # it was not the table's form that started it
        raise job.refusal
    if content and not job.result.get("page"):
        return render_template(
            "job_done.html",
            name=job.result.get("file", "results.json"),
            file=url_for(".file", job_id=job_id),
            remarks=job.result.get("notes"),
            back=way_back(job),
        )
    return follow(job, content)


@blueprint.get("/file")
def file(job_id: str) -> ResponseReturnValue:
    return follow(*tasks.look_in(site(), job_id))


@blueprint.post("/cancel")
def cancel(job_id: str) -> ResponseReturnValue:
    tasks.cancel(site(), job_id)
    job = find_job(site().database, job_id)
    if job and job.args.get("view") and job.state == "done" and (back := way_back(job)):
        return redirect(back.address, 303)  # it ended first, and a view is not given at its job's address
    return redirect(url_for(".page", job_id=job_id, tree=request.args.get("tree")), 303)


@blueprint.get("/progress")
def progress(job_id: str) -> ResponseReturnValue:
    job = find_job(site().database, job_id)
    if job is None or job.state != "running":
        return {"progress": None}
    return {"progress": job.progress, "compiling": waits_for_compiler(site(), job)}


def made_file(job: Job, content: bytes) -> ResponseReturnValue:
    return download(content, job.result.get("file", "results.json"))


ENDINGS["write_table"] = Ending(N_("Writing the table"), made_file)
ENDINGS["answer_records"] = Ending(N_("Classifying the rows"), made_file)
