"""The page of an evaluation."""

from collections.abc import Mapping

from flask import Blueprint, Response, request
from flask.typing import ResponseReturnValue

from gaintree.engine.evaluation.cross_validation import USUAL_FOLDS, Trial
from gaintree.errors import Refusal
from gaintree.fields import fields, parse
from gaintree.formatting import shortest
from gaintree.i18n import N_, _
from gaintree.pictures import plots
from webapp.actions import evaluating, tables
from webapp.storage.jobs import Job
from webapp.web.context import browser, parameters, site, whole_number
from webapp.web.forms import from_form, page_or_chart, see_other, sent_file
from webapp.web.job_results import ResultHandler
from webapp.web.pages.tables import other_tables
from webapp.web.tree_access import TreeAccess, require_tree, sees_rows

blueprint = Blueprint("evaluations", __name__, url_prefix="/t/<tree_id>/evaluation")
OPTIONS = fields(Trial)
CLASS_FIELDS = ("positive", "actual", "predicted")
WAYS = {"folds": "folds", "leave-one-out": "leave_one_out", "holdout": "holdout", "table": "table"}


@blueprint.get("")
def page(tree_id: str) -> ResponseReturnValue:
    access = require_tree(tree_id)
    try:
        job = evaluating.start(site(), access.record, Trial()) if evaluating.is_small(access.record) else None
    except Refusal as refusal:
        return _page(access, {}, refusal=refusal)
    if job is None:
        return _page(access, {})
    return result(tree_id, job.result["evaluation"]) if job.state == "done" else EVALUATE.respond(job)


@blueprint.post("")
def start(tree_id: str) -> ResponseReturnValue:
    access, form = require_tree(tree_id), request.form.to_dict() | {"leave_one_out": "true"}
    try:
        file = sent_file()
        way = WAYS.get(form.get("way", ""), "table" if file or access.record.given else "folds")
        if file and way == "table":
            form["table"] = tables.read_now(site(), *file, browser(), "table")
        if way in ("table", "holdout") and not form.get(way):
            raise Refusal(_("{place} is required.").format(place=_(OPTIONS[way].title)), way)
        trial = parse(Trial, from_form([OPTIONS[way], OPTIONS["seed"]], form))
        return EVALUATE.respond(evaluating.start(site(), access.record, trial, access.sees_rows))
    except Refusal as refusal:
        return _page(access, form, refusal=refusal), refusal.form_status


@blueprint.get("/<name>")
def result(tree_id: str, name: str) -> Response:
    """`actual` and `predicted` choose the rows of one cell of the confusion."""
    access = require_tree(tree_id)
    stored = evaluating.find(site(), access.record, name, request.args.get("positive"))
    figures, outcomes, table = stored
    form = {
        "way": "table" if access.record.given else outcomes.way,
        "seed": str(outcomes.seed),
        "holdout": shortest(round(len(outcomes.actual) / access.record.summary.rows, 2))
        if outcomes.way == "holdout"
        else "0.3",
    }
    form |= {"folds": str(outcomes.folds)} if outcomes.way == "folds" else {}
    parts: dict[str, object] = {"figures": figures, "chart": figures.roc and plots.roc(figures.roc)}
    known = access.tree.model.classes  # which are carried whole, however long
    classes = {field: text for field in CLASS_FIELDS if (text := request.args.get(field)) in known}
    parts["carried"] = parameters("at", *CLASS_FIELDS) | classes
    if sees_rows(table):
        cell = (
            (request.args["actual"], request.args.get("predicted", "")) if "actual" in request.args else None
        )
        parts["rows"], parts["answers"] = evaluating.worst_rows(
            site(), access.record, stored, whole_number("at"), cell
        )
        parts["cell"], form["table"] = cell, table.id
        if access.tree.model.regression:
            parts["chart"] = plots.predicted_against_actual(access.tree.model, outcomes)
    return _page(access, form, **parts)


def _page(access: TreeAccess, form: Mapping[str, str], **parts: object) -> Response:
    validation = access.recipe().get("validation")
    return page_or_chart(
        "evaluation.html",
        access=access,
        form={
            "way": "table" if access.record.given else "folds",
            "folds": str(USUAL_FOLDS),
            "holdout": "0.3",
            "seed": "1",
            **form,
        },
        other_tables=other_tables(access.record.table, validation),
        **parts,
    )


def _evaluated(task: evaluating.Evaluate, job: Job, _content: bytes) -> ResponseReturnValue:
    return see_other("evaluations.result", tree_id=task.tree, name=job.result["evaluation"])


EVALUATE = ResultHandler(evaluating.Evaluate, N_("Evaluating"), _evaluated)
