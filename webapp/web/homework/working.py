"""A student's page: one node at a time."""

from flask import Blueprint, Response, jsonify, render_template, request
from flask.typing import ResponseReturnValue

from gaintree.errors import Forbidden, NoRoom, NotFound, Refusal
from gaintree.i18n import _
from webapp.homework import attempts, sheets
from webapp.homework.attempts import LoadedAttempt
from webapp.homework.marking.answers import check_legible, needs_subset
from webapp.homework.marking.marker import BLANK, first_wrong
from webapp.homework.marking.nodes import Node
from webapp.homework.work import Work
from webapp.ids import derived_id
from webapp.storage.exercises import forget_browser
from webapp.web.context import site
from webapp.web.forms import see_other
from webapp.web.homework import drafts
from webapp.web.homework.drafts import Conflict, Draft

blueprint = Blueprint("working", __name__, url_prefix="/a/<attempt_id>")


@blueprint.after_request
def never_stored(response: Response) -> Response:
    """Back, or a tab that the browser restores, would show the form as it was before anything was typed."""
    response.cache_control.no_store = True
    return response


def show(
    loaded: LoadedAttempt,
    key: str | None,
    teacher: bool = False,
    unsaved: Draft | None = None,
    refusal: Refusal | None = None,
) -> str:
    """What is due is decided here, and the template is given nothing else."""
    exercise, work = loaded.exercise, loaded.work
    nodes = list(work.nodes())
    waiting = _waiting(work)
    usual = waiting[0] if waiting and exercise.open and not teacher else nodes[0]
    node = next((node for node in nodes if node.key == key), usual)
    entry, feedback = work.entry(node), teacher or exercise.gives_feedback
    solved = exercise.setup.mode == "practice" and entry.kept is not None
    fixed, marks = teacher or solved or not exercise.open, work.marked(node).marks if feedback else []
    due = teacher or solved or entry.shown or exercise.released
    unsaved = unsaved if unsaved and unsaved.key == node.key and not solved else None
    saved = drafts.fields_of(node.model, entry.counted if fixed else entry.typed, entry.spare)
    return render_template(
        "homework/work.html",
        exercise=exercise,
        attempt=loaded.attempt,
        teacher=teacher,
        outline=[(each, work.followed(each), feedback and _faulty(work, each)) for each in nodes],
        node=node,
        waiting=waiting,
        rows=sheets.text_rows(work.dataset),
        subsets={at: node.values(at) for at in node.unused if needs_subset(node, at)},
        fields=unsaved.fields if unsaved else saved,
        seen=[drafts.as_text(fields) for fields in (unsaved.seen if unsaved else [saved])],
        trouble=refusal.message if refusal and unsaved else None,
        uncounted=_uncounted(work, node),
        conflict=isinstance(refusal, Conflict),
        owner=derived_id("drafts", loaded.attempt.id),
        progress=_progress(loaded),
        handed=entry.kept is not None,
        unsent=not fixed and not entry.draft and entry.kept not in (None, entry.typed),
        fixed=fixed,
        wrong=None if solved else first_wrong(marks),
        marks={step.name: step.right for step in marks} if fixed and not solved else {},
        right=solved or (marks and not first_wrong(marks)),
        worked=sheets.worked(node, exercise.setup.decimals) if due else None,
        tally=work.tally() if teacher or (feedback and (not waiting or exercise.released)) else None,
        refusal=refusal,
    )


def _waiting(work: Work) -> list[Node]:
    return [node for node in work.nodes() if work.entry(node).kept is None]


def _faulty(work: Work, node: Node) -> bool:
    return any(not step.right and step.mistake != BLANK for step in work.marked(node).marks)


def _uncounted(work: Work, node: Node) -> str:
    """A draft in a test counts, so the student must hear of whatever in it cannot."""
    try:
        if (entry := work.entry(node)).draft:
            check_legible(node, entry.typed)
    except Refusal as refusal:
        return _("Saved, but this scores nothing yet: {cause}").format(cause=refusal.message)
    return ""


def _progress(loaded: LoadedAttempt) -> str:
    """It changes when the page around the form does, so that the script knows to fetch that again."""
    handed = {
        key: (entry.draft, entry.counted.model_dump(exclude={"entropy", "gains"}))
        for key, entry in loaded.work.entries.items()
        if entry.kept
    }
    return derived_id(loaded.attempt.id, loaded.exercise.record.state, handed)


@blueprint.get("")
def page(attempt_id: str) -> str:
    return show(attempts.find(site(), attempt_id), request.args.get("node"))


def _left_behind() -> Refusal:
    message = _(
        "That node is no longer in your tree, since a split above it was changed. "
        "What you typed there is kept, and counts again if you go back to that split."
    )
    return Refusal(message)


@blueprint.post("")
def send(attempt_id: str) -> ResponseReturnValue:
    """Whichever button sends it, what was typed is saved first."""
    act = request.form.get("act")
    if act == "autosave":
        return _autosave(attempt_id)
    loaded = attempts.find(site(), attempt_id)
    draft, practice = Draft.read(loaded.exercise.model, request.form), loaded.exercise.setup.mode != "test"
    try:
        loaded = attempts.save(site(), loaded, draft.save)
    except Refusal as refusal:
        loaded = attempts.find(site(), attempt_id)
        return show(loaded, draft.key, unsaved=draft, refusal=refusal), refusal.form_status
    try:
        node = _reached(loaded.work, draft.key)
        if act == "hand-in":
            loaded = attempts.change(site(), attempt_id, lambda work: _check(work, draft.key))
        elif act == "show" and practice:
            attempts.change(site(), attempt_id, lambda work: work.give_up(node))
    except Refusal as refusal:
        return show(loaded, draft.key, refusal=refusal), refusal.form_status
    if act == "hand-in" and not practice:
        node = next(iter(_waiting(loaded.work)), node)
    anchor = "worked" if act == "show" else "node"
    return see_other(".page", attempt_id=attempt_id, node=node.key, _anchor=anchor)


def _reached(work: Work, key: str) -> Node:
    if (node := work.by_key(key)) is None:
        raise _left_behind()
    return node


def _check(work: Work, key: str) -> None:
    node = _reached(work, key)
    work.check(node, work.entry(node).typed)


def _autosave(attempt_id: str) -> ResponseReturnValue:
    """A form in which nothing was typed changes nothing, and so learns what was saved from elsewhere."""
    try:
        loaded = attempts.find(site(), attempt_id)
    except NotFound:
        return jsonify(
            outcome="deleted", message=_("This exercise was deleted, with all the work in it.")
        ), 400
    draft = Draft.read(loaded.exercise.model, request.form)
    try:
        loaded = attempts.save(site(), loaded, draft.save)
    except Refusal as refusal:
        passing = isinstance(refusal, Forbidden | NoRoom)  # an exercise may be opened again
        outcome = "conflict" if isinstance(refusal, Conflict) else "later" if passing else "refused"
        return jsonify(outcome=outcome, message=refusal.message), refusal.form_status
    node = loaded.work.by_key(draft.key)
    return jsonify(
        outcome="saved",
        message=_uncounted(loaded.work, node) if node else _left_behind().message,
        fields=drafts.as_text(draft.saved_in(loaded.work)),
        progress=_progress(loaded),
    )


@blueprint.post("/leave")
def leave(attempt_id: str) -> ResponseReturnValue:
    """On a shared computer. From then on only the attempt's own link leads to it."""
    attempt = attempts.find(site(), attempt_id).attempt
    forget_browser(site().database, attempt.id)
    return see_other("homework.joining.page", exercise_id=attempt.exercise_id)
