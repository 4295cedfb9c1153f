"""Evaluate a stored tree. Its link is enough for the figures; the rows need the link of their table."""

from typing import Any, NamedTuple

import numpy as np

from gaintree import growing
from gaintree.engine.evaluation import cross_validation
from gaintree.engine.evaluation.cross_validation import FoldResults, Outcomes, Trial
from gaintree.engine.notation import show_amount
from gaintree.engine.progress import Progress
from gaintree.errors import Forbidden, NotFound
from gaintree.i18n import _
from gaintree.wording.evaluation import Evaluation, report
from webapp.actions import tables, trees
from webapp.actions.rows import RowPage, table_rows
from webapp.actions.site import Site
from webapp.actions.tasks import Task, run_or_enqueue
from webapp.ids import derived_id
from webapp.jobs.execution import JobOutput
from webapp.storage import codec, results
from webapp.storage.jobs import Job
from webapp.storage.tables import TableRecord
from webapp.storage.trees import TreeRecord

SMALL_CELLS = 200_000
MOST_PARTS = 32  # for a cluster; each part loads the table again


class StoredEvaluation(NamedTuple):
    figures: Evaluation
    outcomes: Outcomes
    table: TableRecord  # whose rows were tested


def is_small(record: TreeRecord) -> bool:
    """Whether a page evaluates without being asked to. A given tree only has to classify its rows."""
    rows, width = record.summary.rows, record.table.width
    return record.given or (rows > 1 and rows * width <= SMALL_CELLS)


def start(site: Site, tree: TreeRecord, trial: Trial, sees_rows: bool = False, retry: bool = True) -> Job:
    """Its result names the `evaluation`."""
    growing.check_trial(tree.given, trial)
    if trial.holdout and not sees_rows:  # the figures of a few rows, seed after seed, give those rows away
        raise Forbidden(_("Testing on a held-out share needs the link of the table."), "holdout")
    task = Evaluate(tree=tree.id, table=tree.table.id, trial=trial)
    return run_or_enqueue(site, task, tree.table.upload.id, retry=retry)[0]


class Evaluate(Task):
    name = "evaluate_stored"

    tree: str
    table: str
    trial: Trial

    def run(self, site: Site, content: bytes, progress: Progress) -> JobOutput:
        record, trial = trees.find(site, self.tree), self.trial
        name = derived_id("evaluation", self.table, record.id, trial.model_dump(exclude_defaults=True))
        if not results.has_result(site.database, record.id, name):
            other = tables.find(site, trial.table) if trial.table else None
            if other:
                trees.expect_small(other, progress)
            made_from = trees.material(site, record, progress, needs_validation=other is None)
            test = tables.load(site, other) if other else None
            if site.map_on_cluster and test is None and not record.given:
                parts = site.map_on_cluster(EvaluateFolds.name, self._parts(len(made_from.dataset)), progress)
                tested = [codec.decode(FoldResults, "{}", part) for part in parts]
                outcomes = cross_validation.pool_folds(made_from.dataset, trial, tested)
            else:
                tree = trees.load(site, record)
                outcomes = growing.evaluate_tree(tree, made_from, trial, test, site.settings, progress)
            results.store_result(site.database, record.id, name, outcomes, trial.table or None)
        return JobOutput({"evaluation": name})

    def _parts(self, rows: int) -> list[dict[str, Any]]:
        folds = np.arange(cross_validation.count_folds(rows, self.trial))
        shares = np.array_split(folds, min(len(folds), MOST_PARTS))
        return [EvaluateFolds(tree=self.tree, trial=self.trial, folds=s.tolist()).job_args() for s in shares]


class EvaluateFolds(Task):
    """One worker's share of a cross-validation on a cluster."""

    name = "try_some_folds"

    tree: str
    trial: Trial
    folds: list[int]

    def run(self, site: Site, content: bytes, progress: Progress) -> JobOutput:
        dataset, validation = trees.material(site, trees.find(site, self.tree), progress)
        tested = cross_validation.evaluate_folds(dataset, self.trial, validation, self.folds, progress)
        return JobOutput({}, codec.encode(tested)[1])


def find(site: Site, tree: TreeRecord, name: str, positive: str | None = None) -> StoredEvaluation:
    missing = NotFound(_("There is no such evaluation. Its test table may have been deleted."))
    if len(name) != len(tree.id) or (table_id := results.result_table(site.database, tree.id, name)) is None:
        raise missing
    table = tables.find(site, table_id) if table_id else tree.table

    def load() -> StoredEvaluation:
        if (outcomes := results.load_result(site.database, tree.id, name, Outcomes)) is None:
            raise missing
        return StoredEvaluation(report(trees.load(site, tree), outcomes, positive), outcomes, table)

    # One on a test table goes when either that or the tree is deleted, and a cache entry has only one owner.
    if table_id or positive not in (None, *trees.load(site, tree).model.classes):
        return load()
    return site.cache.get_localized((tree.id, "evaluation", name, positive), load)


def worst_rows(
    site: Site, tree: TreeRecord, found: StoredEvaluation, start: int, cell: tuple[str, str] | None
) -> tuple[RowPage, list[str]]:
    """The misclassified rows or those in one cell of the confusion, with their predictions; in regression,
    all rows from the largest error down."""
    outcomes, model = found.outcomes, trees.load(site, tree).model
    if model.regression:
        chosen = np.argsort(-np.abs(outcomes.actual - outcomes.predicted), kind="stable")
    else:
        wanted = outcomes.actual != outcomes.predicted
        if cell and set(cell) <= set(outcomes.classes):
            actual, predicted = map(outcomes.classes.index, cell)
            wanted = (outcomes.actual == actual) & (outcomes.predicted == predicted)
        chosen = np.flatnonzero(wanted)[np.argsort(outcomes.origin[wanted], kind="stable")]
    # A table of counts has each row many times.
    _rows, first, times = np.unique(outcomes.origin[chosen], return_index=True, return_counts=True)
    chosen, times = chosen[np.sort(first)], times[np.argsort(first)]
    page = table_rows(tables.load(site, found.table), start, outcomes.origin[chosen])
    shown = slice(page.start, page.start + page.size)
    answers = [
        show_amount(one, model.notation) if model.regression else outcomes.classes[one]
        for one in outcomes.predicted[chosen[shown]].tolist()
    ]
    return page, [
        f"{one} ×{n:,}" if n > 1 else one for one, n in zip(answers, times[shown].tolist(), strict=True)
    ]
