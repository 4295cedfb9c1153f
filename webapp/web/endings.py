"""Where the browser goes when work has ended: on to its result, or back to the form that started it."""

from collections.abc import Callable
from typing import NamedTuple

from flask import redirect, url_for
from flask.typing import ResponseReturnValue

from webapp.errors import Refusal
from webapp.storage.jobs import Job


def _raise(_job: Job, refusal: Refusal) -> ResponseReturnValue:
    raise refusal


class Ending(NamedTuple):
    title: str  # while the work goes on
    done: Callable[[Job, bytes], ResponseReturnValue]
    refused: Callable[[Job, Refusal], ResponseReturnValue] = _raise


ENDINGS: dict[str, Ending] = {}  # by the name of the task; the module that has its pages adds each


def follow(job: Job, content: bytes = b"") -> ResponseReturnValue:
    if job.state == "running":
        return redirect(url_for("jobs.page", job_id=job.id), 303)
    ending = ENDINGS[job.task]
    return ending.done(job, content) if job.state == "done" else ending.refused(job, job.refusal)
