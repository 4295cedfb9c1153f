"""What the buttons on a table's page do."""

from collections.abc import Mapping
from urllib.parse import urlencode

from flask import Blueprint, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from webapp.actions import copies, tables, trees
from webapp.errors import Refusal
from webapp.i18n import N_
from webapp.storage.jobs import Job
from webapp.storage.tables import TableRecord
from webapp.tables.options import Reading
from webapp.web import endings, reading_form, recipe_form
from webapp.web.context import browser, site
from webapp.web.forms import sent_file
from webapp.web.tables import table_page, unread_page, usual_roles

blueprint = Blueprint("table_actions", __name__, url_prefix="/d/<table_id>")
STAYING = ("stay", "read_as", "language")  # the buttons that lead back to the table's page
LONGEST_QUERY = 7_000  # proxies refuse a longer address


@blueprint.post("")
def send(table_id: str) -> ResponseReturnValue:
    """The page is one form, so whichever button sends it, all that was typed counts."""
    record, form = tables.find(site(), table_id, browser()), request.form.to_dict()
    form.pop("csrf_token", None)
    try:
        if file := sent_file("validation_file"):
            form["validation"] = tables.read_now(site(), *file, browser(), "validation")
        table = tables.load(site(), record)
        if table.edited:
            names = reading_form.typed_names(form, table)
            record = copies.rename(site(), record, names, browser()) if any(names) else record
        elif (reading := reading_form.read_again(form, record, table)) != Reading(**record.reading):
            return endings.follow(tables.read_again(site(), record, reading, browser(), form=form))
    except Refusal as refusal:
        return table_page(record, recipe=form, reading=form, refusal=refusal)
    return _go_on(record, form)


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


def _go_on(table: TableRecord, form: Mapping[str, str], check: bool = False) -> ResponseReturnValue:
    """With the form of a table's page, once the table is read as the form says."""
    recipe = {
        name: text
        for name, text in form.items()
        if text and name not in (*reading_form.OPTIONS, *STAYING) and not name.startswith("name")
    }
    if not check and form.keys().isdisjoint(STAYING):
        try:
            names = [column.name for column in tables.load(site(), table).columns]
            return endings.follow(
                trees.grow(site(), table, recipe_form.read(names, usual_roles(table), form))
            )
        except Refusal as refusal:
            return table_page(table, recipe=recipe, refusal=refusal)
    check = form.keys().isdisjoint(STAYING)
    if len(query := urlencode(recipe | {"check": int(check)})) > LONGEST_QUERY:
        return table_page(table, recipe=recipe, check=check)
    return redirect(f"{url_for('tables.page', table_id=table.id)}?{query}", 303)


def _read(job: Job, _content: bytes) -> ResponseReturnValue:
    """A table that was read again is shown first, if it has other columns or leaves out other lines."""
    record = tables.find(site(), job.result["table"])
    if (form := job.args.get("form")) is None:
        return redirect(url_for("tables.page", table_id=record.id), 303)
    new, old = tables.load(site(), record), tables.load(site(), tables.find(site(), job.args["table"]))
    if len(new.columns) == len(old.columns) and new.decided.sheet == old.decided.sheet:
        return _go_on(record, form, check=any(note not in old.left_out for note in new.left_out))
    unbound = {name: text for name, text in form.items() if name in (*recipe_form.OPTIONS, *STAYING)}
    unbound.pop("splits", None)
    return _go_on(record, recipe_form.fill(new, usual_roles(record), {}) | unbound, check=True)


def _unread(job: Job, refusal: Refusal) -> ResponseReturnValue:
    if form := job.args.get("form"):
        return table_page(tables.find(site(), job.args["table"]), recipe=form, reading=form, refusal=refusal)
    return unread_page(
        tables.find_upload(site(), job.args["upload"]), reading_form.fill(job.args["reading"]), refusal
    )


endings.ENDINGS["read_upload"] = endings.Ending(N_("Reading the table"), _read, _unread)
