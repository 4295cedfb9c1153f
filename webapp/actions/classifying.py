"""Classifying, with nothing stored: the part that the server and the command line share."""

from collections.abc import Mapping, Sequence

import numpy as np

from webapp.engine.arrays import Floats
from webapp.engine.grow import Progress
from webapp.engine.model import Notation
from webapp.engine.predict import classify
from webapp.engine.tree import Tree
from webapp.i18n import _
from webapp.render import answers
from webapp.tables.matching import Value, encode_records
from webapp.tables.table import Column, NominalColumn, NumericColumn

MOST_CLASS_COLUMNS = 20  # with more classes, a file gets only the probability of the prediction


def encode(tree: Tree, records: Sequence[Mapping[str, Value]]) -> Floats:
    return encode_records(records, tree.model, tree.asked)


def answer_row(tree: Tree, record: Mapping[str, Value]) -> tuple[answers.Answer, frozenset[int]]:
    """The answer, and the nodes to light up."""
    answer = next(answers.answers(tree, encode(tree, [record])))
    return answer, frozenset(answers.visited(tree, [stop.node for stop in answer.stops]))


def results_json(tree: Tree, matrix: Floats, progress: Progress | None = None) -> bytes:
    parts = []
    for row, answer in enumerate(answers.answers(tree, matrix)):
        parts.append(answer.json_text)
        if progress:
            progress(row / len(matrix))
    return f'{{"results":[{",".join(parts)}]}}\n'.encode()


def prediction_columns(tree: Tree, matrix: Floats, progress: Progress | None = None) -> list[Column]:
    """What a file of rows gets at its right: the prediction, probabilities, and a note where one is due."""
    classes, each = tree.model.classes, len(tree.model.classes) <= MOST_CLASS_COLUMNS
    predictions, chances, remarks, done = [], [], [], 0
    for batch in classify(tree, matrix):
        predictions.append(batch.predictions)
        chances.append(batch.probabilities if each else batch.probabilities.max(axis=1, keepdims=True))
        remarks.append(batch.blended + 2 * batch.stopped_early)
        done += len(batch)
        if progress:
            progress(done / len(matrix))
    names = [f"P({name})" for name in classes] if each else ["probability"]
    columns: list[Column] = [NominalColumn("prediction", np.concatenate(predictions), classes)]
    for name, numbers in zip(names, np.concatenate(chances).T.round(6), strict=True):
        columns.append(NumericColumn(name, numbers, Notation()))
    if (codes := np.concatenate(remarks)).any():
        gap, unseen = _("blends the branches of a missing value"), _("stops at a value with no branch")
        columns.append(NominalColumn("note", codes - 1, (gap, unseen, f"{gap}; {unseen}")))
    return columns
