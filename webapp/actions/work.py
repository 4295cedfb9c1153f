"""Small work is done in the request, and large work as a job. Either way it is one function, a task."""

import time
from collections.abc import Callable
from dataclasses import replace
from typing import Any

from webapp.actions.site import Site
from webapp.engine.pace import NotQuick, Pace
from webapp.errors import NotFound
from webapp.i18n import _, language
from webapp.ids import derived_id, random_id
from webapp.jobs import Outcome
from webapp.storage import jobs, tables
from webapp.storage.jobs import Job

# In a request the pace is hurried, and a task raises NotQuick if it would keep the request waiting.
Task = Callable[[Site, dict[str, Any], bytes, Pace], Outcome]
TASKS: dict[str, Task] = {}
QUICK_TEXT_BYTES, QUICK_BINARY_BYTES = 16_000_000, 300_000
KEPT_SECONDS = 24 * 3600  # for the result of a job, and for a file that could not be read


def task(function: Task) -> Task:
    TASKS[function.__name__] = function
    return function


def is_quick(content: bytes) -> bool:
    """Whether a file is read in a fraction of a second. A binary one, a workbook, is slow for its size."""
    return len(content) <= (QUICK_BINARY_BYTES if b"\0" in content[:64] else QUICK_TEXT_BYTES)


def perform(
    site: Site, work: Task, args: dict[str, Any], upload_id: str, content: bytes = b"", retry: bool = True
) -> tuple[Job, bytes]:
    """A job that is done, with the file that it made, or one that is running.

    A job's id follows from its arguments, so they hold an id that is secret from all who may not see it.
    A page that starts work unasked does not `retry` what was refused or cancelled.
    """
    args = args | {"language": language.get()}
    job_id = random_id() if content else derived_id("job", work.__name__, args)
    earlier = None if content else jobs.find_job(site.database, job_id)
    if earlier and (earlier.state == "running" or (earlier.state == "refused" and not retry)):
        return earlier, b""
    job = Job(job_id, work.__name__, args, upload_id)
    try:
        outcome = work(site, args, content, Pace.hurried())
    except NotQuick:
        site.jobs.submit(job, content)
        return job, b""
    return replace(job, state="done", result=outcome.result), outcome.content or b""


def look_in(site: Site, job_id: str) -> tuple[Job, bytes]:
    job = jobs.find_job(site.database, job_id)
    if job is None:
        raise NotFound(_("There is no such job. Its result is kept for a day, unless its table is deleted."))
    return job, jobs.load_content(site.database, job_id) if job.state == "done" else b""


def tidy(site: Site) -> None:
    before = time.time() - KEPT_SECONDS
    jobs.delete_ended(site.database, before)
    tables.delete_unread(site.database, before)
    if site.database.unscrubbed:
        site.database.scrub()
