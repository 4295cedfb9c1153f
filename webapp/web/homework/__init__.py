"""The pages of homework: a tree's two ways in, the teacher's, and the students'."""

from flask import Blueprint

from webapp.homework import exercises, results
from webapp.web.context import known_browser, site
from webapp.web.homework import joining, setting, solution, teaching, working

blueprint = Blueprint("homework", __name__)
for part in (setting, teaching, joining, working, solution):
    blueprint.register_blueprint(part.blueprint)
blueprint.record_once(lambda state: state.app.jinja_env.globals.update(results=results))


@blueprint.app_template_global()
def own_exercises() -> list[exercises.Exercise]:
    return exercises.set_by(site(), known_browser())
