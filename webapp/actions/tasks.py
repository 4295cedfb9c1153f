"""Tasks: work that is done in the request if it is small, and as a background job if it is not."""

import time
from abc import abstractmethod
from contextvars import ContextVar
from dataclasses import replace
from typing import Any, ClassVar, Self

from pydantic import BaseModel

from gaintree.engine.progress import DeadlineExceeded, Progress
from gaintree.engine.warmup import is_cold
from gaintree.errors import Forbidden, NoRoom, NotFound
from gaintree.formatting import style
from gaintree.i18n import _, language
from gaintree.tables.readers.detection import is_code
from gaintree.tables.readers.encoding import local_encoding
from gaintree.terms import on_page
from webapp.actions.site import Site
from webapp.ids import derived_id, random_id
from webapp.jobs.execution import JobOutput
from webapp.storage import jobs, tables
from webapp.storage.jobs import Job

REQUEST_SECONDS = 1.0  # for all the tasks of one request
MIN_TASK_SECONDS = 0.2  # for each, so that a textbook's tree needs no job after a slow start
QUICK_TEXT_BYTES, QUICK_BINARY_BYTES = 16_000_000, 300_000
REFUSED_SECONDS = 20  # for how long a view that was cancelled or refused is not tried again
# When the present request left its queue.
request_start: ContextVar[float | None] = ContextVar("request_start", default=None)


class Task(BaseModel):
    """Its fields are its arguments. Jobs store them and `name`, and outlive an upgrade: rename neither."""

    name: ClassVar[str]
    uses_style: ClassVar[bool] = False  # its output has figures in the request's unit and decimals

    @abstractmethod
    def run(self, site: Site, content: bytes, progress: Progress) -> JobOutput:
        """In a request `progress` has a deadline, and this raises DeadlineExceeded to become a job."""

    @classmethod
    def of(cls, job: Job) -> Self:
        return cls.model_validate(job.args)

    def job_args(self) -> dict[str, Any]:
        args = self.model_dump(exclude_defaults=True) | {"language": language.get()}
        return args | {"style": style.get()} if self.uses_style else args


class JobPending(Exception):
    """What was asked for is being made. The same request will get it once this job is done."""

    def __init__(self, job: Job) -> None:
        self.job = job


def no_job() -> NotFound:
    return NotFound(_("There is no such job. Its result is kept for a day, unless its table is deleted."))


def is_quick(content: bytes) -> bool:
    """Whether a file is read in a fraction of a second. A workbook, or code, is slow for its size."""
    slow = b"\0" in content[:64] or is_code(content)
    return len(content) <= (QUICK_BINARY_BYTES if slow else QUICK_TEXT_BYTES)


def request_deadline() -> Progress:
    """For work that the present request waits for."""
    now = time.monotonic()
    return Progress(deadline=max((request_start.get() or now) + REQUEST_SECONDS, now + MIN_TASK_SECONDS))


def run_or_enqueue(
    site: Site, task: Task, upload_id: str, content: bytes = b"", retry: bool = True
) -> tuple[Job, bytes]:
    """A job that is done, with the file that it made, or one that is running.

    A job's id follows from its arguments, so they hold an id that is secret from all who may not see it.
    A page that starts work unasked does not `retry` what was refused or cancelled.
    """
    args = task.job_args() | {"local_encoding": local_encoding.get(), "on_page": on_page()}
    job = Job(random_id() if content else derived_id("job", task.name, args), task.name, args, upload_id)
    earlier = None if content else jobs.find_job(site.database, job.id)
    if earlier and (earlier.state == "running" or (earlier.state == "refused" and not retry)):
        return earlier, b""
    try:
        try:
            output = task.run(site, content, request_deadline())
        except DeadlineExceeded:
            return _enqueue(site, job, content), b""
    except NoRoom:
        tables.delete_if_unread(site.database, upload_id)  # or many refused uploads would fill the store
        raise
    return replace(job, state="done", result=output.result), output.content or b""


def view_from_job(site: Site, task: Task, upload_id: str) -> bytes:
    """What a job made, once for all who ask and on whichever server. Until then this raises `JobPending`."""
    args = task.job_args() | {"view": True}
    job = Job(derived_id("job", task.name, args), task.name, args, upload_id)
    earlier = jobs.find_job(site.database, job.id)
    if earlier and earlier.state == "done":
        return jobs.load_content(site.database, job.id)
    if earlier and jobs.refused_since(site.database, job.id, time.time() - REFUSED_SECONDS):
        raise earlier.refusal
    raise JobPending(earlier if earlier and earlier.state == "running" else _enqueue(site, job))


def _enqueue(site: Site, job: Job, content: bytes | None = None) -> Job:
    job = replace(job, args=job.args | {"started_by": site.visitor()})
    site.jobs.submit(job, content)
    return job


def may_cancel(site: Site, job: Job) -> bool:
    """A whole class may wait for one job, so one that a browser started is that browser's to stop."""
    return job.context.started_by in (None, site.visitor())


def cancel(site: Site, job_id: str) -> None:
    job = jobs.find_job(site.database, job_id)
    if job and not may_cancel(site, job):
        raise Forbidden(_("Someone else started this work, and may be waiting for it."))
    site.jobs.cancel(job_id)


def find(site: Site, job_id: str) -> tuple[Job, bytes]:
    """With the file that it made, if it is done."""
    job = jobs.find_job(site.database, job_id)
    if job and job.context.view and job.state == "refused":
        raise job.refusal
    if job is None or job.context.view:  # a view is served only at its own URL, which checks access
        raise no_job()
    return job, jobs.load_content(site.database, job_id) if job.state == "done" else b""


def waits_for_compiler(site: Site, job: Job) -> bool:
    """A job that has not begun may stand behind the compilation with which a server starts."""
    return bool(job.result.get("compiling")) if job.attempts else not site.settings.scheduler and is_cold()
