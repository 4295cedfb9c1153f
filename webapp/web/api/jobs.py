"""Background jobs in the API: 202 while one runs, and then its result."""

from collections.abc import Callable

from flask import Response, url_for

from gaintree.wording.pruning import curve_points
from webapp.actions import comparing, evaluating, importing, pruning, tables, tasks, trees
from webapp.storage.jobs import Job
from webapp.web.api.responses import LONG_WORK, REFUSALS, blueprint, reply, table_json, tree_json
from webapp.web.api.schemas import GrownJson, OwnTableJson, OwnTreeJson, Pending
from webapp.web.context import site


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
    evaluating.Evaluate.name: _evaluation,
    pruning.FindCurve.name: _curve,
}


@blueprint.get("/jobs/<job_id>")
@blueprint.doc(
    responses=LONG_WORK | {200: {"description": "The result."}, 201: {"description": "What was made."}}
)
def job(job_id: str) -> Response:
    """Follow long work."""
    return job_response(*tasks.find(site(), job_id))


@blueprint.delete("/jobs/<job_id>")
@blueprint.doc(responses=REFUSALS | {204: {"description": "The work is stopped."}})
def cancel(job_id: str) -> Response:
    """Cancel long work."""
    tasks.cancel(site(), tasks.find(site(), job_id)[0].id)
    return Response(status=204)
