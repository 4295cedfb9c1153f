"""A progress bar for long work, and where the browser goes when work has ended."""

from flask import Blueprint, redirect, render_template, url_for
from flask.typing import ResponseReturnValue

from webapp.actions import tables, trees, work
from webapp.engine.recipe import Recipe
from webapp.errors import Refusal
from webapp.storage.jobs import Job, find_job
from webapp.storage.trees import add_holder
from webapp.web import reading_form
from webapp.web.context import browser, site
from webapp.web.downloads import download
from webapp.web.tables import table_page, unread_page

blueprint = Blueprint("jobs", __name__, url_prefix="/jobs")


def follow(job: Job, content: bytes = b"") -> ResponseReturnValue:
    if job.state == "running":
        return redirect(url_for("jobs.page", job_id=job.id), 303)
    if job.state == "refused":
        return _refused(job, Refusal(**job.result))
    if "file" in job.result:
        return download(content, job.result["file"])
    if "table" in job.result:
        return _read(job.result["table"], job.args.get("like"))
    tree = trees.find(site(), job.result["tree"])
    if (tree.recipe or not tree.table.upload.example) and (visitor := browser()):
        add_holder(site().database, visitor, tree.id)
    return redirect(url_for("trees.page", tree_id=tree.id), 303)


def _read(table_id: str, like: str | None) -> ResponseReturnValue:
    """An edited copy goes straight to its tree, with the recipe of the tree that it is `like`."""
    if not like:
        return redirect(url_for("tables.page", table_id=table_id), 303)
    table = tables.find(site(), table_id)
    try:
        return follow(trees.grow(site(), table, Recipe(**trees.find(site(), like).recipe)))
    except Refusal as refusal:
        return table_page(table, refusal=refusal)


def _refused(job: Job, refusal: Refusal) -> ResponseReturnValue:
    """Back to the form that started the work, as it was filled in."""
    if "recipe" in job.args:
        return table_page(tables.find(site(), job.args["table"]), given=job.args["recipe"], refusal=refusal)
    if "reading" in job.args:
        form = reading_form.fill(job.args["reading"])
        if "table" in job.args:
            return table_page(tables.find(site(), job.args["table"]), reading=form, refusal=refusal)
        return unread_page(tables.find_upload(site(), job.args["upload"]), form, refusal)
    raise refusal


@blueprint.get("/<job_id>")
def page(job_id: str) -> ResponseReturnValue:
    job, content = work.look_in(site(), job_id)
    if job.state == "running" or "file" in job.result:
        return render_template("job.html", job=job)
    return follow(job, content)


@blueprint.get("/<job_id>/file")
def file(job_id: str) -> ResponseReturnValue:
    return follow(*work.look_in(site(), job_id))


@blueprint.post("/<job_id>/cancel")
def cancel(job_id: str) -> ResponseReturnValue:
    site().jobs.cancel(job_id)
    return redirect(url_for(".page", job_id=job_id), 303)


@blueprint.get("/<job_id>/progress")
def progress(job_id: str) -> ResponseReturnValue:
    job = find_job(site().database, job_id)
    return {"progress": job.progress if job and job.state == "running" else None}
