"""A progress bar for long work."""

from flask import Blueprint, redirect, render_template, url_for
from flask.typing import ResponseReturnValue

from webapp.actions import work
from webapp.i18n import N_
from webapp.storage.jobs import Job, find_job
from webapp.web.context import site
from webapp.web.downloads import download
from webapp.web.endings import ENDINGS, Ending, follow

blueprint = Blueprint("jobs", __name__, url_prefix="/jobs/<job_id>")


@blueprint.app_template_global()
def may_cancel(job: Job) -> bool:
    return work.may_cancel(site(), job)


@blueprint.get("")
def page(job_id: str) -> ResponseReturnValue:
    """Work that made a file ends on a page that offers it, since a download leaves the last page standing."""
    job, content = work.look_in(site(), job_id)
    if job.state == "running" or (content and not job.result.get("page")):
        return render_template("job.html", job=job, title=ENDINGS[job.task].title)
    return follow(job, content)


@blueprint.get("/file")
def file(job_id: str) -> ResponseReturnValue:
    return follow(*work.look_in(site(), job_id))


@blueprint.post("/cancel")
def cancel(job_id: str) -> ResponseReturnValue:
    work.cancel(site(), job_id)
    return redirect(url_for(".page", job_id=job_id), 303)


@blueprint.get("/progress")
def progress(job_id: str) -> ResponseReturnValue:
    job = find_job(site().database, job_id)
    return {"progress": job.progress if job and job.state == "running" else None}


def _file(job: Job, content: bytes) -> ResponseReturnValue:
    return download(content, job.result.get("file", "results.json"))


ENDINGS["write_table"] = Ending(N_("Writing the table"), _file)
ENDINGS["answer_file"] = Ending(N_("Classifying the rows"), _file)
ENDINGS["answer_records"] = Ending(N_("Classifying the rows"), _file)
