"""The criteria: how impure a set of rows is, and what a split of it scores.

A set's weighted impurity is its weight times its impurity. It follows from the set's weight and its *terms*.
For entropy and Gini these are a sum with one term for each class, so moving a row across a cut changes two of
them, however many classes there are. For the error they are the weight of the majority. For the variance they
are the sum of the deviations; the sum of their squares is left out, since no split changes it.
"""

import math
from typing import Any

import numpy as np

from gaintree.engine.arrays import AnyArray, Floats, Ints
from gaintree.engine.kernels.compiler import no_alloc
from gaintree.engine.kernels.state import (
    BY_RATIO,
    BY_RATIO_FROM_AVERAGE,
    DEVIATION,
    ENTROPY,
    ERROR,
    GINI,
    INDEX,
    NODE_MEAN,
    NODE_VARIANCE,
    ROW_MASK,
    VARIANCE,
    WEIGHT,
    ClassCounts,
    Data,
    Rules,
    Scores,
    Scratch,
)

NO_WEIGHT = 1e-12  # what is left of a running sum may be rounding alone


def whole_terms(impurity: int, most: int) -> Floats:
    """The `table` of `term`."""
    counts = np.arange(most + 1.0)
    return counts * (np.log2(np.maximum(counts, 1)) if impurity == ENTROPY else counts)


@no_alloc
def term(impurity: int, amount: Any, table: Floats) -> float:
    """x log2 x for entropy, and x squared for Gini; looked up for a whole count."""
    if not isinstance(amount, float):
        return float(table[int(amount) & INDEX])
    if impurity != ENTROPY:
        return amount * amount
    return amount * math.log2(amount) if amount > 0 else 0.0


@no_alloc
def with_class(data: Data, terms: float, amount: Any) -> float:
    """The terms of a set that has one more class."""
    if data.impurity == ERROR:
        return max(terms, float(amount))
    return terms + term(data.impurity, amount, data.table)


@no_alloc
def weighted_impurity(impurity: int, weight: Any, terms: float, table: Floats) -> float:
    if impurity == ENTROPY:
        return term(impurity, weight, table) - terms
    if impurity == ERROR:
        return float(weight - terms)
    if weight <= NO_WEIGHT:
        return 0.0
    return float(weight - terms / weight if impurity == GINI else -terms * terms / weight)


@no_alloc
def children_impurity(
    impurity: int, one: Any, terms: float, other: Any, other_terms: float, table: Floats
) -> float:
    """With one division where it can, since that is what a sweep waits for."""
    if impurity == GINI and min(one, other) > NO_WEIGHT:
        return float(one + other - (terms * other + other_terms * one) / (one * other))
    if impurity == VARIANCE and min(one, other) > NO_WEIGHT:
        return float(-(terms * terms * other + other_terms * other_terms * one) / (one * other))
    first = weighted_impurity(impurity, one, terms, table)
    return first + weighted_impurity(impurity, other, other_terms, table)


@no_alloc
def weight_and_impurity(data: Data, amounts: AnyArray, first: int, classes: int) -> tuple[Any, float]:
    """The weight and weighted impurity of a set of rows, whose amounts by class start at `first`."""
    if data.impurity == VARIANCE:
        size, deviation = amounts[first + WEIGHT & INDEX], float(amounts[first + DEVIATION & INDEX])
        return size, weighted_impurity(VARIANCE, size, deviation, data.table)
    weight, terms = 0, 0.0
    for label in range(classes):
        amount = amounts[first + label & INDEX]
        weight, terms = weight + amount, with_class(data, terms, amount)
    return weight, weighted_impurity(data.impurity, weight, terms, data.table)


@no_alloc
def weight_and_terms(data: Data, amounts: AnyArray, present: Ints) -> tuple[Any, float]:
    """The weight and the terms of a set of rows, whose amounts are by class of the table."""
    if data.impurity == VARIANCE:
        return amounts[WEIGHT], float(amounts[DEVIATION])
    weight, terms = 0, 0.0
    for label in present:
        weight, terms = weight + amounts[label], with_class(data, terms, amounts[label])
    return weight, terms


@no_alloc
def weight_of(weights: Floats | None, row: int) -> Any:
    """A row's weight. Numba compiles the callers twice, and the version for None counts in whole numbers."""
    if weights is None:
        return 1
    return weights[row]


@no_alloc
def by_ratio(rules: Rules) -> bool:
    return rules.pick in (BY_RATIO, BY_RATIO_FROM_AVERAGE)


@no_alloc
def score_split(
    data: Data,
    rules: Rules,
    scores: Scores,
    feature: int,
    decrease: float,
    weight: Any,
    known: Any,
    sizes: float,
) -> None:
    """`decrease` is in weighted impurity, and `sizes` sums the terms of the branches' weights."""
    scores.decrease[feature] = max(decrease, 0.0) / weight
    scores.score[feature] = scores.decrease[feature] - scores.penalty[feature]
    if by_ratio(rules):
        terms = sizes + term(ENTROPY, weight - known, data.table)
        split_info = weighted_impurity(ENTROPY, weight, terms, data.table) / weight
        scores.score[feature] = min(scores.score[feature] / split_info, 1.0) if split_info > 1e-12 else 0.0


@no_alloc
def sum_target(data: Data, counts: ClassCounts, scratch: Scratch, weights: Floats | None, rows: Ints) -> int:
    """Count the node's classes into `counts.node`, list them in `scratch.present`, and say how many."""
    if data.impurity == VARIANCE:
        sum_moments(data, counts, scratch, weights, rows)
        return 2
    classes = 0
    for key in rows:
        label = int(data.target[key & ROW_MASK])
        if scratch.local[label] >= classes or scratch.present[scratch.local[label]] != label:
            scratch.present[classes], scratch.local[label], counts.node[label] = label, classes, 0
            classes += 1
        counts.node[label] += weight_of(weights, key & ROW_MASK)
    return classes


@no_alloc
def sum_moments(
    data: Data, counts: ClassCounts, scratch: Scratch, weights: Floats | None, rows: Ints
) -> None:
    """Deviations are in units of the node's standard deviation, so that a tie is relative to it."""
    origin, weight, total, squares, rest = data.amounts[rows[0]], 0.0, 0.0, 0.0, 0.0
    for key in rows:
        weight += weight_of(weights, key & ROW_MASK)
        total += weight_of(weights, key & ROW_MASK) * (data.amounts[key & ROW_MASK] - origin)
    for key in rows:
        distance = data.amounts[key & ROW_MASK] - origin - total / weight
        scratch.deviation[key & ROW_MASK] = weight_of(weights, key & ROW_MASK) * distance
        squares += scratch.deviation[key & ROW_MASK] * distance
    unit = 1 / math.sqrt(squares / weight) if squares / weight > 0 else 0.0
    for key in rows:
        scratch.deviation[key & ROW_MASK] *= unit
        rest += scratch.deviation[key & ROW_MASK]
    scratch.moments[NODE_MEAN], scratch.moments[NODE_VARIANCE] = origin + total / weight, squares / weight
    scratch.present[WEIGHT], scratch.present[DEVIATION] = WEIGHT, DEVIATION
    counts.node[WEIGHT], counts.node[DEVIATION] = weight, rest


@no_alloc
def weight_and_errors(data: Data, counts: ClassCounts, scratch: Scratch, classes: int) -> tuple[float, float]:
    """The weight of a counted node, and how much of it disagrees with its majority."""
    if data.impurity == VARIANCE:
        return float(counts.node[WEIGHT]), 0.0
    weight, majority = 0.0, 0.0
    for label in scratch.present[:classes]:
        weight, majority = weight + counts.node[label], max(majority, float(counts.node[label]))
    return weight, weight - majority
