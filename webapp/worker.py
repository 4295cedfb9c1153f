"""Open a site with its pool of workers, and run a job in one of them."""

import threading
from collections.abc import Callable, Iterator
from concurrent.futures import wait
from contextlib import closing, contextmanager
from functools import partial
from typing import Any

from gaintree.engine.growing.grow import grow
from gaintree.engine.kernels import compiler
from gaintree.engine.progress import Progress
from gaintree.engine.warmup import tiny_dataset, warm_up
from gaintree.errors import Refusal
from gaintree.formats.registry import FORMATS
from gaintree.formatting import style
from gaintree.i18n import _, language
from gaintree.pictures.visible_nodes import View
from gaintree.tables.readers.encoding import local_encoding
from webapp.actions import (
    attaching,
    batches,
    comparing,
    evaluating,
    exporting,
    importing,
    pruning,
    tables,
    trees,
)
from webapp.actions.form_words import use_form_words
from webapp.actions.hosting import periodic_cleanup
from webapp.actions.site import Site
from webapp.actions.tasks import Task
from webapp.homework import attempts, printing, program_checks
from webapp.jobs.cluster import map_on_cluster
from webapp.jobs.execution import JobOutput, cancellable, execute
from webapp.jobs.pool import Pool
from webapp.jobs.queue import JobQueue
from webapp.settings import Settings
from webapp.storage.jobs import Job, JobContext, advance, find_job

TASK_CLASSES: tuple[type[Task], ...] = (
    attaching.AttachTable,
    attaching.ExplainDifference,
    attempts.MarkDrafts,
    batches.ClassifyFile,
    batches.ClassifyRecords,
    comparing.FindDifference,
    evaluating.Evaluate,
    evaluating.EvaluateFolds,
    exporting.ExportTree,
    importing.ImportTree,
    printing.PrintSheets,
    program_checks.CheckProgram,
    pruning.FindCurve,
    comparing.FindSmallest,
    tables.ExportTable,
    tables.ReadUpload,
    trees.GrowTrees,
    trees.ScoreNode,
)
TASKS = {task.name: task for task in TASK_CLASSES}


def _restore(context: JobContext) -> None:
    """Make the worker speak and read as the request did."""
    language.set(context.language)
    style.set(context.style)
    use_form_words(context.on_page)
    local_encoding.set(context.local_encoding)


def run_job(settings: Settings, job_id: str) -> None:
    site = Site(settings)

    def run(job: Job, content: bytes, listener: Callable[[float], None]) -> JobOutput:
        _restore(job.context)
        if settings.scheduler:
            site.map_on_cluster = lambda name, parts, progress: map_on_cluster(
                partial(run_part, settings, job, name), parts, progress
            )
        return TASKS[job.task].of(job).run(site, content, Progress(listener))

    def report_compiling(compiling: bool) -> None:
        advance(site.database, job_id, result={"compiling": compiling})

    with closing(site.database), compiler.watching(report_compiling):
        execute(site.database, job_id, run)


def run_part(settings: Settings, job: Job, task_name: str, args: dict[str, Any]) -> bytes:
    """A part of a job, on another worker of the cluster. It stops when the job does."""
    site = Site(settings)

    def wanted(_share: float) -> bool:
        now = find_job(site.database, job.id)
        return now is not None and now.state == "running"

    _restore(job.context)
    with closing(site.database):
        return TASKS[task_name](**args).run(site, b"", Progress(cancellable(wanted))).content or b""


@contextmanager
def open_site(settings: Settings) -> Iterator[Site]:
    if settings.scheduler and not settings.database:
        raise Refusal(_("The workers of a cluster need a PostgreSQL database to share."), "database")
    site = Site(settings)
    with closing(site.database), site.database.serving():
        site.database.migrate()
        site.jobs = JobQueue(settings, site.database, run_job)
        with closing(site.jobs), periodic_cleanup(site):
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
