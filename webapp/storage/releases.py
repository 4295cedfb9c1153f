"""Undo the release of an exercise's answers."""

from sqlalchemy import update

from webapp.storage.database import Database
from webapp.storage.schema import exercises


def take_back(database: Database, exercise_id: str) -> None:
    """The exercise stays closed. Only this ends a release, so a stale page's Close or Open button cannot."""
    database.change(update(exercises).filter_by(id=exercise_id, state="released").values(state="closed"))
