"""The right tree of a student's table, once the answers are released."""

from flask import Blueprint, render_template

from gaintree.errors import Forbidden
from gaintree.i18n import _
from webapp.homework import attempts, sheets
from webapp.web.context import site
from webapp.web.homework.working import never_stored

blueprint = Blueprint("solution", __name__)
blueprint.after_request(never_stored)  # or Back would show it after the release is taken back


@blueprint.get("/a/<attempt_id>/solution")
def page(attempt_id: str) -> str:
    loaded = attempts.find(site(), attempt_id)
    exercise, dataset = loaded.exercise, loaded.work.dataset
    if not exercise.released:
        raise Forbidden(_("The right tree is shown only while your teacher has the answers released."))
    return render_template(
        "homework/solution.html",
        exercise=exercise,
        attempt=loaded.attempt,
        rows=sheets.text_rows(dataset),
        key=sheets.answer_key(dataset, exercise.setup.decimals),
    )
