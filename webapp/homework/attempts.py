"""A student's attempt. Its id is the key to it, and a name is not."""

import time
from collections.abc import Callable
from contextlib import suppress
from typing import Any, NamedTuple

from gaintree.engine.progress import DeadlineExceeded, Progress
from gaintree.errors import Forbidden, Refusal
from gaintree.i18n import _
from gaintree.tables.values.spelling import excerpt, tidy
from webapp.actions import tables
from webapp.actions.site import Site
from webapp.actions.tasks import Task, request_deadline, view_from_job
from webapp.homework import exercises, sheets
from webapp.homework.exercises import Exercise, Result
from webapp.homework.variants import name_key
from webapp.homework.work import NodeEntry, Work
from webapp.ids import random_id
from webapp.jobs.execution import JobOutput
from webapp.storage import exercises as stored
from webapp.storage.exercises import Attempt

LONGEST_NAME, MOST_ATTEMPTS = 80, 3000
MARKED_LIVE = 10  # attempts, at each look of the teacher's page


class LoadedAttempt(NamedTuple):
    exercise: Exercise
    attempt: Attempt
    work: Work


def student_name(typed: str) -> str:
    if not (name := tidy(typed)):
        raise Refusal(_("Type your name or student number."), "student")
    if len(name) > LONGEST_NAME:
        message = _("“{text}” is too long for a name. The limit is {limit} characters.")
        raise Refusal(message.format(text=excerpt(name, 20), limit=LONGEST_NAME), "student")
    return name


def check_open(exercise: Exercise) -> None:
    if not exercise.open:
        raise Forbidden(_("Your teacher has closed this exercise, so it takes no more work."))


def begun_in(site: Site, exercise: Exercise, browser: str | None) -> list[Attempt]:
    if browser is None:
        return []
    return stored.find_attempts(site.database, exercise_id=exercise.record.id, browser=browser)


def begun_elsewhere(site: Site, exercise: Exercise, typed: str, browser: str | None) -> bool:
    """Whether there is work under this name, and none of it in this browser."""
    key = name_key(student_name(typed))
    begun = stored.find_attempts(site.database, exercise_id=exercise.record.id, name_key=key)
    return bool(begun) and not any(browser and attempt.browser == browser for attempt in begun)


def start(site: Site, exercise: Exercise, typed: str, browser: str | None = None) -> LoadedAttempt:
    """A browser that has begun under this name goes on. Anyone else begins anew, with that name's table."""
    name, now = student_name(typed), time.time()
    for attempt in begun_in(site, exercise, browser):
        if attempt.name_key == name_key(name):
            return find(site, attempt.id)
    check_open(exercise)
    if stored.count_attempts(site.database, exercise.record.id) >= MOST_ATTEMPTS:
        raise Refusal(_("This exercise is full: it has {limit:,} attempts.").format(limit=MOST_ATTEMPTS))
    work = Work(exercises.table_for(site, exercise, name), exercise.setup, {})
    who = random_id(), exercise.record.id, name, name_key(name), browser
    attempt = Attempt(*who, now, now, 0, sheets.cells_of(work.dataset), {}, work.tally().model_dump())
    stored.add_attempt(site.database, attempt)
    return LoadedAttempt(exercise, attempt, work)


def find(site: Site, attempt_id: str) -> LoadedAttempt:
    if (found := stored.find_with_exercise(site.database, attempt_id)) is None:
        raise exercises.no_exercise()
    attempt, exercise = found[0], Exercise(found[1])
    entries = {key: NodeEntry(**entry) for key, entry in attempt.entries.items()}
    work = Work(sheets.dataset_from(exercise.model, attempt.cells), exercise.setup, entries)
    return LoadedAttempt(exercise, attempt, work)


def change(site: Site, attempt_id: str, act: Callable[[Work], object]) -> LoadedAttempt:
    """If another change came between reading and writing, this one is made again on top of it."""
    while True:
        loaded = find(site, attempt_id)
        check_open(loaded.exercise)
        act(loaded.work)
        if _store(site, loaded, loaded.work.tally().model_dump(), time.time()):
            return loaded


def save(site: Site, loaded: LoadedAttempt, revise: Callable[[Work], bool]) -> LoadedAttempt:
    """As `change`, for a draft, which is not marked. `revise` says whether it changed anything."""
    while revise(loaded.work):
        check_open(loaded.exercise)
        test = loaded.exercise.setup.mode == "test"
        if _store(site, loaded, loaded.attempt.tally | {"outdated": test}, time.time()):
            break
        loaded = find(site, loaded.attempt.id)
    return loaded


def live_results(site: Site, exercise: Exercise) -> list[Result]:
    """For the teacher's page, which asks again every two seconds. It marks only some drafts at each look."""
    with suppress(DeadlineExceeded):
        _mark_drafts(site, exercise.record.id, request_deadline(), MARKED_LIVE if exercise.open else None)
    return exercises.results(site, exercise)


def full_results(site: Site, exercise: Exercise) -> list[Result]:
    """With every draft marked. If that takes long, a job does it, and this raises `JobPending`."""
    try:
        _mark_drafts(site, exercise.record.id, request_deadline())
    except DeadlineExceeded:
        latest = max(result.updated for result in exercises.results(site, exercise))
        upload = tables.find(site, exercise.record.table_id).upload
        view_from_job(site, MarkDrafts(exercise=exercise.record.id, latest_change=latest), upload.id)
    return exercises.results(site, exercise)


class MarkDrafts(Task):
    name = "mark_drafts"

    exercise: str
    latest_change: float  # so that a job that is done does not stand for later drafts

    def run(self, site: Site, content: bytes, progress: Progress) -> JobOutput:
        _mark_drafts(site, self.exercise, progress)
        return JobOutput({}, b"")


def _mark_drafts(site: Site, exercise_id: str, progress: Progress, most: int | None = None) -> None:
    outdated = stored.outdated(site.database, exercise_id, most)
    for number, attempt_id in enumerate(outdated):
        progress.report(number / len(outdated))
        while True:
            loaded = find(site, attempt_id)
            if _store(site, loaded, loaded.work.tally().model_dump(), loaded.attempt.updated):
                break


def _store(site: Site, loaded: LoadedAttempt, tally: dict[str, Any], updated: float) -> bool:
    entries = {key: entry.model_dump(exclude_defaults=True) for key, entry in loaded.work.entries.items()}
    return stored.change_attempt(site.database, loaded.attempt, entries=entries, tally=tally, updated=updated)
