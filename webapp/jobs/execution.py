"""Run a job in a worker: report its progress, notice a cancellation, and record how it ended."""

import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from gaintree.errors import Refusal, out_of_memory
from gaintree.i18n import _, language
from webapp.storage import jobs as rows
from webapp.storage.database import Database
from webapp.storage.jobs import Job

MOST_ATTEMPTS = 3
PROGRESS_SECONDS = 0.25
Listener = Callable[[float], None]


@dataclass(frozen=True)
class JobOutput:
    result: dict[str, Any]
    content: bytes | None = None


def cancelled() -> Refusal:
    return Refusal(_("The work was cancelled."))


def execute(database: Database, job_id: str, work: Callable[[Job, bytes, Listener], JobOutput]) -> None:
    """Do a job in this process, and record how it ended."""
    job = rows.begin_attempt(database, job_id)
    if job is None:
        return
    language.set(job.context.language)
    try:
        if job.attempts > MOST_ATTEMPTS:
            raise Refusal(_("The work was cut off again and again, perhaps for lack of memory."))
        progress = cancellable(lambda share: rows.advance(database, job_id, progress=share))
        rows.finish(database, job_id, **vars(work(job, rows.load_content(database, job_id), progress)))
    except Refusal as refusal:
        rows.refuse(database, job_id, refusal)
    except MemoryError:
        rows.refuse(database, job_id, out_of_memory())


def cancellable(wanted: Callable[[float], bool]) -> Listener:
    """A listener that now and then passes the progress on, and stops the work if it is no longer wanted."""
    asked = time.monotonic()

    def listen(share: float) -> None:
        nonlocal asked
        if time.monotonic() - asked >= PROGRESS_SECONDS:
            asked = time.monotonic()
            if not wanted(share):
                raise cancelled()

    return listen
