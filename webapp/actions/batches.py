"""Classify many rows with a stored tree."""

import json
from collections.abc import Mapping, Sequence
from typing import Any

from webapp.actions import classifying, trees
from webapp.actions.site import Site
from webapp.actions.work import is_quick, perform, task
from webapp.engine.arrays import Floats
from webapp.engine.grow import NotQuick, Progress
from webapp.engine.predict import count_steps
from webapp.engine.tree import Tree
from webapp.jobs import Outcome
from webapp.storage.jobs import Job
from webapp.storage.trees import TreeRecord
from webapp.tables.matching import Value, read_rows
from webapp.tables.options import Reading
from webapp.tables.writer import to_csv

QUICK_STEPS = 1_000_000


def classify_records(site: Site, tree: TreeRecord, rows: Sequence[Mapping[str, Value]]) -> tuple[Job, bytes]:
    """Makes the API's JSON."""
    return perform(site, answer_records, {"tree": tree.id}, tree.table.upload.id, json.dumps(rows).encode())


def classify_file(site: Site, tree: TreeRecord, content: bytes) -> tuple[Job, bytes]:
    """Makes a `file`, which its result names."""
    return perform(site, answer_file, {"tree": tree.id}, tree.table.upload.id, content)


@task
def answer_records(site: Site, args: dict[str, Any], content: bytes, progress: Progress | None) -> Outcome:
    tree = trees.load(site, trees.find(site, args["tree"]))
    matrix = classifying.encode(tree, json.loads(content))
    _check_quick(tree, matrix, progress)
    return Outcome({}, classifying.results_json(tree, matrix, progress))


@task
def answer_file(site: Site, args: dict[str, Any], content: bytes, progress: Progress | None) -> Outcome:
    if progress is None and not is_quick(content):
        raise NotQuick
    tree = trees.load(site, trees.find(site, args["tree"]))
    rows = read_rows(content, tree.model, tree.asked, Reading(), site.settings)
    _check_quick(tree, rows.matrix, progress)
    columns = classifying.prediction_columns(tree, rows.matrix, progress)
    return Outcome({"file": "predictions.csv"}, to_csv(rows.table, columns))


def _check_quick(tree: Tree, matrix: Floats, progress: Progress | None) -> None:
    if progress is None and len(matrix) > 1 and count_steps(tree, matrix) > QUICK_STEPS:
        raise NotQuick
