"""The rows that stand for long work."""

import time
from dataclasses import dataclass, field
from typing import Any, Literal

from sqlalchemy import delete, select, update

from webapp.storage.database import Database
from webapp.storage.schema import jobs

State = Literal["running", "done", "refused"]


@dataclass(frozen=True)
class Job:
    id: str
    task: str
    args: dict[str, Any]
    upload_id: str | None = None  # the job is deleted with this upload
    state: State = "running"
    progress: float = 0.0
    attempts: int = 0
    result: dict[str, Any] = field(default_factory=dict)  # for a refusal, its message and field


_JOBS = select(*(jobs.c[name] for name in Job.__dataclass_fields__))


def add_job(database: Database, job: Job, content: bytes | None) -> bool:
    """Say whether the job is new. One that was refused or cancelled starts afresh."""
    database.change(delete(jobs).filter_by(id=job.id, state="refused"))
    return database.add(jobs, **vars(job), created=time.time(), content=content)


def find_job(database: Database, job_id: str) -> Job | None:
    row = database.row(_JOBS.filter_by(id=job_id))
    return Job(*row) if row else None


def running_jobs(database: Database) -> list[Job]:
    return [Job(*row) for row in database.rows(_JOBS.filter_by(state="running").order_by(jobs.c.created))]


def load_content(database: Database, job_id: str) -> bytes:
    row = database.row(select(jobs.c.content).filter_by(id=job_id))
    return (row and row.content) or b""


def advance(database: Database, job_id: str, **values: Any) -> bool:
    """Change a job that is still running, and say whether it was."""
    return bool(database.change(update(jobs).filter_by(id=job_id, state="running").values(values)))


def count_attempt(database: Database, job_id: str) -> int:
    """Say how many there have been, with this one; 0 for a job that has ended."""
    job = find_job(database, job_id) if advance(database, job_id, attempts=jobs.c.attempts + 1) else None
    return job.attempts if job else 0


def delete_ended(database: Database, before: float) -> None:
    database.change(delete(jobs).where(jobs.c.state != "running", jobs.c.created < before))
