"""The API's blueprint and its responses. Long work answers 202 while it runs, and then with its result."""

from collections.abc import Callable
from typing import Any, Literal

from apiflask import APIBlueprint
from flask import Response, url_for
from pydantic import BaseModel, Field

from gaintree.engine.recipe import Recipe
from gaintree.tables.options import Reading
from gaintree.wording.predictions import NoteJson, Prediction
from gaintree.wording.pruning import curve_points
from webapp.actions import attaching, comparing, evaluating, importing, pruning, tables, trees
from webapp.actions.rows import describe
from webapp.storage.jobs import Job
from webapp.web.context import site

blueprint = APIBlueprint("api", __name__, url_prefix="/api", tag="gaintree")


class Message(BaseModel):
    message: str
    field: str | None = Field(description="The field that is wrong, or that would settle the matter.")


class Pending(BaseModel):
    progress: float = Field(description="From 0 to 1.")


class ColumnJson(BaseModel):
    name: str
    kind: Literal["numeric", "nominal"]
    missing: int


class TableJson(BaseModel):
    id: str
    url: str
    rows: int
    columns: list[ColumnJson]
    reading: Reading = Field(description="How the file was read.")
    notes: list[NoteJson]


class OwnTableJson(TableJson):
    owner_key: str = Field(description="Deletes the table. Only the upload's own answer has it.")


class TreeJson(BaseModel):
    id: str
    url: str
    nodes: int
    leaves: int
    depth: int
    training_accuracy: float | None = Field(description="No test result: evaluate the tree for one.")
    training_rmse: float | None
    recipe: Recipe
    notes: list[NoteJson]


class OwnTreeJson(TreeJson):
    owner_key: str | None = Field(description="Deletes the tree. Null if it has a table, and goes with that.")


class GrownJson(TreeJson):
    others: list[TreeJson] = Field(description="The trees of the further targets.")
    together: str | None = Field(description="The page on which one form answers them all.")


class Results(BaseModel):
    results: list[Prediction]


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


def job_response(job: Job, content: bytes = b"") -> Response:
    if job.state == "running":
        response = reply(Pending(progress=job.progress), 202)
        response.location = url_for("api.job", job_id=job.id)
        return response
    if job.state == "refused":
        raise job.refusal
    return BODIES[job.task](job) if job.task in BODIES else reply(content)


def _table(job: Job) -> Response:
    table, key = table_json(job.result["table"]), tables.ReadUpload.of(job).owner_key
    return reply(OwnTableJson(**vars(table), owner_key=key) if key else table, 201)


def _trees(job: Job) -> Response:
    grown, ids = [tree_json(tree_id) for tree_id in job.result["trees"]], ".".join(job.result["trees"])
    together = url_for("groups.page", ids=ids, _external=True) if len(grown) > 1 else None
    return reply(GrownJson(**vars(grown[0]), others=grown[1:], together=together), 201)


def _imported(job: Job) -> Response:
    record = trees.find(site(), job.result["tree"])
    return reply(OwnTreeJson(**vars(tree_json(record.id)), owner_key=record.upload.owner_key or ""), 201)


def _attached(job: Job) -> Response:
    return reply(OwnTreeJson(**vars(tree_json(job.result["trees"][0])), owner_key=None), 201)


def _evaluation(job: Job) -> Response:
    return reply(
        evaluating.find(site(), trees.find(site(), job.context.tree), job.result["evaluation"]).figures
    )


def _curve(job: Job) -> Response:
    curve = pruning.curve(site(), job.context.tree)
    if curve is None:
        raise trees.no_tree()
    return reply(curve_points(curve))


BODIES: dict[str, Callable[[Job], Response]] = {
    tables.ReadUpload.name: _table,
    trees.GrowTrees.name: _trees,
    comparing.FindSmallest.name: _trees,
    importing.ImportTree.name: _imported,
    attaching.AttachTable.name: _attached,
    evaluating.Evaluate.name: _evaluation,
    pruning.FindCurve.name: _curve,
}
