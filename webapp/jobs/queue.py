"""The job queue of one server: it leases as many jobs as it has workers, and supervises them.

The lease of a server that dies runs out, and another takes the job.
"""

import logging
import os
import threading
import time
from collections.abc import Callable
from concurrent.futures import Future
from typing import NamedTuple

import psutil

from gaintree.errors import Refusal, out_of_memory, queue_full
from gaintree.i18n import _, language
from webapp.ids import random_id
from webapp.jobs.cluster import Cluster
from webapp.jobs.execution import cancelled
from webapp.jobs.pool import Pool
from webapp.settings import Settings
from webapp.storage import jobs as rows
from webapp.storage.database import Database
from webapp.storage.jobs import Job

ROUND_SECONDS = 0.5
log = logging.getLogger(__name__)


class LeasedJob(NamedTuple):
    job: Job
    future: Future[None]
    since: float


def _is_alive(owner: str) -> bool:
    """A server's name starts with the id of its process, which a restart in a container gives again."""
    process, dash, _rest = owner.partition("-")
    return bool(dash) and int(process) != os.getpid() and psutil.pid_exists(int(process))


class JobQueue:
    def __init__(
        self, settings: Settings, database: Database, worker: Callable[[Settings, str], None]
    ) -> None:
        """`worker` is called in another process, with the id of a job to `execute`."""
        self._settings, self._database, self._worker = settings, database, worker
        self.workers = Cluster(settings.scheduler) if settings.scheduler else Pool(settings)
        self._name, self._renewed = f"{os.getpid()}-{random_id()[:16]}", 0.0
        self._leased: dict[str, LeasedJob] = {}
        self._wake, self._closing = threading.Event(), False
        self._admitting = threading.Lock()
        self._thread = threading.Thread(target=self._supervise, daemon=True)
        self._thread.start()

    def take_over(self) -> None:
        """SQLite's servers are all on this machine, so the lease of one that is gone need not run out."""
        if not self._database.shared:
            for owner in rows.owners(self._database) - {self._name}:
                if not _is_alive(owner):
                    rows.release(self._database, owner=owner)
            self._wake.set()

    def submit(self, job: Job, content: bytes | None = None) -> None:
        """Queue a job, unless the same one is under way or done."""
        with self._admitting:
            earlier = rows.find_job(self._database, job.id)
            if earlier and earlier.state != "refused":
                return
            if rows.count_running(self._database) >= self._settings.max_jobs:
                raise queue_full()
            rows.add_job(self._database, job, content)
        self._wake.set()

    def cancel(self, job_id: str) -> None:
        """Whichever server has the job ends it in its next round."""
        rows.refuse(self._database, job_id, cancelled())
        self._wake.set()

    def close(self) -> None:
        self._closing = True
        self._wake.set()
        self._thread.join()
        self.workers.close()
        if self._leased:
            rows.release(self._database, owner=self._name)

    def _supervise(self) -> None:
        while not self._closing:
            self._wake.clear()
            try:
                self._watch()
                self._take_more()
            except Exception:  # the database or the scheduler may be back by the next round
                log.exception("The queue of jobs could not be served")
                time.sleep(4 * ROUND_SECONDS)
            self._wake.wait(ROUND_SECONDS)

    def _watch(self) -> None:
        if not self._leased:
            return
        settings, now = self._settings, time.monotonic()
        if now - self._renewed > settings.lease_seconds / 4:
            rows.renew(self._database, self._name, list(self._leased), settings.lease_seconds)
            self._renewed = now
        wanted = rows.leased_by(self._database, self._name)
        for job, future, since in list(self._leased.values()):
            language.set(job.context.language)
            if job.id not in wanted:
                future.cancel()
            elif future.done():
                self._ended(job, self.workers.failure(future))
            elif now - since > 60 * settings.job_minutes:
                self._ended(job, TimeoutError())
                future.cancel()
            else:
                continue
            del self._leased[job.id]

    def _ended(self, job: Job, error: BaseException | None) -> None:
        if error is None:
            rows.release(self._database, id=job.id, owner=self._name)
        elif isinstance(error, MemoryError):
            rows.refuse(self._database, job.id, out_of_memory())
        elif isinstance(error, TimeoutError):
            message = _(
                "The work was stopped after {minutes:g} minutes. Try fewer rows or columns, or a depth limit."
            )
            rows.refuse(self._database, job.id, Refusal(message.format(minutes=self._settings.job_minutes)))
        else:
            log.error("A job failed", exc_info=error)
            rows.refuse(self._database, job.id, Refusal(_("The work failed. The server's log says why.")))

    def _take_more(self) -> None:
        settings = self._settings
        while len(self._leased) < settings.workers and not self._closing:
            job = rows.lease_next(self._database, self._name, settings.lease_seconds, list(self._leased))
            if job is None:
                return
            future = self.workers.start(self._worker, settings, job.id)
            self._leased[job.id] = LeasedJob(job, future, time.monotonic())
            future.add_done_callback(self._on_end)

    def _on_end(self, _future: object) -> None:
        self._wake.set()
