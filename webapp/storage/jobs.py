"""Background jobs, as rows."""

import time
from dataclasses import dataclass, field, fields
from typing import Any, Literal

from pydantic import BaseModel
from sqlalchemy import bindparam, delete, func, select, update

from gaintree.errors import Full, Refusal
from gaintree.formatting import Style
from webapp.storage.database import Database
from webapp.storage.schema import jobs

State = Literal["running", "done", "refused"]


class JobContext(BaseModel):
    """What any job may record of the request that started it. It is stored among the task's arguments."""

    language: str
    local_encoding: str | None = None
    style: Style = Style()
    on_page: bool = False  # messages then use the words of the forms
    started_by: str | None = None  # the browser, which alone may cancel it
    view: bool = False  # its result is served only at the view's own URL
    tree: str = ""  # with `table`, what it works on, so that its page can lead back there
    table: str = ""


@dataclass(frozen=True)
class Job:
    id: str
    task: str
    args: dict[str, Any]  # the fields of its task, and of its context
    upload_id: str | None = None  # the job is deleted with this upload
    state: State = "running"
    progress: float = 0.0
    attempts: int = 0
    result: dict[str, Any] = field(default_factory=dict)  # for a refusal, its message, field and status

    @property
    def context(self) -> JobContext:
        return JobContext.model_validate(self.args)

    @property
    def refusal(self) -> Refusal:
        kind = Full if self.result.get("status") == Full.status else Refusal
        return kind(self.result["message"], self.result["field"])


_JOBS = select(*(jobs.c[column.name] for column in fields(Job)))
_FIND = _JOBS.filter_by(id=bindparam("id"))


def add_job(database: Database, job: Job, content: bytes | None) -> bool:
    """Say whether the job is new. One that was refused or cancelled starts afresh."""
    database.change(delete(jobs).filter_by(id=job.id, state="refused"))
    return database.add(jobs, **vars(job), created=time.time(), lease=0, content=content or b"")


def find_job(database: Database, job_id: str) -> Job | None:
    row = database.row(_FIND, id=job_id)
    return Job(*row) if row else None


def count_running(database: Database) -> int:
    """With those that wait."""
    return int(database.rows(select(func.count()).where(jobs.c.state == "running"))[0][0])


def load_content(database: Database, job_id: str) -> bytes:
    row = database.row(select(jobs.c.content).filter_by(id=job_id))
    return (row and row.content) or b""


def advance(database: Database, job_id: str, **values: Any) -> bool:
    """Change a job that is still running, and say whether it was."""
    return bool(database.change(update(jobs).filter_by(id=job_id, state="running").values(values)))


def begin_attempt(database: Database, job_id: str) -> Job | None:
    """None for a job that has ended."""
    begun = advance(database, job_id, attempts=jobs.c.attempts + 1, result={})
    return find_job(database, job_id) if begun else None


def finish(database: Database, job_id: str, result: dict[str, Any], content: bytes | None) -> None:
    if content:
        with database.engine.connect() as connection:
            database.space.claim(connection, len(content))
    advance(database, job_id, state="done", progress=1.0, result=result, content=content)


def refuse(database: Database, job_id: str, refusal: Refusal) -> None:
    if find_job(database, job_id):
        result = vars(refusal) | {"status": refusal.status}
        advance(database, job_id, state="refused", result=result, content=None, lease=time.time())


def refused_since(database: Database, job_id: str, moment: float) -> bool:
    query = select(jobs.c.id).filter_by(id=job_id, state="refused").where(jobs.c.lease > moment)
    return database.row(query) is not None


def lease_next(database: Database, owner: str, seconds: float, besides: list[str]) -> Job | None:
    """The oldest job that no living server has. Of servers that reach for the same one, only one gets it."""
    free = (jobs.c.state == "running") & (jobs.c.lease < time.time()) & jobs.c.id.not_in(besides)
    while row := database.row(_JOBS.where(free).order_by(jobs.c.created).limit(1)):
        claim = update(jobs).where(free, jobs.c.id == row.id)
        if database.change(claim.values(owner=owner, lease=time.time() + seconds)):
            return Job(*row)
    return None


def leased_by(database: Database, owner: str) -> set[str]:
    """With those that are done, whose worker must be left to return."""
    query = select(jobs.c.id).filter_by(owner=owner).where(jobs.c.state != "refused")
    return {row.id for row in database.rows(query)}


def renew(database: Database, owner: str, job_ids: list[str], seconds: float) -> None:
    held = update(jobs).filter_by(owner=owner, state="running").where(jobs.c.id.in_(job_ids))
    database.change(held.values(lease=time.time() + seconds))


def owners(database: Database) -> set[str]:
    """The servers that have leased a job that is not over."""
    return {row.owner for row in database.rows(select(jobs.c.owner).filter_by(state="running")) if row.owner}


def release(database: Database, **which: str) -> None:
    """Put jobs back in the queue."""
    database.change(update(jobs).filter_by(state="running", **which).values(owner=None, lease=0))


def delete_ended(database: Database, before: float) -> None:
    database.change(delete(jobs).where(jobs.c.state != "running", jobs.c.created < before))
