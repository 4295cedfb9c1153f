"""The page of a table: its rows, how they were read, and the recipe."""

from collections.abc import Mapping
from typing import Any

from flask import Blueprint, render_template, request
from flask.typing import ResponseReturnValue

from webapp.actions import tables, trees
from webapp.actions.columns import describe
from webapp.actions.examples import examples
from webapp.actions.growing import MOST_TARGETS
from webapp.actions.rows import table_rows
from webapp.engine.recipe import Recipe
from webapp.errors import Refusal
from webapp.storage.tables import TableRecord, Upload, held_tables
from webapp.storage.trees import held_trees
from webapp.tables.counts import looks_counted
from webapp.tables.roles import Role, roles
from webapp.tables.summary import summary
from webapp.web import reading_form, recipe_form
from webapp.web.context import browser, site, whole_number
from webapp.web.errors import status_of
from webapp.web.kept import kept
from webapp.web.templating import table_name

blueprint = Blueprint("tables", __name__, url_prefix="/d")
MOST_CELLS_TO_EDIT = 20_000
MOST_BYTES_TO_EDIT = 2_000_000


def usual_roles(record: TableRecord) -> list[Role]:
    return site().remember((record.id, "roles"), lambda: roles(tables.load(site(), record), Recipe()))


def editable(record: TableRecord) -> bool:
    return record.rows * record.width <= MOST_CELLS_TO_EDIT


def other_tables(record: TableRecord, also: str | None) -> dict[str, str]:
    """By id, the names of this browser's other tables and of one whose link it has sent."""
    held = [pair[0] for pair in held_tables(site().database, browser() or "")]
    offered = [t for t in (tables.look_up(site(), also or ""), *held) if t and t.id != record.id]
    return {table.id: f"{table_name(table.upload)} ({table.rows:,})" for table in offered}


@blueprint.get("/<table_id>")
@kept
def page(table_id: str) -> ResponseReturnValue:
    """The form starts from the recipe of the tree that it is `like`, or from its fields in the address."""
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
) -> ResponseReturnValue:
    """`recipe` and `reading` are forms as they were sent; `given` is a recipe's fields."""
    table, usual = tables.load(site(), record), usual_roles(record)
    recipe = recipe or recipe_form.fill(table, usual, given or {})
    return render_template(
        "table.html",
        record=record,
        table=table,
        summary=summary(table.decided, table.notes),
        example=examples().get(record.upload.example or ""),
        facts=describe(site(), record),
        usual=usual,
        counted=looks_counted(table),
        rows=table_rows(table, whole_number("at")),
        recipe=recipe,
        recipe_options=recipe_form.OPTIONS,
        other_tables=other_tables(record, recipe.get("validation")),
        reading=reading or reading_form.fill(record.reading),
        reading_options=reading_form.OPTIONS,
        decided=reading_form.fill(table.decided.model_dump()),
        refusal=refusal,
        owner=tables.owns(record.upload, browser()),
        editable=editable(record),
        trees=[held for held in held_trees(site().database, browser() or "") if held[0].grown_from == record],
    ), status_of(refusal)


def unread_page(
    upload: Upload, reading: Mapping[str, str], refusal: Refusal, typed: str | None = None
) -> ResponseReturnValue:
    if not typed and not upload.name:
        typed = tables.original(site(), upload.id).decode(errors="replace")
    return render_template(
        "unread.html",
        upload=upload,
        refusal=refusal,
        typed=typed if len(typed or "") <= MOST_BYTES_TO_EDIT else "",
        reading=reading,
        reading_options=reading_form.OPTIONS,
    ), refusal.form_status
