"""Where two stored trees part."""

import json

from gaintree.engine.pace import NotQuick, Pace
from gaintree.lab.comparing import first_difference
from webapp.actions import trees
from webapp.actions.site import Site
from webapp.actions.tasks import Task, request_deadline, view_from_job
from webapp.jobs import Outcome
from webapp.storage.trees import TreeRecord


def parting(site: Site, one: TreeRecord, other: TreeRecord) -> tuple[int, int] | None:
    """The topmost pair of nodes that differ. A job looks for it in trees that are alike for long."""

    def search() -> tuple[int, int] | None:
        try:
            return first_difference(trees.load(site, one), trees.load(site, other), request_deadline())
        except NotQuick:
            pair = json.loads(view_from_job(site, FindDifference(tree=one.id, other=other.id), one.upload.id))
            return (pair[0], pair[1]) if pair else None

    return site.cache.get((one.id, "difference", other.id), search)


class FindDifference(Task):
    name = "find_parting"

    tree: str
    other: str

    def run(self, site: Site, content: bytes, pace: Pace) -> Outcome:
        one, other = (trees.load(site, trees.find(site, tree_id)) for tree_id in (self.tree, self.other))
        return Outcome({}, json.dumps(first_difference(one, other, pace)).encode())
