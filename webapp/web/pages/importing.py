"""Open a saved tree or a nested dict, and delete it again."""

from flask import Blueprint, render_template, request
from flask.typing import ResponseReturnValue

from gaintree.errors import Refusal
from gaintree.i18n import N_
from webapp.actions import importing, tables
from webapp.storage.jobs import Job
from webapp.web.context import browser, site
from webapp.web.forms import see_other, sent_file
from webapp.web.job_results import ResultHandler
from webapp.web.tree_access import require_tree

blueprint = Blueprint("importing", __name__)


@blueprint.get("/open")
def page(error: str | None = None, typed: str = "") -> str:
    return render_template("open.html", error=error, typed=typed)


@blueprint.post("/open")
def send() -> ResponseReturnValue:
    typed = request.form.get("tree", "")
    if "language" in request.form:
        return page(typed=typed)
    return open_sent(*sent_file() or (None, typed.encode()))


def open_sent(name: str | None, content: bytes) -> ResponseReturnValue:
    """Pasted text has no name."""
    try:
        return IMPORT.respond(importing.start(site(), name, content, browser()))
    except Refusal as refusal:
        return page(
            refusal.message, request.form.get("tree") or request.form.get("text", "")
        ), refusal.form_status


@blueprint.route("/t/<tree_id>/delete", methods=["GET", "POST"])
def delete(tree_id: str) -> ResponseReturnValue:
    access = require_tree(tree_id)
    if request.method != "POST" and access.deletable:
        return render_template("delete_tree.html", access=access)
    importing.delete(site(), access.record, browser() if request.method == "POST" else None)
    return see_other("front.page")


def _imported(_task: importing.ImportTree, job: Job, _content: bytes) -> ResponseReturnValue:
    return see_other("trees.page", tree_id=job.result["tree"])


def _not_imported(task: importing.ImportTree, job: Job) -> ResponseReturnValue:
    upload = tables.find_upload(site(), task.upload)
    pasted = "" if upload.name else tables.original(site(), upload.id).decode(errors="replace")
    return render_template("open.html", error=job.refusal.message, typed=pasted), job.refusal.form_status


IMPORT = ResultHandler(importing.ImportTree, N_("Opening the tree"), _imported, _not_imported)
