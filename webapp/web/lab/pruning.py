"""The page of a tree's pruning, and of its error against its size."""

from flask import Blueprint, Response, request, url_for
from flask.typing import ResponseReturnValue

from gaintree.errors import Refusal
from gaintree.formatting import shortest
from gaintree.i18n import N_
from gaintree.pictures import plots
from gaintree.pictures.picture import picture
from gaintree.pictures.scene import Scene, scene
from gaintree.pictures.visible_nodes import View
from gaintree.wording import pruning as words
from webapp.actions import evaluating, pruning
from webapp.storage.jobs import Job
from webapp.web.context import site, whole_number
from webapp.web.forms import page_or_chart, see_other
from webapp.web.job_results import ResultHandler
from webapp.web.pages.growing import grow
from webapp.web.tree_access import TreeAccess, require_grown
from webapp.web.tree_url import TreeUrl

blueprint = Blueprint("pruning", __name__, url_prefix="/t/<tree_id>/pruning")
STEPS = 100
BUDGET = 24  # boxes


def _scene(access: TreeAccess) -> Scene:
    unpruned, decisions = pruning.decisions(site(), access.record)
    address = TreeUrl.of_request(access.record.id, unpruned)
    view = address.view(address.node("node"), BUDGET, frozenset(), None)
    return scene(
        unpruned,
        View(view.root, view.depth, budget=BUDGET, numbered=True),
        decisions.gone if decisions else None,
    )


@blueprint.get("")
def page(tree_id: str) -> ResponseReturnValue:
    access = require_grown(tree_id)
    record = access.record
    refusal = None
    try:
        if evaluating.is_small(record) and (job := pruning.start_curve(site(), record)).state == "running":
            return CURVE.respond(job)
    except Refusal as refused:
        refusal = refused
    (unpruned, decisions), curve = pruning.decisions(site(), record), pruning.curve(site(), tree_id)

    def link(cp: float) -> str:
        return url_for(".at_strength", tree_id=tree_id, cp=shortest(cp))

    return page_or_chart(
        "pruning.html",
        access=access,
        address=TreeUrl.of_request(tree_id, unpruned),
        unpruned=unpruned,
        scene=_scene(access),
        start=(start := max(whole_number("at"), 0)),
        size=STEPS,
        report=words.report(unpruned, decisions, start, STEPS),
        words=words,
        actions=words.actions(access.tree),
        curve=curve and words.curve_points(curve),
        chart=curve and plots.error_against_size(access.tree.model, curve, link, access.tree.leaves),
        link=link,
        refusal=refusal,
        error_text=plots.error_text,
    )


@blueprint.get("/tree.png")
def greyed(tree_id: str) -> Response:
    access = require_grown(tree_id)
    key = (tree_id, "greyed", request.args.get("node"), request.args.get("depth"))
    return Response(
        site().cache.get_localized(key, lambda: picture(_scene(access), "png")), mimetype="image/png"
    )


@blueprint.post("/curve")
def curve(tree_id: str) -> ResponseReturnValue:
    return CURVE.respond(pruning.start_curve(site(), require_grown(tree_id).record))


@blueprint.get("/cp/<cp>")
def at_strength(tree_id: str, cp: str) -> ResponseReturnValue:
    record = require_grown(tree_id).record
    return grow(record.table, pruning.at_strength(record, cp))


def _curve(task: pruning.FindCurve, _job: Job, _content: bytes) -> ResponseReturnValue:
    return see_other("pruning.page", tree_id=task.tree, _anchor="curve")


CURVE = ResultHandler(pruning.FindCurve, N_("Trying trees of every size"), _curve)
