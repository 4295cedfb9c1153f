"""Open a site with its pool of workers, and what each worker does."""

import threading
from collections.abc import Callable, Iterator
from concurrent.futures import wait
from contextlib import closing, contextmanager

from webapp.actions import (  # noqa: F401  they register their tasks
    batches,
    evaluating,
    exercises_printing,
    importing,
    pruning,
    searching,
    tables,
    trees,
    work,
)
from webapp.actions.site import Site
from webapp.engine.grow import grow
from webapp.engine.pace import Pace
from webapp.engine.warmup import tiny_dataset, warm_up
from webapp.i18n import language
from webapp.jobs import Jobs, Outcome, carry_out
from webapp.render.formats import FORMATS
from webapp.render.outline import View
from webapp.settings import Settings
from webapp.storage.jobs import Job


def run_job(settings: Settings, job_id: str) -> None:
    site = Site(settings)

    def run(job: Job, content: bytes, listener: Callable[[float], None]) -> Outcome:
        language.set(job.args["language"])
        return work.TASKS[job.task](site, job.args, content, Pace(listener))

    with closing(site.database):
        carry_out(site.database, job_id, run)


@contextmanager
def open_site(settings: Settings) -> Iterator[Site]:
    site = Site(settings)
    site.database.migrate()
    site.jobs = Jobs(settings, site.database, run_job)
    with closing(site.database), closing(site.jobs):
        work.tidy(site)
        site.jobs.resume()
        yield site


def warm(site: Site) -> None:
    """Spare the first visitor the wait: load the fonts, and the engine once a worker has compiled it."""
    compiling = site.jobs.call(warm_up)

    def load() -> None:
        FORMATS["png"].write(grow(tiny_dataset()), View())
        wait([compiling])
        warm_up()

    threading.Thread(target=load, daemon=True).start()
