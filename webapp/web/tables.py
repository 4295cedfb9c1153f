"""The page of a table: its rows, how they were read, and the recipe."""

from collections.abc import Mapping
from typing import Any

from flask import Blueprint, render_template, request
from flask.typing import ResponseReturnValue
from werkzeug.datastructures import MultiDict

from webapp.actions import tables
from webapp.actions.columns import describe
from webapp.actions.examples import examples
from webapp.actions.rows import table_rows
from webapp.engine.recipe import Recipe
from webapp.errors import Refusal
from webapp.storage.tables import TableRecord, Upload
from webapp.storage.trees import find_tree
from webapp.tables.roles import Role, roles
from webapp.tables.summary import summary
from webapp.web import reading_form, recipe_form
from webapp.web.context import browser, site, whole_number

blueprint = Blueprint("tables", __name__, url_prefix="/d")
MOST_CELLS_TO_EDIT = 20_000
MOST_BYTES_TO_EDIT = 2_000_000


def usual_roles(record: TableRecord) -> list[Role]:
    return site().remember((record.id, "roles"), lambda: roles(tables.load(site(), record), Recipe()))


def editable(record: TableRecord) -> bool:
    return record.rows * record.width <= MOST_CELLS_TO_EDIT


@blueprint.get("/<table_id>")
def page(table_id: str) -> ResponseReturnValue:
    """With `like`, the form starts from the recipe of that tree."""
    record, like = (
        tables.find(site(), table_id, browser()),
        find_tree(site().database, request.args.get("like", "")),
    )
    return table_page(record, given=like.recipe if like else {})


def table_page(
    record: TableRecord,
    *,
    given: Mapping[str, Any] | None = None,
    recipe: Mapping[str, str] | None = None,
    reading: MultiDict[str, str] | None = None,
    refusal: Refusal | None = None,
) -> ResponseReturnValue:
    """`recipe` and `reading` are forms as they were sent; `given` is a recipe's fields."""
    table, usual = tables.load(site(), record), usual_roles(record)
    return render_template(
        "table.html",
        record=record,
        table=table,
        summary=summary(table.decided, table.notes),
        example=examples().get(record.upload.example or ""),
        facts=site().remember((record.id, "facts"), lambda: [describe(column) for column in table.columns]),
        usual=usual,
        rows=table_rows(table, whole_number("at")),
        recipe=recipe or recipe_form.fill(table, usual, given or {}),
        recipe_options=recipe_form.OPTIONS,
        reading=reading or reading_form.fill(record.reading),
        reading_options=reading_form.OPTIONS,
        decided=reading_form.fill(table.decided.model_dump()),
        reading_refusal=refusal if reading is not None else None,
        recipe_refusal=refusal if reading is None else None,
        owner=tables.owns(record.upload, browser()),
        editable=editable(record),
    ), 400 if refusal else 200


def unread_page(upload: Upload, reading: Mapping[str, str], refusal: Refusal) -> ResponseReturnValue:
    pasted = b"" if upload.name else tables.original(site(), upload.id)
    return render_template(
        "unread.html",
        upload=upload,
        refusal=refusal,
        typed=pasted.decode() if len(pasted) <= MOST_BYTES_TO_EDIT else "",
        reading=reading,
        reading_options=reading_form.OPTIONS,
    ), 400
