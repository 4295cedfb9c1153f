"""Long work: a row in SQL, and a pool of processes that runs it.

A job's result follows from its arguments, so one that was cut off is simply started again.
"""

import logging
import multiprocessing
import os
import threading
import time
from collections.abc import Callable
from concurrent.futures import Future
from dataclasses import dataclass
from functools import partial
from typing import Any

from pebble import ProcessExpired, ProcessPool

from webapp.errors import Refusal, out_of_memory
from webapp.i18n import _
from webapp.settings import Settings
from webapp.storage import jobs as rows
from webapp.storage.database import Database
from webapp.storage.jobs import Job

MOST_ATTEMPTS = 3
PROGRESS_SECONDS = 0.25
log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Outcome:
    result: dict[str, Any]
    content: bytes | None = None


class Jobs:
    def __init__(
        self, settings: Settings, database: Database, worker: Callable[[Settings, str], None]
    ) -> None:
        """`worker` is called in another process, with the id of a job to `carry_out`."""
        self._settings, self._database, self._worker = settings, database, worker
        context: Any = multiprocessing.get_context("spawn")
        self._pool = ProcessPool(settings.workers, initializer=_end_with_parent, context=context)
        self._futures: dict[str, Future[None]] = {}

    def submit(self, job: Job, content: bytes | None = None) -> None:
        """Start a job, unless the same one is under way or done."""
        if rows.add_job(self._database, job, content):
            self._start(job.id)

    def resume(self) -> None:
        for job in rows.running_jobs(self._database):
            self._start(job.id)

    def cancel(self, job_id: str) -> None:
        _refuse(self._database, job_id, Refusal(_("The work was cancelled.")))
        if future := self._futures.get(job_id):
            future.cancel()  # Pebble ends the process

    def call(self, function: Callable[[], None]) -> Future[None]:
        """Run a function in the pool, with no row in SQL."""
        future: Future[None] = self._pool.schedule(function)
        return future

    def close(self) -> None:
        self._pool.stop()  # type: ignore[no-untyped-call]
        self._pool.join()

    def _start(self, job_id: str) -> None:
        if rows.count_attempt(self._database, job_id) > MOST_ATTEMPTS:
            message = _("The work was cut off again and again, perhaps for lack of memory.")
            _refuse(self._database, job_id, Refusal(message))
            return
        seconds = 60 * self._settings.job_minutes
        future = self._pool.schedule(self._worker, [self._settings, job_id], timeout=seconds)
        self._futures[job_id] = future
        future.add_done_callback(partial(self._ended, job_id))

    def _ended(self, job_id: str, future: Future[None]) -> None:
        self._futures.pop(job_id, None)
        error = None if future.cancelled() else future.exception()
        if isinstance(error, ProcessExpired):
            self._start(job_id)
        elif isinstance(error, TimeoutError):
            message = _(
                "The work was stopped after {minutes:g} minutes. Try fewer rows or columns, or a depth limit."
            )
            _refuse(self._database, job_id, Refusal(message.format(minutes=self._settings.job_minutes)))
        elif error:
            log.error("A job failed", exc_info=error)
            _refuse(self._database, job_id, Refusal(_("The work failed. The server's log says why.")))


def carry_out(
    database: Database, job_id: str, work: Callable[[Job, bytes, Callable[[float], None]], Outcome]
) -> None:
    """Do a job in this process, and record how it ended."""
    job = rows.find_job(database, job_id)
    if job is None or job.state != "running":
        return
    reported = time.monotonic()

    def progress(share: float) -> None:
        nonlocal reported
        if time.monotonic() - reported >= PROGRESS_SECONDS:
            reported = time.monotonic()
            if not rows.advance(database, job_id, progress=share):
                raise Refusal(_("The work was cancelled."))

    try:
        outcome = work(job, rows.load_content(database, job_id), progress)
    except Refusal as refusal:
        _refuse(database, job_id, refusal)
    except MemoryError:
        _refuse(database, job_id, out_of_memory())
    else:
        rows.advance(database, job_id, state="done", progress=1.0, **vars(outcome))


def _refuse(database: Database, job_id: str, refusal: Refusal) -> None:
    rows.advance(database, job_id, state="refused", result=vars(refusal), content=None)


def _end_with_parent() -> None:
    """A server that is killed leaves no worker behind."""

    def watch() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    threading.Thread(target=watch, daemon=True).start()
