"""Turn numeric features into categories, learning the bins from the rows that the tree will be grown on."""

import math
from dataclasses import replace
from decimal import Decimal
from itertools import pairwise

import numpy as np

from gaintree.engine.arrays import Floats
from gaintree.engine.dataset import Dataset, Sample
from gaintree.engine.model import Feature
from gaintree.engine.notation import show_number
from gaintree.engine.progress import Progress
from gaintree.engine.recipe import Recipe
from gaintree.engine.splits.branch_stats import BranchStats
from gaintree.engine.splits.gains import gain_table
from gaintree.engine.splits.impurities import entropy
from gaintree.engine.splits.midpoint import floor_if_date, midpoint
from gaintree.engine.splits.samples import branch_of
from gaintree.i18n import _


def with_bins(dataset: Dataset, progress: Progress) -> Dataset:
    if not dataset.model.recipe.bins:
        return dataset
    way, _colon, count = dataset.model.recipe.bins.partition(":")
    features = list(dataset.model.features)
    for position, feature in enumerate(features):
        progress.report(0)
        if feature.numeric:
            numbers = np.sort(dataset.columns[position][~np.isnan(dataset.columns[position])])
            if not len(numbers) or numbers[0] == numbers[-1]:
                edges = []
            elif way == "mdl":
                edges = _by_description_length(dataset, position)
            else:
                edges = (_by_width if way == "width" else _by_frequency)(numbers, int(count), feature)
            features[position] = _binned(feature, tuple(sorted(set(edges))))
    return replace(dataset, model=replace(dataset.model, features=tuple(features)))


def _binned(feature: Feature, edges: tuple[float, ...]) -> Feature:
    shown = [show_number(edge, feature.notation) for edge in edges]
    inner = [f"({low}, {high}]" for low, high in pairwise(shown)]
    values = (f"<= {shown[0]}", *inner, f"> {shown[-1]}") if edges else (_("all"),)
    return replace(feature, values=values, edges=edges)


def _by_width(numbers: Floats, count: int, feature: Feature) -> list[float]:
    """In decimal, to six digits of a bin's width, so that the edge shown is the edge compared."""
    least, most = (Decimal(repr(float(number))) for number in numbers[[0, -1]])
    width = (most - least) / count
    return [
        floor_if_date(round(float(least + step * width), 5 - width.adjusted()), feature)
        for step in range(1, count)
    ]


def _by_frequency(numbers: Floats, count: int, feature: Feature) -> list[float]:
    """Equal values stay together, so each edge is at the change of value nearest to its share of the rows."""
    changes = np.flatnonzero(numbers[1:] != numbers[:-1]) + 1
    halfway = (changes[:-1] + changes[1:]) * count
    nearest = changes[np.searchsorted(halfway, 2 * len(numbers) * np.arange(1, count))]
    return [midpoint(float(numbers[row - 1]), float(numbers[row]), feature) for row in nearest]


def _by_description_length(dataset: Dataset, position: int) -> list[float]:
    """Cut again and again while the gain pays for describing the cut (Fayyad and Irani, 1993)."""
    numbers = dataset.columns[position]
    model = replace(dataset.model, features=(dataset.model.features[position],), recipe=Recipe())
    alone = replace(dataset, model=model, columns=(numbers,))
    edges, todo = [], [np.flatnonzero(~np.isnan(numbers))]
    while todo:
        rows = todo.pop()
        (split,) = gain_table(alone, Sample(rows, np.ones(len(rows)))).splits
        if split.threshold is not None and split.impurity_decrease > _cost(split.parts) / len(rows):
            edges.append(split.threshold)
            todo += [rows[branch_of(numbers[rows], split.threshold) == branch] for branch in (0, 1)]
    return edges


def _cost(parts: BranchStats) -> float:
    whole, left, right = (
        np.count_nonzero(counts) * entropy(counts) for counts in (parts.totals, *parts.counts)
    )
    classes = int(np.count_nonzero(parts.totals))
    return float(math.log2(parts.sizes.sum() - 1) + math.log2(3**classes - 2) - whole + left + right)
