"""One pass over a node's rows in order of a numeric feature, which tries every cut."""

import math
from typing import Any, NamedTuple

from gaintree.engine.arrays import Floats, Ints
from gaintree.engine.kernels.criteria import mass_of_two, term, weigh
from gaintree.engine.kernels.marks import hot
from gaintree.engine.kernels.state import (
    CLASS_MASK,
    ENTROPY,
    ERROR,
    GINI,
    RANK_SHIFT,
    ROW_BITS,
    ROW_MASK,
    VARIANCE,
    Scratch,
    Tally,
)

NEXT_TO_NOTHING = 1e-17  # what is left of a running sum may be rounding alone
J48_APART = 1e-5  # J48 cuts only between values that are further apart
# The least mass, the weight and the rows below that cut, its ties, and the cuts that J48 tried.
Found = tuple[float, Any, int, int, int]


class Course(NamedTuple):
    table: Floats
    present: Ints
    keys: Ints
    numbers: Floats  # by rank; empty but for J48
    least: float  # the weight that each side needs
    tie: float
    bar: float  # only a mass below this counts


@hot
def move_row(
    impurity: int, table: Floats, tally: Tally, scratch: Scratch, label: int, weight: Any
) -> tuple[float, float]:
    """Count a row on the left, and say how that changes the terms of the left and of the right."""
    on_left = tally.left[label] + weight
    tally.left[label], on_right = on_left, tally.right[label] - on_left
    new_left, new_right = term(impurity, on_left, table), term(impurity, on_right, table)
    if isinstance(weight, float):  # a logarithm is worth keeping; a whole count's is looked up
        old_left, old_right = scratch.left_term[label], scratch.right_term[label]
        scratch.left_term[label], scratch.right_term[label] = new_left, new_right
    else:
        old_left, old_right = term(impurity, on_left - 1, table), term(impurity, on_right + 1, table)
    return new_left - old_left, new_right - old_right


@hot
def sweep(
    impurity: int,
    course: Course,
    tally: Tally,
    scratch: Scratch,
    weights: Floats | None,
    whole: tuple[Any, float],
) -> Found:
    """Where the impurity is a constant, the compiler leaves the others out of the loop."""
    if impurity == ENTROPY:
        return sweep_by(ENTROPY, course, tally, scratch, weights, whole)
    if impurity == GINI:
        return sweep_by(GINI, course, tally, scratch, weights, whole)
    if impurity == VARIANCE:
        return sweep_by(VARIANCE, course, tally, scratch, weights, whole)
    return sweep_by(impurity, course, tally, scratch, weights, whole)


@hot
def sweep_by(
    impurity: int,
    course: Course,
    tally: Tally,
    scratch: Scratch,
    weights: Floats | None,
    whole: tuple[Any, float],
) -> Found:
    """Move the rows from right to left in order of value, and score each place where the value changes.

    `tally.right` and `whole`, a weight and its terms, describe all the rows.
    """
    table, present, keys, numbers, least, tie, bar = course
    (above, right_terms), below, left_terms = whole, 0, 0.0
    best, best_below, position, ties, cuts = bar, below, 0, 0, 0
    log_below = log_above = 0.0
    for index in range(len(keys) - 1):
        key, following = keys[index], keys[index + 1]
        label, weight = key >> ROW_BITS & CLASS_MASK, weigh(weights, key & ROW_MASK)
        below += weight
        above -= weight
        if impurity == VARIANCE:
            left_terms += scratch.deviation[key & ROW_MASK]
            right_terms -= scratch.deviation[key & ROW_MASK]
        elif impurity == ERROR:
            tally.left[label] += weight
            left_terms, right_terms = max(left_terms, tally.left[label]), 0.0
            for other in present:
                right_terms = max(right_terms, tally.right[other] - tally.left[other])
        else:
            on_left, on_right = move_row(impurity, table, tally, scratch, label, weight)
            left_terms += on_left
            right_terms += on_right
        if impurity == ENTROPY and isinstance(weight, float):
            # The logarithms of an earlier cut give a lower bound (Gibbs' inequality), which rules out most.
            after = below * log_below + above * log_above - left_terms - right_terms
            if after <= best + tie or index == 0:
                log_below, log_above = math.log2(below), math.log2(max(above, weight * NEXT_TO_NOTHING))
                after = below * log_below + above * log_above - left_terms - right_terms
        else:
            after = mass_of_two(impurity, below, left_terms, above, right_terms, table)
        if after > best + tie and len(numbers) == 0:
            continue
        allowed = (key >> RANK_SHIFT != following >> RANK_SHIFT) & (min(below, above) >= least)
        if len(numbers):
            allowed &= (
                numbers[key >> RANK_SHIFT & ROW_MASK] + J48_APART
                < numbers[following >> RANK_SHIFT & ROW_MASK]
            )
            cuts += allowed
        if after <= best + tie and allowed:
            if after < best - tie:
                best, best_below, position, ties = after, below, index + 1, 0
            else:
                ties += 1
    return best, best_below, position, ties, cuts
