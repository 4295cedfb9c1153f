"""A student's page: one node at a time."""

from collections.abc import Callable

from flask import Blueprint, Response, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from webapp.actions import exercises_attempts as attempts
from webapp.actions.exercises_attempts import Sitting
from webapp.errors import Refusal
from webapp.lab.homework import sheets
from webapp.lab.homework.answers import LONGEST, Answer, needs_subset
from webapp.lab.homework.marking import first_wrong
from webapp.lab.homework.nodes import Node
from webapp.lab.homework.work import Work
from webapp.storage.exercises import forget_browser
from webapp.web.context import site

blueprint = Blueprint("working", __name__, url_prefix="/a/<attempt_id>")


def show(
    sitting: Sitting,
    key: str | None,
    teacher: bool = False,
    typed: Answer | None = None,
    refusal: Refusal | None = None,
) -> str:
    """What is due is decided here, and the template is given nothing else."""
    exercise, work = sitting.exercise, sitting.work
    nodes = list(work.nodes())
    waiting = [node for node in nodes if work.entry(node).kept is None]
    usual = waiting[0] if waiting and exercise.open and not teacher else nodes[0]
    node = next((node for node in nodes if node.key == key), usual)
    entry, feedback = work.entry(node), teacher or exercise.gives_feedback
    solved = exercise.setup.mode == "practice" and entry.kept is not None
    fixed, marks = teacher or solved or not exercise.open, entry.marks if feedback else []
    released = exercise.record.state == "released"
    due = teacher or solved or entry.shown or released
    return render_template(
        "homework/work.html",
        exercise=exercise,
        attempt=sitting.attempt,
        teacher=teacher,
        outline=[(each, work.entry(each).kept, feedback and _faulty(work, each)) for each in nodes],
        node=node,
        waiting=waiting,
        rows=sheets.text_rows(work.dataset),
        subsets={at: node.values(at) for at in node.unused if needs_subset(node, at)},
        answer=typed or (fixed and entry.kept) or entry.typed,
        handed=entry.kept is not None,
        unsent=not fixed and entry.kept not in (None, entry.typed),
        fixed=fixed,
        wrong=None if solved else first_wrong(marks),
        marks={step.name: step.right for step in marks} if fixed and not solved else {},
        right=solved or (marks and not first_wrong(marks)),
        worked=sheets.worked(node, exercise.setup.decimals) if due else None,
        tally=work.tally() if teacher or (feedback and (not waiting or released)) else None,
        refusal=refusal,
    )


def _faulty(work: Work, node: Node) -> bool:
    return first_wrong(work.entry(node).marks) is not None


@blueprint.get("")
def page(attempt_id: str) -> str:
    return show(attempts.find(site(), attempt_id), request.args.get("node"))


def _typed(node: Node) -> Answer:
    """The choice is `feature.N` or `leaf.N`."""
    model, form = node.model, {name: text[:LONGEST] for name, text in request.form.items()}
    features = {f"feature.{at}": feature for at, feature in enumerate(model.features)}
    chosen = features.get(choice := form.get("choice", ""))
    ticked = request.form.getlist(f"values.{choice}")
    return Answer(
        entropy=form.get("entropy", ""),
        gains={f.name: text for name, f in features.items() if (text := form.get(f"gain.{name}"))},
        feature=chosen.name if chosen else None,
        threshold=form.get(f"cut.{choice}", ""),
        values=[value for code, value in enumerate((chosen and chosen.values) or ()) if str(code) in ticked],
        leaf={f"leaf.{at}": name for at, name in enumerate(model.classes)}.get(choice),
    )


@blueprint.post("")
def send(attempt_id: str) -> ResponseReturnValue:
    """Whichever button sends it, what was typed is saved first."""
    sitting, act = attempts.find(site(), attempt_id), request.form.get("act")
    node, practice = sitting.work.by_key(request.form.get("node", "")), sitting.exercise.setup.mode != "test"
    typed = _typed(node)
    steps: list[Callable[[Work], object]] = [lambda work: work.save(node, typed)]
    if act == "hand-in":
        steps.append(lambda work: work.hand_in(work.by_key(node.key), typed, whole=True))
    elif act == "show" and practice:
        steps.append(lambda work: work.give_up(node))
    try:
        for step in steps:
            sitting = attempts.change(site(), attempt_id, step)
    except Refusal as refusal:
        if act == "autosave":
            return Response(refusal.message, refusal.form_status, mimetype="text/plain")
        return show(sitting, node.key, typed=typed, refusal=refusal), refusal.form_status
    if act == "autosave":
        return "", 204
    stays, anchor = practice or act != "hand-in", "worked" if act == "show" else "node"
    return redirect(
        url_for(".page", attempt_id=attempt_id, node=node.key if stays else None, _anchor=anchor), 303
    )


@blueprint.post("/leave")
def leave(attempt_id: str) -> ResponseReturnValue:
    """On a shared computer. From then on only the attempt's own link leads to it."""
    attempt = attempts.find(site(), attempt_id).attempt
    forget_browser(site().database, attempt.id)
    return redirect(url_for("homework.joining.page", exercise_id=attempt.exercise_id), 303)
