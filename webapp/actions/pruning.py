"""How a stored tree was pruned, and how its error depends on its size. Both show trees larger than the one
that was shared, so the caller has checked for the table's link."""

from typing import Any

from gaintree.engine.fit import overfitting
from gaintree.engine.progress import Progress
from gaintree.engine.pruning.cost_complexity import Curve
from gaintree.engine.pruning.decisions import Decisions
from gaintree.engine.recipe import PRUNING_FIELDS
from gaintree.engine.tree import Tree
from webapp.actions import trees
from webapp.actions.site import Site
from webapp.actions.tasks import Task, run_or_enqueue
from webapp.jobs.execution import JobOutput
from webapp.storage import results
from webapp.storage.jobs import Job
from webapp.storage.trees import TreeRecord


def decisions(site: Site, record: TreeRecord) -> tuple[Tree, Decisions | None]:
    """The tree as it was grown, and what pruning made of it."""
    trees.check_grown(record)

    def from_storage() -> tuple[Tree, Decisions | None]:
        unpruned = results.load_result(site.database, record.id, "unpruned", Tree)
        decided = results.load_result(site.database, record.id, "decisions", Decisions)
        return (unpruned, decided) if unpruned and decided else (trees.load(site, record), None)

    return site.cache.get((record.id, "decisions"), from_storage)


def start_curve(site: Site, record: TreeRecord) -> Job:
    trees.check_grown(record)
    return run_or_enqueue(site, FindCurve(tree=record.id, table=record.table.id), record.upload.id)[0]


class FindCurve(Task):
    name = "find_curve"

    tree: str
    table: str

    def run(self, site: Site, content: bytes, progress: Progress) -> JobOutput:
        if not results.has_result(site.database, self.tree, "curve"):
            found = overfitting(*trees.material(site, trees.find(site, self.tree), progress), progress)
            results.store_result(site.database, self.tree, "curve", found)
        return JobOutput({})


def curve(site: Site, tree_id: str) -> Curve | None:
    return results.load_result(site.database, tree_id, "curve", Curve)


def at_strength(record: TreeRecord, cp: str) -> dict[str, Any]:
    """The recipe of a point on the curve. A tree that is built by hand is pruned as it stands."""
    others = {
        name: value for name, value in record.recipe.items() if name not in (*PRUNING_FIELDS, "by_hand")
    }
    return others | {"cp": cp} | ({"max_depth": 0} if record.recipe.get("by_hand") else {})
