"""Exercises, and students' attempts at them. Both go with the table that they were set from."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from sqlalchemy import bindparam, delete, func, insert, select, update

from webapp.storage.database import Database
from webapp.storage.schema import attempts, exercises, jobs

# Every autosave runs these two, and to build a statement takes longer than to run it.
_WITH_EXERCISE = select(attempts, exercises).join(exercises).where(attempts.c.id == bindparam("attempt"))
_CHANGE = update(attempts).where(
    attempts.c.id == bindparam("attempt"), attempts.c.version == bindparam("read")
)


@dataclass(frozen=True)
class ExerciseRecord:
    id: str
    table_id: str
    teacher_key: str
    seed: str
    browser: str | None
    state: str
    created: float
    setup: dict[str, Any]
    model: dict[str, Any]
    cells: list[list[Any]]


@dataclass(frozen=True)
class Attempt:
    id: str
    exercise_id: str
    student: str
    name_key: str
    browser: str | None
    created: float
    updated: float
    version: int
    cells: list[list[Any]]
    entries: dict[str, Any]
    tally: dict[str, Any]


def add_exercise(database: Database, record: ExerciseRecord) -> None:
    database.change(insert(exercises).values(vars(record)))


def find_exercises(database: Database, **columns: str) -> list[ExerciseRecord]:
    """The newest first."""
    query = select(exercises).filter_by(**columns).order_by(exercises.c.created.desc())
    return [ExerciseRecord(*row) for row in database.rows(query)]


def set_state(database: Database, exercise_id: str, state: str) -> None:
    """Answers that were released stay so."""
    unreleased = update(exercises).where(exercises.c.id == exercise_id, exercises.c.state != "released")
    database.change(unreleased.values(state=state))


def take_back(database: Database, exercise_id: str) -> None:
    """The exercise stays closed. Only this ends a release, so a stale page's Close or Open button cannot."""
    database.change(update(exercises).filter_by(id=exercise_id, state="released").values(state="closed"))


def delete_exercise(database: Database, exercise_id: str) -> None:
    """The jobs that printed its sheets hold students' names, so they go too."""
    database.change(delete(jobs).where(jobs.c.args["exercise"].as_string() == exercise_id))
    database.change(delete(exercises).filter_by(id=exercise_id))
    database.truncate_log()


def add_attempt(database: Database, attempt: Attempt) -> None:
    database.change(insert(attempts).values(vars(attempt)))


def find_attempts(database: Database, **columns: str) -> list[Attempt]:
    """The oldest first."""
    query = select(attempts).filter_by(**columns).order_by(attempts.c.created)
    return [Attempt(*row) for row in database.rows(query)]


def find_with_exercise(database: Database, attempt_id: str) -> tuple[Attempt, ExerciseRecord] | None:
    row, width = database.row(_WITH_EXERCISE, attempt=attempt_id), len(attempts.columns)
    return (Attempt(*row[:width]), ExerciseRecord(*row[width:])) if row else None


def outdated(database: Database, exercise_id: str, most: int | None) -> list[str]:
    """The ids of attempts whose tally lacks a draft. Those that have waited longest are first."""
    query = select(attempts.c.id).filter_by(exercise_id=exercise_id)
    query = query.where(attempts.c.tally["outdated"].as_boolean()).order_by(attempts.c.updated).limit(most)
    return [row.id for row in database.rows(query)]


def count_attempts(database: Database, exercise_id: str) -> int:
    return int(database.rows(select(func.count()).where(attempts.c.exercise_id == exercise_id))[0][0])


def tallies(database: Database, exercise_id: str) -> Sequence[Sequence[Any]]:
    """The id, student, name's key, last change and tally of each attempt, the oldest first."""
    query = select(*attempts.c["id", "student", "name_key", "updated", "tally"])
    return database.rows(query.filter_by(exercise_id=exercise_id).order_by(attempts.c.created))


def change_attempt(database: Database, attempt: Attempt, **values: Any) -> bool:
    """False if it was changed or deleted since it was read."""
    values |= {"attempt": attempt.id, "read": attempt.version, "version": attempt.version + 1}
    with database.engine.begin() as connection:
        return bool(connection.execute(_CHANGE, values).rowcount)


def forget_browser(database: Database, attempt_id: str) -> None:
    database.change(update(attempts).filter_by(id=attempt_id).values(browser=None))
