"""Every cut of a numeric feature, or pair of subsets of a nominal one, with its impurity decrease."""

from typing import NamedTuple

import numpy as np

from gaintree.engine.arrays import AnyArray, Floats, Ints, Mask
from gaintree.engine.dataset import Dataset, Sample, is_missing
from gaintree.engine.kernel_inputs import rules
from gaintree.engine.kernels.numeric_splits import least_side
from gaintree.engine.kernels.subsets import EVERY_SUBSET, EXHAUSTIVE_VALUES, is_left, steps_in, walks
from gaintree.engine.splits.branch_stats import branch_stats
from gaintree.engine.splits.impurities import impurity_from_counts, impurity_of

CHUNK = 200_000
MOST_CELLS = 6_000_000  # candidates times classes
MOST_VALUES = 1000  # of a feature whose subsets are listed


class Candidates(NamedTuple):
    values: AnyArray  # the different numbers or codes at the node, in order
    first: Mask | None  # by candidate and value, what takes the first branch; None for a cut after each value
    sizes: Floats  # by candidate and branch
    children_impurity: Floats  # the impurity of the branches, weighted
    impurity_decreases: Floats
    least: float  # the weight that each branch needs
    allowed: Mask

    @property
    def best(self) -> float:
        return float(self.impurity_decreases[self.allowed].max(initial=0))


def candidates(
    dataset: Dataset, sample: Sample, feature: int, every_subset: bool = False
) -> Candidates | None:
    """None where there is nothing to choose, or too much to list.

    `every_subset` also lists those of a few values that the grower rules out without trying them.
    """
    cells, numeric = dataset.take(feature, sample.rows), dataset.model.features[feature].numeric
    known = ~is_missing(cells)
    values, index = np.unique(cells[known], return_inverse=True)
    if len(values) < 2 or len(values) * len(dataset.model.classes) > MOST_CELLS:
        return None
    if not numeric and (dataset.model.recipe.branching == "values" or len(values) > MOST_VALUES):
        return None
    sums = _sums_by_value(dataset, Sample(sample.rows[known], sample.weights[known]), index)
    first = None if numeric else _subsets(dataset, sums, dataset.target[sample.rows], every_subset)
    left, whole = np.cumsum(sums, axis=0)[:-1] if first is None else first @ sums, sums.sum(axis=0)
    chunks = np.array_split(left, left.size // CHUNK + 1)
    figures = [_measured(dataset, np.stack([chunk, whole - chunk], 1)) for chunk in chunks]
    sizes, impurities = map(np.concatenate, zip(*figures, strict=True))
    known_weight, before = _measured(dataset, whole)
    left_over, limits = (sizes * impurities).sum(axis=1) / known_weight, rules(dataset)
    classes = len(dataset.model.classes) or 2
    least = least_side(classes, limits, float(known_weight)) if numeric else limits.min_leaf
    decreases = np.maximum(before - left_over, 0) * known_weight / sample.weights.sum()
    allowed = sizes.min(axis=1) >= least - limits.slack
    return Candidates(values, first, sizes, left_over, decreases, least, allowed)


def _sums_by_value(dataset: Dataset, sample: Sample, index: Ints) -> Floats:
    """By value: the weight of each class or, in regression, the moments 0, 1 and 2."""
    if not dataset.model.regression:
        return branch_stats(dataset, sample, index).counts
    deviations = dataset.target[sample.rows] - np.average(dataset.target[sample.rows], weights=sample.weights)
    return np.column_stack([np.bincount(index, sample.weights * deviations**power) for power in range(3)])


def _measured(dataset: Dataset, sums: Floats) -> tuple[Floats, Floats]:
    """Weights and impurities, along the last axis."""
    if not dataset.model.regression:
        return sums.sum(axis=-1), impurity_from_counts(impurity_of(dataset.model), np.maximum(sums, 0))
    weight = np.maximum(sums[..., 0], 1e-12)
    return weight, np.maximum(sums[..., 2] / weight - (sums[..., 1] / weight) ** 2, 0)


def _subsets(dataset: Dataset, sums: Floats, target: AnyArray, every: bool) -> Mask:
    """Those that the grower tries or, where that would be as good, every one."""
    model, values, weights = dataset.model, len(sums), _measured(dataset, sums)[0]
    present = np.array([0, 1] if model.regression else list(dict.fromkeys(target.tolist())))
    branching, one_vs_rest, found = rules(dataset).branching, model.recipe.branching == "one-vs-rest", []
    taken = range(*walks(branching, impurity_of(model), present, len(model.classes) == 2, values))
    for walk in [EVERY_SUBSET] if every and values <= EXHAUSTIVE_VALUES and not one_vs_rest else taken:
        keys = sums[:, present[walk]] / weights if walk >= 0 else np.zeros(values)
        places = np.argsort(np.argsort(keys, kind="stable"))
        found.append(is_left(walk, np.arange(steps_in(walk, values))[:, None], places))
    left: Mask = np.concatenate(found)
    # Of two subsets, that with the first value takes the first branch.
    return left if one_vs_rest else np.unique(left == left[:, :1], axis=0)[::-1]
