"""What the buttons on a table's page do."""

from collections.abc import Mapping
from urllib.parse import urlencode

from flask import Blueprint, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from webapp.actions import tables, trees
from webapp.errors import Refusal
from webapp.i18n import N_, _
from webapp.storage.jobs import Job
from webapp.storage.tables import TableRecord
from webapp.tables.options import Reading
from webapp.tables.writer import to_tsv
from webapp.web import endings, reading_form, recipe_form
from webapp.web.context import browser, site
from webapp.web.forms import sent_file
from webapp.web.kept import kept
from webapp.web.tables import editable, table_page, unread_page, usual_roles

blueprint = Blueprint("table_actions", __name__, url_prefix="/d/<table_id>")


@blueprint.post("")
def send(table_id: str) -> ResponseReturnValue:
    """The page is one form, so whichever button sends it, all that was typed counts."""
    record, form = tables.find(site(), table_id, browser()), request.form.to_dict()
    form.pop("csrf_token", None)
    try:
        if file := sent_file("validation_file"):
            form["validation"] = tables.read_now(site(), *file, browser(), "validation")
        reading = reading_form.read_again(form, record, tables.load(site(), record))
        if reading != Reading(**record.reading):
            return endings.follow(tables.read_again(site(), record, reading, browser(), form=form))
    except Refusal as refusal:
        return table_page(record, recipe=form, reading=form, refusal=refusal)
    return go_on(record, form)


@blueprint.get("/edit")
@kept
def edit(table_id: str) -> str:
    record = tables.find(site(), table_id)
    if not editable(record):
        raise Refusal(_("This table is too large to edit here. Download it, and edit it in a spreadsheet."))
    return render_template("edit.html", record=record, typed=to_tsv(tables.load(site(), record)))


@blueprint.get("/table.<any(csv, xlsx):format_name>")
def file(table_id: str, format_name: str) -> ResponseReturnValue:
    record = tables.find(site(), table_id)
    return endings.follow(*tables.write(site(), record, format_name))


@blueprint.route("/delete", methods=["GET", "POST"])
def delete(table_id: str) -> ResponseReturnValue:
    record = tables.find(site(), table_id)
    if request.method != "POST":
        return render_template("delete.html", record=record)
    tables.delete(site(), record.upload, browser())
    return redirect(url_for("front.page"), 303)


LONGEST_CARRIED = 600  # fields of a form that an address carries to the next page


def go_on(table: TableRecord, form: Mapping[str, str]) -> ResponseReturnValue:
    """With the form of a table's page, once the table is read as the form says."""
    kept = {
        name: text
        for name, text in form.items()
        if name not in reading_form.OPTIONS and not name.startswith(("name", "stay"))
    }
    if "stay" in form:
        carried = {name: text for name, text in kept.items() if text} if len(kept) <= LONGEST_CARRIED else {}
        return redirect(f"{url_for('tables.page', table_id=table.id)}?{urlencode(carried)}", 303)
    try:
        names = [column.name for column in tables.load(site(), table).columns]
        return endings.follow(trees.grow(site(), table, recipe_form.read(names, usual_roles(table), form)))
    except Refusal as refusal:
        return table_page(table, recipe=kept, refusal=refusal)


def _read(job: Job, _content: bytes) -> ResponseReturnValue:
    table = tables.find(site(), job.result["table"])
    if "form" in job.args and table.width == tables.find(site(), job.args["table"]).width:
        return go_on(table, job.args["form"])
    if not job.args.get("like"):
        return redirect(url_for("tables.page", table_id=table.id), 303)
    try:  # an edited copy goes straight to its tree, with the recipe of the tree that it is like
        recipe = trees.recipe_for(site(), trees.find(site(), job.args["like"]), browser())
        return endings.follow(trees.grow(site(), table, recipe, was=job.args["like"]))
    except Refusal as refusal:
        return table_page(table, refusal=refusal)


def _unread(job: Job, refusal: Refusal) -> ResponseReturnValue:
    if form := job.args.get("form"):
        return table_page(tables.find(site(), job.args["table"]), recipe=form, reading=form, refusal=refusal)
    return unread_page(
        tables.find_upload(site(), job.args["upload"]), reading_form.fill(job.args["reading"]), refusal
    )


endings.ENDINGS["read_upload"] = endings.Ending(N_("Reading the table"), _read, _unread)
