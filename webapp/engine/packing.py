"""Lay out a sample and a recipe as the kernels want them."""

from typing import NamedTuple

import numpy as np

from webapp.engine.arrays import Floats, Ints
from webapp.engine.dataset import Dataset, Sample
from webapp.engine.kernels.state import GAP_RANK, RANK_SHIFT, ROW_BITS, Data, Rules
from webapp.engine.recipe import DEEPEST, Recipe


class Packed(NamedTuple):
    data: Data
    order: Ints
    weights: Floats  # empty when every row counts once


def pack(dataset: Dataset, sample: Sample) -> Packed:
    features, size = dataset.model.features, len(sample.rows)
    numeric = np.array([feature.numeric for feature in features])
    target = dataset.target[sample.rows].astype(np.int64)

    nominal = np.flatnonzero(~numeric).tolist()
    first_slot = np.cumsum([0, *(len(features[f].values or ()) + 1 for f in nominal)], dtype=np.int64)
    slots = np.empty((len(nominal), size), np.int32)
    for column, feature in enumerate(nominal):
        np.add(dataset.take(feature, sample.rows), int(first_slot[column]) + 1, out=slots[column])

    order = np.empty((1 + len(features) - len(nominal), size), np.int64)
    order[0] = np.arange(size)
    unranked = target << ROW_BITS | order[0]
    for line, feature in enumerate(np.flatnonzero(numeric).tolist(), 1):
        order[line] = _sorted_keys(dataset.take(feature, sample.rows), unranked)

    counts = np.arange(size + 1.0)
    data = Data(
        numeric=numeric,
        place=np.where(numeric, np.cumsum(numeric), np.cumsum(~numeric) - 1).astype(np.int64),
        slots=np.array(slots.T, order="C").view(np.uint32),
        first_slot=first_slot,
        target=target,
        classes=len(dataset.model.classes),
        table=counts * np.log2(np.maximum(counts, 1)),
    )
    return Packed(data, order, np.empty(0) if (sample.weights == 1).all() else sample.weights.copy())


def _sorted_keys(numbers: Floats, unranked: Ints) -> Ints:
    numbers = np.fmin(numbers, np.inf)  # gaps become infinite, since a NaN would turn off NumPy's fast sort
    rows = np.argsort(numbers)
    ordered = numbers[rows]
    ranks = np.zeros(len(rows), np.int64)
    np.cumsum(ordered[1:] != ordered[:-1], out=ranks[1:])
    ranks[np.searchsorted(ordered, np.inf) :] = GAP_RANK
    return ranks << RANK_SHIFT | unranked[rows]


def rules(recipe: Recipe) -> Rules:
    return Rules(
        max_depth=DEEPEST + 1 if recipe.max_depth is None else recipe.max_depth,
        min_split=float(recipe.min_split or 0),
        min_leaf=float(recipe.min_leaf or 0),
        min_gain=-1.0 if recipe.min_gain is None else float(recipe.min_gain),
    )
