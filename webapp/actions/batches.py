"""Classify many rows with a stored tree."""

import json
from collections.abc import Mapping, Sequence

from gaintree import classifying
from gaintree.engine.arrays import Floats
from gaintree.engine.predict import count_steps
from gaintree.engine.progress import Progress
from gaintree.engine.tree import Tree
from gaintree.errors import Refusal
from gaintree.i18n import _
from gaintree.tables.datasets.matching import Value
from gaintree.tables.options import Reading
from gaintree.tables.writer import to_csv
from webapp.actions import trees
from webapp.actions.site import Site
from webapp.actions.tasks import Task, is_quick, run_or_enqueue
from webapp.jobs.execution import JobOutput
from webapp.storage.jobs import Job
from webapp.storage.trees import TreeRecord

QUICK_STEPS = 1_000_000
MOST_FIGURES, FIGURES_BESIDE_CLASSES = 10_000_000, 20  # these bound the JSON of one call


def classify_records(site: Site, tree: TreeRecord, rows: Sequence[Mapping[str, Value]]) -> tuple[Job, bytes]:
    """Makes the API's JSON."""
    return run_or_enqueue(site, ClassifyRecords(tree=tree.id), tree.upload.id, json.dumps(rows).encode())


def classify_file(
    site: Site, tree: TreeRecord, content: bytes, reading: Reading, query: str
) -> tuple[Job, bytes]:
    """Makes a `file`, which its result names."""
    task = ClassifyFile(tree=tree.id, reading=reading, query=query)
    return run_or_enqueue(site, task, tree.upload.id, content)


class ClassifyRecords(Task):
    """Its content is the rows, as JSON."""

    name = "answer_records"

    tree: str

    def run(self, site: Site, content: bytes, progress: Progress) -> JobOutput:
        tree = trees.load(site, trees.find(site, self.tree))
        matrix = classifying.encode(tree, json.loads(content))
        if len(matrix) > (most := MOST_FIGURES // (len(tree.model.classes) + FIGURES_BESIDE_CLASSES)):
            raise Refusal(
                _("One call classifies at most {limit:,} rows with this tree.").format(limit=most), "rows"
            )
        _check_quick(tree, matrix, progress)
        return JobOutput({}, classifying.results_json(tree, matrix, progress))


class ClassifyFile(Task):
    """Its content is the file."""

    name = "answer_file"

    tree: str
    reading: Reading
    query: str = ""  # of the page whose form sent the file

    def run(self, site: Site, content: bytes, progress: Progress) -> JobOutput:
        progress.require_small(is_quick(content))
        tree = trees.load(site, trees.find(site, self.tree))
        rows = classifying.rows_of(tree, content, self.reading, site.settings)
        _check_quick(tree, rows.matrix, progress)
        notes = [*rows.notes, *classifying.doubts(tree, rows.matrix)]
        progress.require_small(not notes)  # only a job's page can show them
        columns = classifying.prediction_columns(tree, rows.matrix, progress)
        return JobOutput(
            {"file": "predictions.csv", "notes": list(map(str, notes))}, to_csv(rows.table, columns)
        )


def _check_quick(tree: Tree, matrix: Floats, progress: Progress) -> None:
    progress.require_small(
        len(matrix) <= 1 or count_steps(tree, matrix) + len(matrix) * len(tree.model.classes) <= QUICK_STEPS
    )
