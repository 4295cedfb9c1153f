"""Compare trees: where two of them first differ, and the search for the smallest tree of a table."""

import json

from gaintree import growing
from gaintree.engine.progress import DeadlineExceeded, Progress
from gaintree.engine.recipe import Recipe
from gaintree.errors import Refusal
from gaintree.lab.choosing import same_columns
from gaintree.lab.comparing import first_difference
from gaintree.lab.smallest import Finding, Goal, Search, obstacle
from webapp.actions import tables, trees
from webapp.actions.site import Site
from webapp.actions.tasks import Task, request_deadline, run_or_enqueue, view_from_job
from webapp.jobs.execution import JobOutput
from webapp.storage import results
from webapp.storage.jobs import Job
from webapp.storage.trees import TreeRecord


def find_difference(site: Site, one: TreeRecord, other: TreeRecord) -> tuple[int, int] | None:
    """The topmost pair of nodes that differ. A job looks for it in trees that agree a long way down."""

    def search() -> tuple[int, int] | None:
        try:
            return first_difference(trees.load(site, one), trees.load(site, other), request_deadline())
        except DeadlineExceeded:
            pair = json.loads(view_from_job(site, FindDifference(tree=one.id, other=other.id), one.upload.id))
            return (pair[0], pair[1]) if pair else None

    return site.cache.get((one.id, "difference", other.id), search)


class FindDifference(Task):
    name = "find_parting"

    tree: str
    other: str

    def run(self, site: Site, content: bytes, progress: Progress) -> JobOutput:
        one, other = (trees.load(site, trees.find(site, tree_id)) for tree_id in (self.tree, self.other))
        return JobOutput({}, json.dumps(first_difference(one, other, progress)).encode())


def start_search(site: Site, record: TreeRecord, goal: Goal) -> Job:
    """Its result lists the `trees`: ID3's, and the smallest. The caller has checked for the table's link."""
    task = FindSmallest(tree=record.id, table=record.table.id, goal=goal)
    return run_or_enqueue(site, task, record.table.upload.id)[0]


def why_no_search(site: Site, record: TreeRecord) -> str | None:
    try:
        return obstacle(_material(site, record).dataset)
    except Refusal as refusal:
        return refusal.message


def _material(site: Site, record: TreeRecord) -> growing.TrainingData:
    return growing.training_data(
        tables.load(site, record.table), Recipe(**same_columns(record.recipe)), site.settings
    )


class FindSmallest(Task):
    name = "find_smallest"

    tree: str
    table: str
    goal: Goal

    def run(self, site: Site, content: bytes, progress: Progress) -> JobOutput:
        record = trees.find(site, self.tree)
        trees.expect_small(record.table, progress)
        search, given = Search(_material(site, record).dataset, self.goal), same_columns(record.recipe)
        # The search counts no leaf without rows, so the trees that show it have none.
        if self.goal == "leaves":
            given["empty_leaves"] = False
        greedy = trees.grow_one(site, record.table, given, progress)
        proven = search.run(trees.load(site, trees.find(site, greedy)), progress)
        smallest = trees.grow_one(
            site,
            record.table,
            given | {"splits": [choice | {"searched": True} for choice in search.choices()]},
            progress,
        )
        results.store_result(site.database, smallest, f"fewest {self.goal}", Finding(self.goal, proven))
        return JobOutput({"trees": [greedy, smallest]})


def finding(site: Site, tree_id: str, goal: str) -> Finding | None:
    return results.load_result(site.database, tree_id, f"fewest {goal}", Finding)
