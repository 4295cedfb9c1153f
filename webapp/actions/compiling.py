"""Tell those who wait for a job when the wait is for the engine to be compiled."""

from contextlib import AbstractContextManager

from gaintree.engine.kernels import compiler
from gaintree.engine.warmup import is_cold
from webapp.actions.site import Site
from webapp.storage import jobs
from webapp.storage.jobs import Job


def noting_compilation(site: Site, job_id: str) -> AbstractContextManager[None]:
    """For the worker that does the job."""
    return compiler.watching(lambda now: jobs.advance(site.database, job_id, result={"compiling": now}))


def waits_for_compiler(site: Site, job: Job) -> bool:
    """A job that has not begun may stand behind the compilation with which a server starts."""
    return bool(job.result.get("compiling")) if job.attempts else not site.settings.scheduler and is_cold()
