"""Open a tree that was made elsewhere, attach a table to it, and delete it again."""

from collections.abc import Mapping

from flask import Blueprint, render_template, request
from flask.typing import ResponseReturnValue

from gaintree.errors import Refusal
from gaintree.i18n import N_, _
from webapp.actions import attaching, importing, tables
from webapp.actions.examples import example_file, examples
from webapp.storage.jobs import Job
from webapp.web.context import browser, site
from webapp.web.forms import see_other, sent_file, status_of
from webapp.web.job_results import ResultHandler
from webapp.web.pages.growing import list_as_own
from webapp.web.pages.tables import other_tables
from webapp.web.tree_access import TreeAccess, require_tree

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


@blueprint.route("/t/<tree_id>/attach", methods=["GET", "POST"])
def attach(tree_id: str) -> ResponseReturnValue:
    access, form = require_tree(tree_id), request.form.to_dict()
    attaching.check_without_table(access.record)
    if request.method != "POST":
        return _attach_page(access, {})
    try:
        chosen = form.get("table", "")
        if file := sent_file() or (example_file(chosen) if chosen in examples() else None):
            form["table"] = tables.read_now(site(), *file, browser(), "table")
        if not form.get("table"):
            raise Refusal(_("Choose a file or a table first."), "table")
        table = tables.find(site(), form["table"], browser())
        target = form.get("target", "").strip() or None
        return ATTACH.respond(attaching.to_stored(site(), access.record, table, target))
    except Refusal as refusal:
        return _attach_page(access, form, refusal)


def _attach_page(
    access: TreeAccess, form: Mapping[str, str], refusal: Refusal | None = None
) -> ResponseReturnValue:
    return render_template(
        "attach.html",
        access=access,
        form=form,
        refusal=refusal,
        tables=other_tables(None, form.get("table")),
        examples={name: _(example.title) for name, example in examples().items()},
    ), status_of(refusal)


def _attached(_task: attaching.AttachTable, job: Job, _content: bytes) -> ResponseReturnValue:
    list_as_own(job.result["trees"])
    return see_other("trees.page", tree_id=job.result["trees"][0])


def _not_attached(task: attaching.AttachTable, job: Job) -> ResponseReturnValue:
    if not task.tree:  # the API sent a file
        raise job.refusal
    return _attach_page(
        require_tree(task.tree), {"table": task.table, "target": task.target or ""}, job.refusal
    )


def _imported(_task: importing.ImportTree, job: Job, _content: bytes) -> ResponseReturnValue:
    return see_other("trees.page", tree_id=job.result["tree"])


def _not_imported(task: importing.ImportTree, job: Job) -> ResponseReturnValue:
    upload = tables.find_upload(site(), task.upload)
    pasted = "" if upload.name else tables.original(site(), upload.id).decode(errors="replace")
    return render_template("open.html", error=job.refusal.message, typed=pasted), job.refusal.form_status


IMPORT = ResultHandler(importing.ImportTree, N_("Opening the tree"), _imported, _not_imported)
ATTACH = ResultHandler(attaching.AttachTable, N_("Attaching the table"), _attached, _not_attached)
