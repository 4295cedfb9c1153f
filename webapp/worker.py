"""Open a site with its pool of workers, and what each worker does."""

import threading
from collections.abc import Callable, Iterator
from concurrent.futures import wait
from contextlib import closing, contextmanager
from functools import partial
from typing import Any

from gaintree.engine.grow import grow
from gaintree.engine.pace import Pace
from gaintree.engine.warmup import tiny_dataset, warm_up
from gaintree.errors import Refusal
from gaintree.figures import Style, style
from gaintree.formats.registry import FORMATS
from gaintree.i18n import _, language
from gaintree.pictures.visible_nodes import View
from gaintree.tables.readers.text import local_encoding
from webapp.actions import (  # noqa: F401
    batches,
    comparing,
    evaluating,
    exporting,
    importing,
    pruning,
    searching,
    tables,
    tasks,
    trees,
)
from webapp.actions.compiling import noting_compilation
from webapp.actions.form_words import use_form_words
from webapp.actions.hosting import kept_tidy
from webapp.actions.site import Site
from webapp.homework import printing, program_checks  # noqa: F401
from webapp.jobs import Jobs, Outcome, carry_out
from webapp.jobs.cluster import spread
from webapp.jobs.pool import Pool
from webapp.jobs.running import while_wanted
from webapp.settings import Settings
from webapp.storage.jobs import Job, find_job


def run_job(settings: Settings, job_id: str) -> None:
    site = Site(settings)
    if settings.scheduler:
        site.spread = lambda task, parts, pace: spread(partial(run_part, settings, job_id, task), parts, pace)

    def run(job: Job, content: bytes, listener: Callable[[float], None]) -> Outcome:
        style.set(Style(*job.args.get("style", ())))
        use_form_words(job.args.get("on_page", False))
        local_encoding.set(job.args.get("local_encoding"))
        return tasks.TASKS[job.task](site, job.args, content, Pace(listener))

    with closing(site.database), noting_compilation(site, job_id):
        carry_out(site.database, job_id, run)


def run_part(settings: Settings, job_id: str, task: str, args: dict[str, Any]) -> bytes:
    """A part of a job, on another worker of the cluster. It stops when the job does."""
    site = Site(settings)

    def wanted(_share: float) -> bool:
        job = find_job(site.database, job_id)
        return job is not None and job.state == "running"

    language.set(args["language"])
    use_form_words(args.get("on_page", False))
    with closing(site.database):
        return tasks.TASKS[task](site, args, b"", Pace(while_wanted(wanted))).content or b""


@contextmanager
def open_site(settings: Settings) -> Iterator[Site]:
    if settings.scheduler and not settings.database:
        raise Refusal(_("The workers of a cluster need a PostgreSQL database to share."), "database")
    site = Site(settings)
    with closing(site.database):
        site.database.migrate()
        site.jobs = Jobs(settings, site.database, run_job)
        with closing(site.jobs), kept_tidy(site):
            yield site


def warm(site: Site) -> None:
    """Spare the first visitor the wait: load the fonts, and the engine once a worker has compiled it."""
    spare = Pool(site.settings.model_copy(update={"workers": 1}))  # a cluster compiles only for its machines
    compiling = (spare if site.settings.scheduler else site.jobs.workers).start(warm_up)

    def load() -> None:
        FORMATS["png"].write(grow(tiny_dataset()), View())
        wait([compiling])
        spare.close()
        warm_up()

    threading.Thread(target=load, daemon=True).start()
