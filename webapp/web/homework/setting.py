"""From a tree: set its table as homework, or check a program against it."""

from collections.abc import Mapping

from flask import Blueprint, render_template, request
from flask.typing import ResponseReturnValue

from gaintree.errors import Refusal
from gaintree.fields import fields, parse
from gaintree.i18n import N_
from webapp.homework import exercises, program_checks
from webapp.homework.setup import Setup, check_recipe, check_size
from webapp.homework.variants import FEWEST_ROWS
from webapp.storage.jobs import Job
from webapp.web.context import browser, site
from webapp.web.forms import from_form, see_other, status_of
from webapp.web.job_results import ResultHandler
from webapp.web.tree_access import TreeAccess, require_grown

blueprint = Blueprint("setting", __name__, url_prefix="/t/<tree_id>")


def _form(access: TreeAccess, form: Mapping[str, str], refusal: Refusal | None = None) -> str:
    return render_template(
        "homework/set.html", access=access, specs=fields(Setup), form=form, refusal=refusal
    )


@blueprint.get("/homework")
def page(tree_id: str) -> str:
    access = require_grown(tree_id)
    check_recipe(access.tree.model)
    check_size(access.record.summary.rows)
    return _form(access, {"variants": "true"} if access.record.summary.rows >= FEWEST_ROWS else {})


@blueprint.post("/homework")
def send(tree_id: str) -> ResponseReturnValue:
    access = require_grown(tree_id)
    try:
        setup = parse(Setup, from_form(fields(Setup).values(), request.form))
        made = exercises.create(site(), access.record.table, access.record.recipe, setup, browser())
    except Refusal as refusal:
        return _form(access, request.form, refusal), refusal.form_status
    return see_other("homework.teaching.page", key=made.record.teacher_key)


@blueprint.route("/check", methods=["GET", "POST"])
def check(tree_id: str) -> ResponseReturnValue:
    """`job` is the job that has checked a large tree."""
    access, typed, verdict, refusal = require_grown(tree_id), request.form.get("text"), None, None
    check_recipe(access.tree.model)
    try:
        if typed is not None:
            if (job := program_checks.start(site(), access.record, typed)).state != "done":
                return CHECK.respond(job)
            verdict = program_checks.verdict(job)
        elif "job" in request.args:
            typed, verdict = program_checks.look_up(site(), access.record, request.args["job"])
        if verdict and verdict.why and verdict.place is None:
            raise Refusal(verdict.why)
    except Refusal as refused:
        refusal = refused
    fault = verdict if verdict and verdict.place is not None else None
    page = render_template("homework/check.html", access=access, typed=typed, fault=fault, refusal=refusal)
    return page, status_of(refusal)


def _checked(task: program_checks.CheckProgram, job: Job, _content: bytes) -> ResponseReturnValue:
    return see_other("homework.setting.check", tree_id=task.tree, job=job.id)


CHECK = ResultHandler(program_checks.CheckProgram, N_("Checking your tree"), _checked)
