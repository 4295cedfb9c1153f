"""Homework in the API."""

from flask import Response, url_for
from pydantic import BaseModel, ConfigDict, Field

from gaintree.engine.recipe import DEEPEST, Recipe
from webapp.actions import tables
from webapp.homework import attempts, exercises, results, sheets
from webapp.homework.attempts import LoadedAttempt
from webapp.homework.marking.answers import StudentAnswer
from webapp.homework.marking.marker import first_wrong
from webapp.homework.marking.nodes import Node
from webapp.homework.setup import Setup
from webapp.web.api.responses import REFUSALS, blueprint, reply
from webapp.web.context import site


class NewExercise(Setup, Recipe):
    table: str


class ExerciseJson(BaseModel):
    id: str
    student_url: str
    teacher_url: str = Field(description="Secret. With .csv added, it gives the results.")


class NewAttempt(BaseModel):
    model_config = ConfigDict(extra="forbid", coerce_numbers_to_str=True)

    student: str = Field(description="A name or a number.")


class NewAnswer(StudentAnswer):
    path: list[str] = Field(
        default=[], max_length=DEEPEST, description="From the root: a value that takes a branch, or <= or >."
    )


class MarkJson(BaseModel):
    path: list[str]
    answered: bool = Field(description="In practice, whether rightly.")
    correct: bool | None = Field(description="In a test, null like the next three until it is released.")
    first_wrong: str | None = Field(description="entropy, gain:FEATURE, feature or leaf.")
    mistake: str | None
    hint: str | None


class AttemptJson(BaseModel):
    id: str
    url: str
    columns: list[str] = Field(description="The target is last.")
    rows: list[list[str]] = Field(description="A missing value is empty.")
    nodes: list[MarkJson] = Field(description="Those that the answers so far have reached.")


def _mark(loaded: LoadedAttempt, node: Node) -> MarkJson:
    entry = loaded.work.entry(node)
    marks = loaded.work.marked(node).marks if loaded.exercise.gives_feedback else []
    wrong = first_wrong(marks)
    return MarkJson(
        path=[branch.steps[0] for branch in node.path],
        answered=entry.kept is not None,
        correct=wrong is None if marks else None,
        first_wrong=wrong.name if wrong else None,
        mistake=wrong.mistake if wrong else None,
        hint=results.hint(node.model, wrong) if wrong else None,
    )


def _attempt(loaded: LoadedAttempt) -> AttemptJson:
    return AttemptJson(
        id=loaded.attempt.id,
        url=url_for("homework.working.page", attempt_id=loaded.attempt.id, _external=True),
        columns=list(loaded.exercise.model.columns),
        rows=sheets.text_rows(loaded.work.dataset),
        nodes=[_mark(loaded, node) for node in loaded.work.nodes()],
    )


@blueprint.post("/exercises")
@blueprint.input(NewExercise, arg_name="given")
@blueprint.output(ExerciseJson, 201)
@blueprint.doc(responses=REFUSALS)
def add_exercise(given: NewExercise) -> Response:
    """Set an exercise."""
    recipe = given.model_dump(include=set(Recipe.model_fields), exclude_defaults=True)
    setup = Setup(**given.model_dump(include=set(Setup.model_fields)))
    record = exercises.create(site(), tables.find(site(), given.table), recipe, setup).record
    student_url = url_for("homework.joining.page", exercise_id=record.id, _external=True)
    teacher_url = url_for("homework.teaching.page", key=record.teacher_key, _external=True)
    return reply(ExerciseJson(id=record.id, student_url=student_url, teacher_url=teacher_url), 201)


@blueprint.post("/exercises/<exercise_id>/attempts")
@blueprint.input(NewAttempt, arg_name="given")
@blueprint.output(AttemptJson, 201)
@blueprint.doc(responses=REFUSALS)
def add_attempt(exercise_id: str, given: NewAttempt) -> Response:
    """Begin an attempt, and get the student's table."""
    return reply(_attempt(attempts.start(site(), exercises.find(site(), id=exercise_id), given.student)), 201)


@blueprint.get("/attempts/<attempt_id>")
@blueprint.output(AttemptJson)
@blueprint.doc(responses=REFUSALS)
def attempt(attempt_id: str) -> Response:
    """Get an attempt, with the marks that are due."""
    return reply(_attempt(attempts.find(site(), attempt_id)))


@blueprint.post("/attempts/<attempt_id>/answers")
@blueprint.input(NewAnswer, arg_name="given")
@blueprint.output(MarkJson)
@blueprint.doc(responses=REFUSALS)
def add_answer(attempt_id: str, given: NewAnswer) -> Response:
    """Hand in one node."""
    answer = StudentAnswer(**given.model_dump(exclude={"path"}))
    loaded = attempts.change(
        site(), attempt_id, lambda work: work.hand_in(work.by_path(given.path), answer, whole=False)
    )
    return reply(_mark(loaded, loaded.work.by_path(given.path)))
