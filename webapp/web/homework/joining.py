"""The students' link: type a name and begin, or go on."""

from flask import Blueprint, Response, render_template, request, url_for
from flask.typing import ResponseReturnValue

from gaintree.errors import Refusal
from webapp.homework import attempts, exercises
from webapp.web.context import browser, known_browser, site
from webapp.web.forms import see_other
from webapp.web.public_address import qr_svg

blueprint = Blueprint("joining", __name__, url_prefix="/h/<exercise_id>")


@blueprint.get("")
def page(exercise_id: str, refusal: Refusal | None = None, taken: bool = False) -> str:
    exercise = exercises.find(site(), id=exercise_id)
    begun = attempts.begun_in(site(), exercise, known_browser())
    return render_template("homework/join.html", exercise=exercise, begun=begun, refusal=refusal, taken=taken)


@blueprint.post("")
def start(exercise_id: str) -> ResponseReturnValue:
    exercise = exercises.find(site(), id=exercise_id)
    name, anew = request.form.get("student", ""), "anew" in request.form
    try:
        if not anew and attempts.begun_elsewhere(site(), exercise, name, browser()):
            return page(exercise_id, taken=True)
        loaded = attempts.start(site(), exercise, name, browser())
    except Refusal as refusal:
        return page(exercise_id, refusal), refusal.form_status
    return see_other("homework.working.page", attempt_id=loaded.attempt.id)


@blueprint.get("/poster")
def poster(exercise_id: str) -> str:
    """For a projector, where the teacher's own page would show its secret in the address bar."""
    return render_template("homework/poster.html", exercise=exercises.find(site(), id=exercise_id))


@blueprint.get("/qr.svg")
def code(exercise_id: str) -> Response:
    link = url_for(".page", exercise_id=exercises.find(site(), id=exercise_id).record.id, _external=True)
    return Response(qr_svg(link), mimetype="image/svg+xml")
