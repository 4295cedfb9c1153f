"""The form of a table's page: read the file again, grow a tree, download or delete the table."""

from collections.abc import Mapping
from urllib.parse import urlencode

from flask import Blueprint, render_template, request
from flask.typing import ResponseReturnValue

from gaintree.errors import Refusal
from gaintree.i18n import N_
from gaintree.tables.options import Reading
from webapp.actions import copies, tables
from webapp.storage.jobs import Job
from webapp.storage.tables import TableRecord
from webapp.web.context import browser, site
from webapp.web.forms import see_other, sent_file
from webapp.web.job_results import ResultHandler
from webapp.web.pages import reading_form, recipe_form
from webapp.web.pages.growing import grow
from webapp.web.pages.tables import LONGEST_QUERY, table_page, to_table_page, unread_page, usual_roles

blueprint = Blueprint("table_actions", __name__, url_prefix="/d/<table_id>")
STAYING = ("stay", "read_as", "language", "edit")  # the buttons that grow no tree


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
            if any(names := reading_form.typed_names(form, table)):
                renamed = copies.rename(site(), record, names, browser())
                return _go_on(renamed, _with_new_defaults(form, record, renamed))
        elif (reading := reading_form.read_again(form, record, table)) != Reading(**record.reading):
            return READ.respond(tables.read_again(site(), record, reading, browser(), form=form))
    except Refusal as refusal:
        return table_page(record, recipe=form, reading=form, refusal=refusal)
    return _go_on(record, form)


@blueprint.get("/table.<any(csv, xlsx):format_name>")
def file(table_id: str, format_name: str) -> ResponseReturnValue:
    record = tables.find(site(), table_id)
    return EXPORT.respond(*tables.write(site(), record, format_name))


@blueprint.route("/delete", methods=["GET", "POST"])
def delete(table_id: str) -> ResponseReturnValue:
    record = tables.find(site(), table_id)
    if request.method != "POST":
        return render_template("delete.html", record=record)
    tables.delete(site(), record.upload, browser())
    return see_other("front.page")


def _go_on(table: TableRecord, form: Mapping[str, str], check: bool = False) -> ResponseReturnValue:
    """With the form of a table's page, once the table is read as the form says."""
    recipe = {
        name: text
        for name, text in form.items()
        if text and name not in (*reading_form.OPTIONS, *STAYING) and not name.startswith("name")
    }
    growing = form.keys().isdisjoint(STAYING)
    if "edit" in form and not check:
        query = urlencode(recipe)
        choices = query if len(query) <= LONGEST_QUERY // 2 else None  # it is quoted once more
        return see_other("editing.page", table_id=table.id, recipe=choices)
    if check or not growing:
        return to_table_page(table, recipe, check and (growing or "edit" in form))
    try:
        names = [column.name for column in tables.load(site(), table).columns]
        return grow(table, recipe_form.read(names, usual_roles(table), form))
    except Refusal as refusal:
        return table_page(table, recipe=recipe, refusal=refusal)


def _default_form(record: TableRecord) -> dict[str, str]:
    return recipe_form.fill(tables.load(site(), record), usual_roles(record), {})


def _with_new_defaults(form: Mapping[str, str], old: TableRecord, new: TableRecord) -> dict[str, str]:
    """A Use box that was left alone follows the new table, where a column named Id is an identifier."""
    before, now = _default_form(old), _default_form(new)
    untouched = {box for at in range(new.width) if ((box := f"use{at}") in form) == (box in before)}
    chosen = {name: text for name, text in form.items() if name not in untouched}
    return chosen | {box: now[box] for box in untouched if box in now}


def _read(task: tables.ReadUpload, job: Job, _content: bytes) -> ResponseReturnValue:
    """A table that was read again is shown first, if it has other columns or leaves out other lines."""
    record = tables.find(site(), job.result["table"])
    if (form := task.form) is None:
        return see_other("tables.page", table_id=record.id)
    before = tables.find(site(), task.table)
    new, old = tables.load(site(), record), tables.load(site(), before)
    if record.width == before.width and new.decided.sheet == old.decided.sheet:
        leaves_out_more = any(note not in old.left_out for note in new.left_out)
        return _go_on(record, _with_new_defaults(form, before, record), check=leaves_out_more)
    unbound = {name: text for name, text in form.items() if name in (*recipe_form.OPTIONS, *STAYING)}
    unbound.pop("splits", None)
    return _go_on(record, _default_form(record) | unbound, check=True)


def _unread(task: tables.ReadUpload, job: Job) -> ResponseReturnValue:
    if form := task.form:
        return table_page(tables.find(site(), task.table), recipe=form, reading=form, refusal=job.refusal)
    reading = reading_form.fill(task.reading.model_dump(exclude_defaults=True))
    return unread_page(tables.find_upload(site(), task.upload), reading, job.refusal)


READ = ResultHandler(tables.ReadUpload, N_("Reading the table"), _read, _unread)
EXPORT = ResultHandler(tables.ExportTable, N_("Writing the table"))
