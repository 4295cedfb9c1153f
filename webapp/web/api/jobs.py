"""The answer to a call that may take long."""

from flask import Response, url_for
from pydantic import BaseModel

from webapp.actions import tables, trees, work
from webapp.actions.columns import describe
from webapp.errors import Refusal
from webapp.render.answers import NoteJson
from webapp.storage.jobs import Job
from webapp.web.api.routes import LONG_WORK, REFUSALS, blueprint
from webapp.web.api.schemas import ColumnJson, OwnTableJson, Pending, TableJson, TreeJson
from webapp.web.context import site


def reply(body: BaseModel | bytes, status: int = 200) -> Response:
    return Response(
        body if isinstance(body, bytes) else body.model_dump_json(), status, mimetype="application/json"
    )


def outcome(job: Job, content: bytes = b"") -> Response:
    if job.state == "running":
        response = reply(Pending(progress=job.progress), 202)
        response.location = url_for("api.job", job_id=job.id)
        return response
    if job.state == "refused":
        raise Refusal(**job.result)
    if "tree" in job.result:
        return reply(tree_json(job.result["tree"]), 201)
    if "table" in job.result:
        table, key = table_json(job.result["table"]), job.args.get("owner_key")
        return reply(OwnTableJson(**vars(table), owner_key=key) if key else table, 201)
    return reply(content)


def table_json(table_id: str) -> TableJson:
    table = tables.load(site(), tables.find(site(), table_id))
    return TableJson(
        id=table_id,
        url=url_for("tables.page", table_id=table_id, _external=True),
        rows=table.rows,
        columns=[
            ColumnJson.model_validate(describe(column), from_attributes=True) for column in table.columns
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
        training_accuracy=record.summary.training_accuracy,
        recipe=trees.load(site(), record).model.recipe,
        notes=[NoteJson.of(note) for note in record.summary.notes],
    )


@blueprint.get("/jobs/<job_id>")
@blueprint.doc(
    responses=LONG_WORK | {200: {"description": "The result."}, 201: {"description": "What was made."}}
)
def job(job_id: str) -> Response:
    """Follow long work."""
    return outcome(*work.look_in(site(), job_id))


@blueprint.delete("/jobs/<job_id>")
@blueprint.doc(responses=REFUSALS | {204: {"description": "The work is stopped."}})
def cancel(job_id: str) -> Response:
    """Cancel long work."""
    site().jobs.cancel(work.look_in(site(), job_id)[0].id)
    return Response(status=204)
