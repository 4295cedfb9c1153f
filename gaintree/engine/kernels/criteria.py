"""How impure a set of rows is, and what a split of it scores.

A set's *mass* is its weight times its impurity. It follows from the set's weight and its *terms*. For entropy
and Gini these are a sum with one term for each class, so moving a row across a cut changes two of them,
however many classes there are. For the error they are the weight of the majority. For the variance they are
the sum of the deviations, and the mass leaves out the sum of their squares, which no split changes.
"""

import math
from typing import Any

import numpy as np

from gaintree.engine.arrays import Amounts, Floats, Ints
from gaintree.engine.kernels.marks import hot
from gaintree.engine.kernels.state import (
    BY_RATIO,
    BY_RATIO_FROM_AVERAGE,
    DEVIATION,
    ENTROPY,
    ERROR,
    GINI,
    INDEX,
    VARIANCE,
    WEIGHT,
    Data,
    Rules,
    Scores,
)

NO_WEIGHT = 1e-12  # what is left of a running sum may be rounding alone


def whole_terms(impurity: int, most: int) -> Floats:
    """The `table` of `term`."""
    counts = np.arange(most + 1.0)
    return counts * (np.log2(np.maximum(counts, 1)) if impurity == ENTROPY else counts)


@hot
def term(impurity: int, amount: Any, table: Floats) -> float:
    """x log2 x for entropy, and x squared for Gini; looked up for a whole count."""
    if not isinstance(amount, float):
        return float(table[int(amount) & INDEX])
    if impurity != ENTROPY:
        return amount * amount
    return amount * math.log2(amount) if amount > 0 else 0.0


@hot
def with_class(data: Data, terms: float, amount: Any) -> float:
    """The terms of a set that has one more class."""
    if data.impurity == ERROR:
        return max(terms, float(amount))
    return terms + term(data.impurity, amount, data.table)


@hot
def mass(impurity: int, weight: Any, terms: float, table: Floats) -> float:
    if impurity == ENTROPY:
        return term(impurity, weight, table) - terms
    if impurity == ERROR:
        return float(weight - terms)
    if weight <= NO_WEIGHT:
        return 0.0
    return float(weight - terms / weight if impurity == GINI else -terms * terms / weight)


@hot
def mass_of_two(
    impurity: int, one: Any, terms: float, other: Any, other_terms: float, table: Floats
) -> float:
    """With one division where it can, since that is what a sweep waits for."""
    if impurity == GINI and min(one, other) > NO_WEIGHT:
        return float(one + other - (terms * other + other_terms * one) / (one * other))
    if impurity == VARIANCE and min(one, other) > NO_WEIGHT:
        return float(-(terms * terms * other + other_terms * other_terms * one) / (one * other))
    return mass(impurity, one, terms, table) + mass(impurity, other, other_terms, table)


@hot
def measure(data: Data, amounts: Amounts, first: int, classes: int) -> tuple[Any, float]:
    """The weight and the mass of a set of rows, whose amounts by class start at `first`."""
    if data.impurity == VARIANCE:
        size, deviation = amounts[first + WEIGHT & INDEX], float(amounts[first + DEVIATION & INDEX])
        return size, mass(VARIANCE, size, deviation, data.table)
    weight, terms = 0, 0.0
    for label in range(classes):
        amount = amounts[first + label & INDEX]
        weight, terms = weight + amount, with_class(data, terms, amount)
    return weight, mass(data.impurity, weight, terms, data.table)


@hot
def sum_up(data: Data, amounts: Amounts, present: Ints) -> tuple[Any, float]:
    """The weight and the terms of a set of rows, whose amounts are by class of the table."""
    if data.impurity == VARIANCE:
        return amounts[WEIGHT], float(amounts[DEVIATION])
    weight, terms = 0, 0.0
    for label in present:
        weight, terms = weight + amounts[label], with_class(data, terms, amounts[label])
    return weight, terms


@hot
def weigh(weights: Floats | None, row: int) -> Any:
    """A row's weight. Numba compiles the callers twice, and the version for None counts in whole numbers."""
    if weights is None:
        return 1
    return weights[row]


@hot
def by_ratio(rules: Rules) -> bool:
    return rules.pick in (BY_RATIO, BY_RATIO_FROM_AVERAGE)


@hot
def score_split(
    data: Data, rules: Rules, scores: Scores, feature: int, fall: float, weight: Any, known: Any, sizes: float
) -> None:
    """Score a split that lowers the mass by `fall`. `sizes` sums the terms of its branches' weights."""
    scores.fall[feature] = max(fall, 0.0) / weight
    scores.score[feature] = scores.fall[feature] - scores.penalty[feature]
    if by_ratio(rules):
        split_info = (
            mass(ENTROPY, weight, sizes + term(ENTROPY, weight - known, data.table), data.table) / weight
        )
        scores.score[feature] = min(scores.score[feature] / split_info, 1.0) if split_info > 1e-12 else 0.0
