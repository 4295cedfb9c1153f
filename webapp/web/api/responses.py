"""The API's blueprint, and the responses that its calls have in common."""

from typing import Any

from apiflask import APIBlueprint
from flask import Response, url_for
from pydantic import BaseModel

from gaintree.wording.predictions import NoteJson
from webapp.actions import tables, trees
from webapp.actions.rows import describe
from webapp.web.api.schemas import ColumnJson, Message, Pending, TableJson, TreeJson
from webapp.web.context import site

blueprint = APIBlueprint("api", __name__, url_prefix="/api", tag="gaintree")


def _documented(description: str, schema: type) -> dict[str, Any]:
    return {"description": description, "content": {"application/json": {"schema": schema}}}


REFUSALS: dict[int | str, Any] = {
    400: _documented("The request cannot be carried out; the message says why.", Message),
    403: _documented("This needs a key that the request does not have.", Message),
    404: _documented("There is nothing with this id.", Message),
}
LONG_WORK: dict[int | str, Any] = REFUSALS | {
    202: _documented(
        "The work goes on. Its Location answers 202 until it ends, and then with the result.", Pending
    ),
    413: _documented("The body is too large.", Message),
    429: _documented("Too much was sent in a short time. Retry-After says how long to wait.", Message),
    503: _documented("The queue of long work is full. Retry-After says how long to wait.", Message),
    507: _documented("The server's storage is full.", Message),
}


def reply(body: BaseModel | bytes, status: int = 200) -> Response:
    return Response(
        body if isinstance(body, bytes) else body.model_dump_json(), status, mimetype="application/json"
    )


def table_json(table_id: str) -> TableJson:
    table = tables.load(site(), record := tables.find(site(), table_id))
    return TableJson(
        id=table_id,
        url=url_for("tables.page", table_id=table_id, _external=True),
        rows=table.rows,
        columns=[
            ColumnJson.model_validate(facts, from_attributes=True) for facts in describe(site(), record)
        ],
        reading=table.decided,
        notes=[NoteJson.of(note) for note in table.notes],
    )


def tree_json(tree_id: str) -> TreeJson:
    record = trees.find(site(), tree_id)
    return TreeJson(
        id=tree_id,
        url=url_for("trees.page", tree_id=tree_id, _external=True),
        **record.summary.model_dump(include={"nodes", "leaves", "depth"}),
        training_rmse=record.summary.rmse,
        training_accuracy=record.summary.training_accuracy,
        recipe=trees.load(site(), record).model.recipe,
        notes=[NoteJson.of(note) for note in record.summary.notes],
    )
