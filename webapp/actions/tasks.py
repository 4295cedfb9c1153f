"""Small work is done in the request, and large work as a job. Either way it is one function, a task."""

import time
from collections.abc import Callable
from dataclasses import replace
from typing import Any

from gaintree.engine.pace import NotQuick, Pace
from gaintree.errors import Forbidden, NoRoom, NotFound
from gaintree.i18n import _, language
from gaintree.tables.readers.detection import is_code
from gaintree.tables.readers.text import local_encoding
from gaintree.terms import on_page
from webapp.actions.site import Site
from webapp.ids import derived_id, random_id
from webapp.jobs import Outcome
from webapp.storage import jobs, tables
from webapp.storage.jobs import Job

# In a request the pace is hurried, and a task raises NotQuick if it would keep the request waiting.
Task = Callable[[Site, dict[str, Any], bytes, Pace], Outcome]
TASKS: dict[str, Task] = {}
QUICK_TEXT_BYTES, QUICK_BINARY_BYTES = 16_000_000, 300_000
REFUSED_SECONDS = 20  # for how long a view that was cancelled or refused is not tried again


class Underway(Exception):
    """What was asked for is being made. The same request will get it once this job is done."""

    def __init__(self, job: Job) -> None:
        self.job = job


def task(function: Task) -> Task:
    TASKS[function.__name__] = function
    return function


def is_quick(content: bytes) -> bool:
    """Whether a file is read in a fraction of a second. A workbook, or code, is slow for its size."""
    slow = b"\0" in content[:64] or is_code(content)
    return len(content) <= (QUICK_BINARY_BYTES if slow else QUICK_TEXT_BYTES)


def perform(
    site: Site, work: Task, args: dict[str, Any], upload_id: str, content: bytes = b"", retry: bool = True
) -> tuple[Job, bytes]:
    """A job that is done, with the file that it made, or one that is running.

    A job's id follows from its arguments, so they hold an id that is secret from all who may not see it.
    A page that starts work unasked does not `retry` what was refused or cancelled.
    """
    args = args | {"language": language.get(), "local_encoding": local_encoding.get(), "on_page": on_page()}
    job_id = random_id() if content else derived_id("job", work.__name__, args)
    earlier = None if content else jobs.find_job(site.database, job_id)
    if earlier and (earlier.state == "running" or (earlier.state == "refused" and not retry)):
        return earlier, b""
    job = Job(job_id, work.__name__, args, upload_id)
    try:
        try:
            outcome = work(site, args, content, Pace.hurried())
        except NotQuick:
            return _submit(site, job, content), b""
    except NoRoom:
        tables.delete_if_unread(site.database, upload_id)  # or a flood that is refused would fill the store
        raise
    return replace(job, state="done", result=outcome.result), outcome.content or b""


def large_view(site: Site, work: Task, args: dict[str, Any], upload_id: str) -> bytes:
    """What a job made, once for all who ask and on whichever server. Until then this raises `Underway`."""
    args = args | {"language": language.get(), "view": True}
    job = Job(derived_id("job", work.__name__, args), work.__name__, args, upload_id)
    earlier = jobs.find_job(site.database, job.id)
    if earlier and earlier.state == "done":
        return jobs.load_content(site.database, job.id)
    if earlier and jobs.refused_since(site.database, job.id, time.time() - REFUSED_SECONDS):
        raise earlier.refusal
    raise Underway(earlier if earlier and earlier.state == "running" else _submit(site, job))


def _submit(site: Site, job: Job, content: bytes | None = None) -> Job:
    job = replace(job, args=job.args | {"started_by": site.visitor()})
    site.jobs.submit(job, content)
    return job


def may_cancel(site: Site, job: Job) -> bool:
    """A whole class may wait for one job, so one that a browser started is that browser's to stop."""
    return job.args.get("started_by") in (None, site.visitor())


def cancel(site: Site, job_id: str) -> None:
    job = jobs.find_job(site.database, job_id)
    if job and not may_cancel(site, job):
        raise Forbidden(_("Someone else started this work, and may be waiting for it."))
    site.jobs.cancel(job_id)


def look_in(site: Site, job_id: str) -> tuple[Job, bytes]:
    job = jobs.find_job(site.database, job_id)
    if job and job.args.get("view") and job.state == "refused":
        raise job.refusal
    if job is None or job.args.get("view"):  # a view is given only at its own address, by that one's guard
        raise NotFound(_("There is no such job. Its result is kept for a day, unless its table is deleted."))
    return job, jobs.load_content(site.database, job_id) if job.state == "done" else b""
