"""The front page: send a table, or pick an example."""

from flask import Blueprint, render_template, request
from flask.typing import ResponseReturnValue
from sqlalchemy import text

from gaintree.errors import NoRoom, Refusal
from gaintree.formats.opening import is_tree
from gaintree.i18n import _
from webapp.actions import examples, tables
from webapp.storage.tables import Upload, held_tables
from webapp.storage.trees import held_trees
from webapp.web.context import browser, known_browser, site
from webapp.web.forms import sent_file
from webapp.web.pages import reading_form
from webapp.web.pages.growing import GROW
from webapp.web.pages.importing import open_sent
from webapp.web.pages.table_actions import READ
from webapp.web.pages.tables import unread_page

blueprint = Blueprint("front", __name__)


@blueprint.get("/")
def page(error: str | None = None) -> str:
    visitor, database = known_browser(), site().database
    return render_template(
        "front.html",
        error=error,
        examples=examples.examples(),
        tables=held_tables(database, visitor) if visitor else [],
        trees=held_trees(database, visitor) if visitor else [],
    )


@blueprint.post("/")
def upload() -> ResponseReturnValue:
    name, content = sent_file() or (None, request.form.get("text", "").encode())
    if name is None and not content.strip():
        return page(_("Choose a file, or paste some cells, first.")), 400
    if is_tree(content):
        return open_sent(name, content)
    return _read(tables.receive(site(), name, content, browser()))


@blueprint.post("/u/<upload_id>")
def retry(upload_id: str) -> ResponseReturnValue:
    """Read what was refused again, with other options or as corrected text."""
    found = tables.find_upload(site(), upload_id)
    if not tables.owns(found, browser()):
        raise tables.no_table()
    if (text := request.form.get("text", "").encode()) and text != tables.original(site(), found.id):
        found = tables.receive(site(), None, text, browser())
    return _read(found)


def _read(found: Upload) -> ResponseReturnValue:
    try:
        job = tables.read(site(), found, reading_form.read(request.form))
    except NoRoom:
        raise
    except Refusal as refusal:
        return unread_page(found, request.form, refusal)
    return READ.respond(job)


@blueprint.get("/examples/<name>")
def example(name: str) -> ResponseReturnValue:
    return GROW.respond(examples.grow_example(site(), name))


@blueprint.get("/healthz")
def health() -> ResponseReturnValue:
    site().database.rows(text("SELECT 1 FROM uploads LIMIT 1"))
    return "ok\n", {"Content-Type": "text/plain"}
