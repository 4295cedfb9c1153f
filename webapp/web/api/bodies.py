"""Tables and trees as the API describes them."""

from flask import Response, url_for
from pydantic import BaseModel

from gaintree.wording.predictions import NoteJson
from webapp.actions import tables, trees
from webapp.actions.columns import describe
from webapp.web.api.schemas import ColumnJson, TableJson, TreeJson
from webapp.web.context import site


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
