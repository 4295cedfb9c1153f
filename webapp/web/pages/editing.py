"""The page that edits a copy of a table: a grid of cells, and a box for pasted rows."""

from typing import Any
from urllib.parse import parse_qsl, urlencode

from flask import Blueprint, render_template, request
from flask.typing import ResponseReturnValue

from gaintree.errors import Refusal
from gaintree.i18n import _
from gaintree.tables.editing import Row, pasted_rows, rows_to_edit
from webapp.actions import copies, tables, trees
from webapp.storage.tables import TableRecord
from webapp.storage.trees import TreeRecord
from webapp.web.context import browser, site
from webapp.web.forms import status_of
from webapp.web.pages import recipe_form
from webapp.web.pages.growing import grow
from webapp.web.pages.tables import LONGEST_QUERY, table_page, to_table_page, usual_roles
from webapp.web.templating import table_name

blueprint = Blueprint("editing", __name__, url_prefix="/d/<table_id>/edit")


@blueprint.get("")
def page(table_id: str) -> ResponseReturnValue:
    """With `like`, the copy goes straight to a tree with that tree's recipe.

    Otherwise it goes to its own page, with the choices that the `recipe` holds as a query.
    """
    record = tables.find(site(), table_id)
    copies.check_size(record.rows, record.width)
    return _grid(record, rows_to_edit(tables.load(site(), record)))


@blueprint.post("")
def send(table_id: str) -> ResponseReturnValue:
    """Whichever button sends the form, the pasted rows count. All but two of them only change the grid."""
    record, form = tables.find(site(), table_id), request.form
    rows, pasted = _sent_rows(record), form.get("pasted", "")
    if "language" in form:
        return _grid(record, rows, pasted)
    try:
        more = pasted_rows(pasted, tables.load(site(), record))
        remaining = [] if more and "replace" in form else _without(rows, form.get("remove", type=int))
        copies.check_size(len(remaining) + len(more), record.width)
        rows, pasted = remaining + more, ""
        if "add" in form:
            return _grid(record, [*rows, [""] * record.width], focus=len(rows))
        if "remove" in form or "paste" in form or "replace" in form:
            return _grid(record, rows, focus=len(rows) - len(more) if more else None)
        copy = copies.save(site(), record, rows, _name_of_copy(record), browser())
    except Refusal as refusal:
        return _grid(record, rows, pasted, refusal)
    return _go_on(copy, _like(record))


def _sent_rows(record: TableRecord) -> list[Row]:
    cells, width = request.form.getlist("cell"), record.width
    copies.check_size(len(cells) // width // 2, width)  # a grid that has outgrown the limit is still shown
    if len(cells) % width:
        raise Refusal(_("The form did not arrive whole. Go back, and send it again."))
    return [cells[start : start + width] for start in range(0, len(cells), width)]


def _without(rows: list[Row], removed: int | None) -> list[Row]:
    return [row for at, row in enumerate(rows) if at != removed]


def _like(record: TableRecord) -> TreeRecord | None:
    tree = trees.look_up(site(), request.args.get("like", ""))
    return tree if tree and tree.grown_from == record else None


def _choices() -> dict[str, str]:
    return dict(parse_qsl(request.args.get("recipe", "")[:LONGEST_QUERY]))


def _name_of_copy(record: TableRecord) -> str:
    name = table_name(record.upload)
    return name if tables.load(site(), record).edited else _("{name}, edited").format(name=name)


def _go_on(copy: TableRecord, like: TreeRecord | None) -> ResponseReturnValue:
    """The copy's own URL never names the original or its tree, which may hold what was edited away."""
    if like is None:
        return to_table_page(copy, _choices())
    recipe: dict[str, Any] = {}
    try:
        recipe = copies.recipe_like(site(), copy, like, browser())
        if "options" not in request.form:
            return grow(copy, recipe, trees.NextPage(was=like.id))
    except Refusal as refusal:
        return table_page(copy, given=recipe, refusal=refusal)
    return to_table_page(copy, recipe_form.fill(tables.load(site(), copy), usual_roles(copy), recipe))


def _grid(
    record: TableRecord,
    rows: list[Row],
    pasted: str = "",
    refusal: Refusal | None = None,
    focus: int | None = None,
) -> ResponseReturnValue:
    columns = tables.load(site(), record).columns
    return render_template(
        "edit.html",
        record=record,
        names=[column.name for column in columns],
        widths=[max((len(row[at].encode()) for row in rows), default=0) for at in range(record.width)],
        rows=rows,
        pasted=pasted,
        refusal=refusal,
        focus=focus,
        like=_like(record),
        choices=urlencode(_choices()),
    ), status_of(refusal)
