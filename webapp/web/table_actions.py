"""What the buttons on a table's page do."""

from flask import Blueprint, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from webapp.actions import tables
from webapp.errors import Refusal
from webapp.i18n import _
from webapp.tables.options import Reading
from webapp.tables.writer import to_tsv
from webapp.web import endings, reading_form
from webapp.web.context import browser, site
from webapp.web.forms import sent_file
from webapp.web.kept import kept
from webapp.web.tables import editable, table_page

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
    return endings.go_on(record, form)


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
