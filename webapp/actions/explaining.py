"""The arithmetic behind a row of a gain table. What lists cuts or targets needs the table's link."""

from gaintree.engine.splits.samples import sample_at
from gaintree.errors import NotFound
from gaintree.i18n import _
from gaintree.lab.arithmetic.explaining import Explanation, work_out
from gaintree.lab.candidates import Candidates, candidates
from webapp.actions import trees
from webapp.actions.site import Site
from webapp.storage.trees import TreeRecord


def explain(
    site: Site, record: TreeRecord, node: int, position: int, sees_rows: bool, cut: float | None
) -> Explanation:
    tree, dataset = trees.load(site, record), trees.dataset(site, record)
    table = trees.gain_table(site, record, node)
    if position >= len(tree.model.features) or not tree.weight[node]:
        raise NotFound(_("This node's gain table has no such row."))
    row = node, position, sees_rows, cut
    return site.cache.get_localized((record.id, "worked", *row), lambda: work_out(tree, dataset, table, *row))


def every_candidate(site: Site, record: TreeRecord, node: int, position: int) -> Candidates | None:
    tree, dataset = trees.load(site, record), trees.dataset(site, record)
    return site.cache.get(
        (record.id, "candidates", node, position),
        lambda: candidates(dataset, sample_at(dataset, tree, node), position),
    )
