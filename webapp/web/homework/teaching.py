"""The teacher's pages, under a secret link: the class's results, printing, closing and deleting."""

from flask import Blueprint, Response, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from gaintree.errors import Refusal
from gaintree.i18n import N_, _
from webapp.homework import attempts, exercises, printing
from webapp.homework.exercises import Exercise
from webapp.storage import exercises as stored
from webapp.storage.jobs import Job
from webapp.web.context import browser, site
from webapp.web.forms import download, see_other
from webapp.web.homework.working import show
from webapp.web.job_results import BackLink, ResultHandler
from webapp.web.middleware.security import serves_one_machine

blueprint = Blueprint("teaching", __name__, url_prefix="/teach")


def _own(key: str) -> Exercise:
    return exercises.find(site(), teacher_key=key)


@blueprint.get("/<key>")
def page(key: str, refusal: Refusal | None = None) -> str:
    exercise = _own(key)
    return render_template(
        "homework/teach.html",
        exercise=exercise,
        found=attempts.live_results(site(), exercise),
        one_machine=serves_one_machine(),
        refusal=refusal,
    )


@blueprint.get("/<key>.csv")
def gradebook(key: str) -> Response:
    return download(exercises.gradebook(attempts.full_results(site(), _own(key))), "results.csv")


@blueprint.get("/<key>/attempts/<attempt_id>")
def review(key: str, attempt_id: str) -> str:
    exercise, loaded = _own(key), attempts.find(site(), attempt_id)
    if loaded.attempt.exercise_id != exercise.record.id:
        raise exercises.no_exercise()
    return show(loaded, request.args.get("node"), teacher=True)


@blueprint.post("/<key>/<any(open, closed, released):state>")
def set_state(key: str, state: str) -> ResponseReturnValue:
    stored.set_state(site().database, _own(key).record.id, state)
    return see_other(".page", key=key)


@blueprint.get("/<key>/release")
def ask_to_release(key: str) -> ResponseReturnValue:
    if (exercise := _own(key)).released:
        return redirect(url_for(".page", key=key))
    return render_template("homework/release.html", exercise=exercise)


@blueprint.post("/<key>/take-back")
def take_back(key: str) -> ResponseReturnValue:
    stored.take_back(site().database, _own(key).record.id)
    return see_other(".page", key=key)


@blueprint.route("/<key>/delete", methods=["GET", "POST"])
def delete(key: str) -> ResponseReturnValue:
    exercise = _own(key)
    if request.method != "POST":
        return render_template("homework/delete.html", exercise=exercise)
    stored.delete_exercise(site().database, exercise.record.id)
    return see_other("front.page")


@blueprint.post("/<key>/print")
def print_sheets(key: str) -> ResponseReturnValue:
    exercise, names = _own(key), request.form.get("names", "")
    try:
        return PRINT.respond(*printing.start(site(), exercise, names, "keys" in request.form))
    except Refusal as refusal:
        return page(key, refusal), refusal.form_status


def _printed(task: printing.PrintSheets, _job: Job, content: bytes) -> str:
    exercise, made = exercises.find(site(), id=task.exercise), printing.SHEETS.validate_json(content)
    lines = printing.grid_lines(made)
    return render_template("homework/print.html", exercise=exercise, made=made, keys=task.keys, lines=lines)


def _back_to_class(job: Job) -> BackLink | None:
    """The URL of the job may be printed on the sheets, so it is not enough to give the teacher's link."""
    if job.context.started_by != browser():
        return None
    record = exercises.find(site(), id=printing.PrintSheets.of(job).exercise).record
    return BackLink(_("Back to the class"), url_for("homework.teaching.page", key=record.teacher_key))


PRINT = ResultHandler(
    printing.PrintSheets, N_("Making a page for each student"), _printed, back=_back_to_class
)
