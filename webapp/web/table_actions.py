"""What the buttons on a table's page do."""

from flask import Blueprint, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from webapp.actions import tables, trees
from webapp.errors import Refusal
from webapp.i18n import _
from webapp.tables.writer import to_tsv
from webapp.web import jobs, reading_form, recipe_form
from webapp.web.context import browser, site
from webapp.web.tables import editable, table_page, usual_roles

blueprint = Blueprint("table_actions", __name__, url_prefix="/d/<table_id>")


@blueprint.post("/grow")
def grow(table_id: str) -> ResponseReturnValue:
    record = tables.find(site(), table_id, browser())
    try:
        recipe = recipe_form.read(tables.load(site(), record), usual_roles(record), request.form)
        return jobs.follow(trees.grow(site(), record, recipe))
    except Refusal as refusal:
        return table_page(record, recipe=request.form, refusal=refusal)


@blueprint.post("/read")
def read(table_id: str) -> ResponseReturnValue:
    record = tables.find(site(), table_id)
    try:
        reading = reading_form.read(request.form, tables.load(site(), record))
        return jobs.follow(tables.read_again(site(), record, reading, browser()))
    except Refusal as refusal:
        return table_page(record, reading=request.form, refusal=refusal)


@blueprint.get("/edit")
def edit(table_id: str) -> str:
    record = tables.find(site(), table_id)
    if not editable(record):
        raise Refusal(_("This table is too large to edit here. Download it, and edit it in a spreadsheet."))
    return render_template("edit.html", record=record, typed=to_tsv(tables.load(site(), record)))


@blueprint.get("/table.<any(csv, xlsx):format_name>")
def file(table_id: str, format_name: str) -> ResponseReturnValue:
    record = tables.find(site(), table_id)
    return jobs.follow(*tables.write(site(), record, format_name))


@blueprint.route("/delete", methods=["GET", "POST"])
def delete(table_id: str) -> ResponseReturnValue:
    record = tables.find(site(), table_id)
    if request.method != "POST":
        return render_template("delete.html", record=record)
    tables.delete(site(), record.upload, browser())
    return redirect(url_for("front.page"), 303)
