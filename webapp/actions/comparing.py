"""Where two stored trees part."""

import json
from typing import Any

from gaintree.engine.pace import NotQuick, Pace
from gaintree.lab.comparing import first_difference
from webapp.actions import trees
from webapp.actions.site import Site
from webapp.actions.tasks import large_view, task
from webapp.jobs import Outcome
from webapp.storage.trees import TreeRecord


def parting(site: Site, one: TreeRecord, other: TreeRecord) -> tuple[int, int] | None:
    """The topmost pair of nodes that differ. A job looks for it in trees that are alike for long."""
    try:
        return first_difference(trees.load(site, one), trees.load(site, other), Pace.hurried())
    except NotQuick:
        args = {"tree": one.id, "other": other.id}
        pair = json.loads(large_view(site, find_parting, args, one.upload.id))
        return (pair[0], pair[1]) if pair else None


@task
def find_parting(site: Site, args: dict[str, Any], _content: bytes, pace: Pace) -> Outcome:
    one, other = (trees.load(site, trees.find(site, args[name])) for name in ("tree", "other"))
    return Outcome({}, json.dumps(first_difference(one, other, pace)).encode())
