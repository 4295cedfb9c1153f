"""Check the tree that a student's program printed. The caller has checked for the table's link."""

from typing import NamedTuple

from gaintree.engine.progress import Progress
from gaintree.errors import Refusal
from gaintree.formats.nested import byte_strings
from gaintree.formats.nested.parser import read_nested
from gaintree.i18n import _
from webapp.actions import tasks, trees
from webapp.actions.site import Site
from webapp.actions.tasks import Task, run_or_enqueue
from webapp.homework import programs, setup
from webapp.jobs.execution import JobOutput
from webapp.storage.jobs import Job
from webapp.storage.trees import TreeRecord

MOST_CHECKED_CELLS = 20_000
QUICK_BYTES = 50_000  # a longer text has too many nodes to check while a request waits


class Verdict(NamedTuple):
    """On a tree that is right, it is empty."""

    why: str = ""
    place: str | None = None  # of the node at fault; None if the text is no tree
    unread: bool = False  # a name or a notation was not understood, so the tree is not judged


def start(site: Site, record: TreeRecord, text: str) -> Job:
    """Against the rows and the recipe of a tree, before any pruning. Its result is a `Verdict`."""
    setup.check_recipe(trees.load(site, record).model)
    if record.summary.rows * record.table.width > MOST_CHECKED_CELLS:
        message = _("This table is too large to check a program against. The limit is {limit:,} cells.")
        raise Refusal(message.format(limit=MOST_CHECKED_CELLS))
    task = CheckProgram(tree=record.id, table=record.table.id)
    return run_or_enqueue(site, task, record.upload.id, text.encode())[0]


def verdict(job: Job) -> Verdict:
    return Verdict(*job.result["verdict"])


def look_up(site: Site, record: TreeRecord, job_id: str) -> tuple[str, Verdict]:
    """The text that a job has checked against this tree, and what it found."""
    job, content = tasks.find(site, job_id)
    if (job.task, job.state, job.context.tree) != (CheckProgram.name, "done", record.id):
        raise tasks.no_job()
    return content.decode(), verdict(job)


class CheckProgram(Task):
    name = "check_program"
    uses_style = True

    tree: str
    table: str

    def run(self, site: Site, content: bytes, progress: Progress) -> JobOutput:
        """It gives the text back, for the form that shows the verdict."""
        progress.require_small(len(content) <= QUICK_BYTES)
        dataset = trees.dataset(site, trees.find(site, self.tree))
        try:
            theirs = read_nested(byte_strings.decode_byte_strings(content.decode()))
        except Refusal as refusal:
            found = Verdict(refusal.message)
        else:
            fault = programs.first_fault(dataset, theirs, progress)
            found = Verdict(fault.why, fault.node.place, fault.unread) if fault else Verdict()
        return JobOutput({"verdict": found}, content)
