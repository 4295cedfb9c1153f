"""Predict with a tree, for one row or a file of rows. The site and the commands both call this."""

from collections.abc import Mapping, Sequence

import numpy as np

from gaintree.engine.arrays import Floats
from gaintree.engine.model import Notation
from gaintree.engine.predict import classify, meets_missing, near_rounded_cut
from gaintree.engine.progress import NO_DEADLINE, Progress
from gaintree.engine.tree import NONE, Tree
from gaintree.i18n import _
from gaintree.notes import Note
from gaintree.tables.datasets.matching import Rows, Value, encode_records, read_rows
from gaintree.tables.options import Limits, Reading
from gaintree.tables.table import Column, NominalColumn, NumericColumn
from gaintree.wording import predictions, sources

MOST_CLASS_COLUMNS = 20  # with more classes, a file gets only the probability of the prediction


def encode(tree: Tree, records: Sequence[Mapping[str, Value]]) -> Floats:
    """The feature matrix for rows given by column name."""
    return encode_records(records, tree.model.unbinned, tree.used_features)


def rows_of(tree: Tree, content: bytes, reading: Reading, limits: Limits) -> Rows:
    """The feature matrix and the columns of a file of rows."""
    return read_rows(content, tree.model.unbinned, tree.used_features, reading, limits)


def predict_row(tree: Tree, record: Mapping[str, Value]) -> tuple[predictions.Prediction, frozenset[int]]:
    """The prediction for one row, and the nodes that it visits."""
    prediction = next(predictions.predict_rows(tree, encode(tree, [record])))
    return prediction, tree.paths_to(stop.node for stop in prediction.stops)


def doubts(tree: Tree, matrix: Floats) -> list[Note]:
    """For a given tree, how many of these rows its maker may answer otherwise."""
    if (source := tree.model.source) is None:
        return []
    near = unlike = done = 0
    for batch in classify(tree, matrix):
        near += int(np.count_nonzero(near_rounded_cut(batch, matrix[done:]) != NONE))
        met_missing = meets_missing(batch, matrix[done:])
        stopped = batch.stopped_early & ~met_missing
        unlike += int(np.count_nonzero((met_missing & (not source.blends)) | (stopped & (not source.stops))))
        done += len(batch)
    found = (sources.rows_near_rounded_cuts, near), (sources.rows_unlike_maker, unlike)
    return [note(source.maker, count) for note, count in found if count]


def results_json(tree: Tree, matrix: Floats, progress: Progress = NO_DEADLINE) -> bytes:
    """The API's response for many rows, joined from parts because rows at one leaf share theirs."""
    parts = []
    for row, prediction in enumerate(predictions.predict_rows(tree, matrix)):
        parts.append(prediction.json_text)
        progress.report(row / len(matrix))
    return f'{{"results":[{",".join(parts)}]}}\n'.encode()


def prediction_columns(tree: Tree, matrix: Floats, progress: Progress = NO_DEADLINE) -> list[Column]:
    """The columns added to a file of rows: the prediction, probabilities, and a note where one is due."""
    classes, each = tree.model.classes, len(tree.model.classes) <= MOST_CLASS_COLUMNS
    predicted, probabilities, note_codes, done = [], [], [], 0
    for batch in classify(tree, matrix):
        predicted.append(batch.predictions)
        if classes:
            chances = batch.probabilities
            probabilities.append(chances if each else chances.max(axis=1, keepdims=True))
        near = near_rounded_cut(batch, matrix[done:]) != NONE
        missing = meets_missing(batch, matrix[done:]) if tree.model.source else batch.blended
        note_codes.append(missing + 2 * batch.stopped_early + 4 * near)
        done += len(batch)
        progress.report(done / len(matrix))
    columns: list[Column]
    if classes:
        columns = [NominalColumn("prediction", np.concatenate(predicted), classes)]
        by_class = np.concatenate(probabilities).T.round(6)
        for label in tree.model.shown_order if each else [0]:
            name = f"P({classes[label]})" if each else "probability"
            columns.append(NumericColumn(name, by_class[label], Notation()))
    else:
        columns = [NumericColumn("prediction", np.concatenate(predicted), tree.model.notation or Notation())]
    if (codes := np.concatenate(note_codes)).any():
        causes = (
            _("blends the branches of a missing value"),
            _("stops at a value with no branch"),
            _("lies near a rounded cut"),
        )
        texts = (
            "; ".join(text for bit, text in enumerate(causes) if code >> bit & 1) for code in range(1, 8)
        )
        columns.append(NominalColumn("note", codes - 1, tuple(texts)))
    return columns
