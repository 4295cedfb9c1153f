"""The page of a table: its rows, how they were read, and the recipe."""

from collections.abc import Mapping
from typing import Any
from urllib.parse import urlencode

from flask import Blueprint, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from gaintree.engine.recipe import Recipe
from gaintree.errors import Refusal
from gaintree.growing import MOST_TARGETS
from gaintree.tables.datasets.counts import looks_counted
from gaintree.tables.datasets.roles import Role, roles
from gaintree.tables.readers.encoding import encoding_previews
from gaintree.tables.summary import summary
from webapp.actions import tables, trees
from webapp.actions.copies import editable
from webapp.actions.examples import examples
from webapp.actions.rows import describe, table_rows
from webapp.storage.tables import TableRecord, Upload, held_tables
from webapp.storage.trees import held_trees
from webapp.web.context import COLUMN_BOXES, browser, site, whole_number
from webapp.web.forms import status_of
from webapp.web.pages import reading_form, recipe_form
from webapp.web.templating import table_name

blueprint = Blueprint("tables", __name__, url_prefix="/d")
LONGEST_QUERY = 7_000  # proxies refuse a longer URL
MOST_BYTES_TO_EDIT = 2_000_000


def usual_roles(record: TableRecord) -> list[Role]:
    return site().cache.get((record.id, "roles"), lambda: roles(tables.load(site(), record), Recipe()))


def other_tables(record: TableRecord | None, also: str | None) -> dict[str, str]:
    """By id, the names of this browser's other tables and of one whose link it has sent.

    Of a file that was sent or read several times, only the latest is listed.
    """

    def file_of(table: TableRecord) -> object:
        return table.upload.name or table.upload.id, table.rows, table.reading.get("sheet")

    held = [pair[0] for pair in held_tables(site().database, browser())]
    latest: dict[object, TableRecord] = {}
    for table in filter(None, (tables.look_up(site(), also or ""), *held)):
        if record is None or (table.id != record.id and (table.id == also or not _same_rows(table, record))):
            latest.setdefault(file_of(table), table)
    return {table.id: _label(table) for table in latest.values()}


def _same_rows(one: TableRecord, other: TableRecord) -> bool:
    return one.upload.id == other.upload.id and one.reading.get("sheet") == other.reading.get("sheet")


def _label(table: TableRecord) -> str:
    name = " · ".join(filter(None, [table_name(table.upload), table.reading.get("sheet")]))
    return f"{name} ({table.rows:,})"


@blueprint.get("/<table_id>")
def page(table_id: str) -> ResponseReturnValue:
    """The form starts from the recipe of the tree that it is `like`, or from its fields in the URL."""
    record = tables.find(site(), table_id, browser())
    if "target" in request.args:
        return table_page(record, recipe=request.args)
    ids = request.args.get("like", "").split(".")[:MOST_TARGETS]
    like = [tree for name in ids if (tree := trees.look_up(site(), name))]
    given = trees.recipe_for(site(), like[0], browser()) if like else {}
    if len(like) > 1:
        given["target"] = [tree.summary.target for tree in like]
    return table_page(record, given=given)


def table_page(
    record: TableRecord,
    *,
    given: Mapping[str, Any] | None = None,
    recipe: Mapping[str, str] | None = None,
    reading: Mapping[str, str] | None = None,
    refusal: Refusal | None = None,
    check: bool = False,
) -> ResponseReturnValue:
    """`recipe` and `reading` are forms as they were sent; `given` is a recipe's fields.

    With `check`, the page stands in place of the tree that was asked for, since the table has changed.
    """
    table, usual = tables.load(site(), record), usual_roles(record)
    recipe = recipe or recipe_form.fill(table, usual, given or {})
    return render_template(
        "table.html",
        record=record,
        table=table,
        summary=summary(table.decided, table.notes),
        previews=tables.other_readings(site(), record),
        check=check or request.args.get("check") == "1",
        example=examples().get(record.upload.example or ""),
        facts=describe(site(), record),
        usual=usual,
        counted=looks_counted(table),
        rows=table_rows(table, whole_number("at")),
        recipe=recipe,
        choices=_choices_in_address(record),
        recipe_options=recipe_form.OPTIONS,
        other_tables=other_tables(record, recipe.get("validation")),
        reading=reading or reading_form.fill(record.reading),
        reading_options=reading_form.OPTIONS,
        decided=reading_form.fill(table.decided.model_dump()),
        refusal=refusal,
        owner=tables.owns(record.upload, browser()),
        editable=editable(record),
        trees=[held for held in held_trees(site().database, browser()) if held[0].grown_from == record],
    ), status_of(refusal)


def _choices_in_address(record: TableRecord) -> dict[str, str]:
    """Those parameters of this page that its own links keep."""
    by_column = {f"{box}{at}" for box in COLUMN_BOXES for at in range(record.width)}
    known = {"like", "target", "weight", *recipe_form.OPTIONS, *by_column}
    choices = {name: text for name, text in request.args.items() if name in known}
    return choices if len(urlencode(choices)) <= LONGEST_QUERY else {}


def to_table_page(record: TableRecord, recipe: Mapping[str, str], check: bool = False) -> ResponseReturnValue:
    """Lead there with the recipe's form as it was filled in."""
    if len(query := urlencode({**recipe, "check": 1} if check else recipe)) > LONGEST_QUERY:
        return table_page(record, recipe=recipe, check=check)
    return redirect(f"{url_for('tables.page', table_id=record.id)}?{query}".removesuffix("?"), 303)


def unread_page(upload: Upload, reading: Mapping[str, str], refusal: Refusal) -> ResponseReturnValue:
    """Pasted text can be corrected here. A file stays as it is, but may read better in another encoding."""
    about_encoding = refusal.field == "encoding"
    content = tables.original(site(), upload.id) if about_encoding or not upload.name else b""
    return render_template(
        "unread.html",
        upload=upload,
        refusal=refusal,
        typed=content.decode(errors="replace")
        if not upload.name and len(content) <= MOST_BYTES_TO_EDIT
        else "",
        previews=encoding_previews(content, None) if about_encoding else [],
        reading=reading,
        reading_options=reading_form.OPTIONS,
    ), refusal.form_status
