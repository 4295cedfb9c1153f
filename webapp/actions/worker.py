"""Open a site with its pool of workers, and what each worker does."""

import threading
from collections.abc import Iterator
from contextlib import closing, contextmanager

from webapp.actions import batches, tables, trees, work  # noqa: F401  they register their tasks
from webapp.actions.site import Site
from webapp.engine.warmup import warm_up
from webapp.jobs import Jobs, carry_out
from webapp.settings import Settings


def run_job(settings: Settings, job_id: str) -> None:
    site = Site(settings)
    with closing(site.database):
        carry_out(site.database, job_id, lambda job, *rest: work.TASKS[job.task](site, job.args, *rest))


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
    """Compile the engine in a worker and then load it here, so that no visitor waits for a compiler."""
    loader = threading.Thread(target=warm_up, daemon=True)
    site.jobs.call(warm_up).add_done_callback(lambda _future: loader.start())
