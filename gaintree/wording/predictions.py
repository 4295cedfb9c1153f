"""The report of a prediction: its probabilities, its decision path and its notes."""

import math
from collections.abc import Callable, Iterator
from functools import cache, cached_property, partial

import numpy as np
from pydantic import BaseModel, Field

from gaintree.engine.arrays import Floats
from gaintree.engine.model import Feature
from gaintree.engine.predict import Batch, classify, meets_missing, near_rounded_cut
from gaintree.engine.tree import CLASS_TIE, NONE, Tree
from gaintree.i18n import _, listed
from gaintree.notes import Note, note
from gaintree.tables.values.spelling import Lookup
from gaintree.wording import labels, sources
from gaintree.wording.reasons import class_tie

MOST_STOPS = 12


def another_value(feature: Feature) -> str:
    """What a form sends for a value that the table never had. It is the same in every language."""
    taken = Lookup([*(feature.values or ()), *(feature.notation.missing if feature.notation else ())])
    text = "(another value)"
    while taken.find(text) is not None:
        text = f"({text})"
    return text


@note
def blended(features: list[str]) -> str:
    message = _("No value for {names}, so the answer blends the branches there by their training rows.")
    return message.format(names=listed(features))


@note
def blended_by_leaves(features: list[str]) -> str:
    message = _("No value for {names}, so the answer blends the leaves below, each counting the same.")
    return message.format(names=listed(features))


@note
def unseen_value(features: list[str]) -> str:
    message = _("The tree has no branch for this value of {names}, so the node that asks for it answers.")
    return message.format(names=listed(features))


@note
def empty_branch() -> str:
    return _("No training row took this branch, so it answers as its parent does.")


@note
def tied_classes(classes: list[str], rule: str) -> str:
    return class_tie(classes, rule)


class NoteJson(BaseModel):
    code: str
    message: str
    args: dict[str, object]

    @classmethod
    def of(cls, found: Note) -> "NoteJson":
        return cls(**found.as_json())


class Stop(BaseModel):
    node: int
    share: float = Field(description="How much of the row ends here.")
    prediction: str | float


class Prediction(BaseModel):
    prediction: str | float
    probabilities: dict[str, float] = Field(description="Empty in regression.")
    path: list[str] = Field(
        description="The conditions that the row meets, down to a leaf or its first missing value."
    )
    stops: list[Stop] = Field(
        description=f"Where the row ends; after missing values, the {MOST_STOPS} heaviest places."
    )
    notes: list[NoteJson]

    @cached_property
    def json_text(self) -> str:
        return self.model_dump_json()


def predict_rows(tree: Tree, matrix: Floats) -> Iterator[Prediction]:
    """The prediction for each row of a feature matrix."""
    source, done = tree.model.source, 0
    by_stop: dict[int, Prediction] = {}  # rows that end at the same one node have the same answer
    condition = cache(partial(labels.condition, tree))
    for batch in classify(tree, matrix):
        near = near_rounded_cut(batch, matrix[done:])
        # In a given tree, such a row may end at one node and still need a note of its own.
        doubtful = (near != NONE) | (meets_missing(batch, matrix[done:]) if source else False)
        for index, row in enumerate(matrix[done : done + len(batch)]):
            span = slice(batch.start[index], batch.start[index + 1])
            stops = dict(zip(batch.stop[span].tolist(), batch.share[span].tolist(), strict=True))
            only = next(iter(stops)) if len(stops) == 1 and not doubtful[index] else -1
            if only < 0 or only not in by_stop:
                by_stop[only] = _prediction(batch, index, row, stops, condition)
            if source and near[index] != NONE:
                doubt = sources.near_a_rounded_cut(source.maker, tree.split_feature(int(near[index])).name)
                by_stop[only].notes.append(NoteJson.of(doubt))
            yield by_stop[only]
        done += len(batch)


def _prediction(
    batch: Batch, index: int, row: Floats, stops: dict[int, float], condition: Callable[[int], str]
) -> Prediction:
    tree, prediction = batch.tree, batch.predictions[index]
    probabilities = np.empty(0) if tree.model.regression else batch.probabilities[index]
    classes, ends = tree.model.classes, list(stops)
    inner = [node for node in sorted(tree.paths_to(ends)) if not tree.is_leaf(node)]
    missing = [node for node in inner if math.isnan(row[tree.feature[node]])]
    blend, stop = blended if labels.counted(tree) else blended_by_leaves, unseen_value
    if (source := tree.model.source) and not source.blends:
        blend = partial(sources.blended_unlike_maker, source.maker)
    if source and not source.stops:
        stop = partial(sources.stopped_unlike_maker, source.maker)
    notes = [
        word(list(dict.fromkeys(tree.split_feature(node).name for node in nodes)))
        for word, nodes in (
            (blend, missing),
            (stop, [node for node in inner if node in stops and node not in missing]),
        )
        if nodes
    ]
    if not tree.weight[ends].all():
        notes.append(sources.no_rows_here() if source else empty_branch())
    tied = np.flatnonzero(probabilities >= probabilities.max(initial=0) - CLASS_TIE)
    if source and len(ends) == 1:
        notes += [] if labels.answers_majority(tree, ends[0]) else [sources.answer_is_not_the_majority()]
    elif len(tied) > 1:
        notes.append(tied_classes([classes[label] for label in tied], tree.model.recipe.class_ties))
    heaviest = sorted(ends, key=lambda node: (-stops[node], node))[:MOST_STOPS]
    return Prediction(
        prediction=classes[prediction] if classes else float(prediction),
        probabilities={classes[label]: float(probabilities[label]) for label in tree.model.shown_order},
        path=[condition(step) for step in tree.path((missing or ends)[0])[1:]],
        stops=[Stop(node=node, share=stops[node], prediction=tree.answer(node)) for node in heaviest],
        notes=[NoteJson.of(found) for found in notes],
    )
