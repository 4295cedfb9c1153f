"""Find the best cut of a numeric feature, in one sweep over its sorted rows."""

import math
from typing import Any, NamedTuple

from gaintree.engine.arrays import Floats, Ints
from gaintree.engine.kernels.compiler import no_alloc
from gaintree.engine.kernels.criteria import (
    children_impurity,
    score_split,
    term,
    weight_and_terms,
    weight_of,
    weighted_impurity,
)
from gaintree.engine.kernels.state import (
    CANDIDATE,
    CLASS_MASK,
    DEVIATION,
    ENTROPY,
    ERROR,
    GINI,
    MISSING_RANK,
    NO_GAIN,
    RANK_SHIFT,
    ROW_BITS,
    ROW_MASK,
    TOO_FEW_ROWS,
    VARIANCE,
    ClassCounts,
    Data,
    Rules,
    Scores,
    Scratch,
)

J48_LARGEST_MINIMUM = 25.0
NEXT_TO_NOTHING = 1e-17  # what is left of a running sum may be rounding alone
J48_APART = 1e-5  # J48 cuts only between values that are further apart
# The least weighted impurity, the weight and the rows below that cut, its ties, and the cuts that J48 tried.
BestCut = tuple[float, Any, int, int, int]


@no_alloc
def count_known(keys: Ints) -> int:
    """How many of the rows have a value."""
    known = len(keys)
    while known and keys[known - 1] >> RANK_SHIFT == MISSING_RANK:
        known -= 1
    return known


@no_alloc
def least_side(classes: int, rules: Rules, known: float) -> float:
    """The weight that each side of a cut needs."""
    share = 0.1 * known / classes
    return min(share, J48_LARGEST_MINIMUM) if rules.j48 and share > rules.min_leaf else rules.min_leaf


@no_alloc
def score_cuts(
    data: Data,
    rules: Rules,
    counts: ClassCounts,
    scratch: Scratch,
    present: Ints,
    weights: Floats | None,
    keys: Ints,
    scores: Scores,
    feature: int,
    to_beat: float,
) -> None:
    """A feature that cannot lower the weighted impurity by `to_beat` is left without a cut."""
    known, left, right = keys[: count_known(keys)], counts.left, counts.right
    impurity, table = data.impurity, data.table
    if len(known) == 0 or known[0] >> RANK_SHIFT == known[-1] >> RANK_SHIFT:
        return
    for label in present:
        left[label], right[label] = 0, counts.node[label]
    node_weight = weight_and_terms(data, right, present)[0]
    for key in keys[len(known) :]:
        right[key >> ROW_BITS & CLASS_MASK] -= weight_of(weights, key & ROW_MASK)
        if impurity == VARIANCE:
            right[DEVIATION] -= scratch.deviation[key & ROW_MASK]
    known_weight, right_terms = whole = weight_and_terms(data, right, present)
    for label in present:
        scratch.left_term[label], scratch.right_term[label] = 0.0, term(impurity, right[label], table)
    before = weighted_impurity(impurity, known_weight, right_terms, table)

    least, tie = least_side(data.classes, rules, known_weight) - rules.slack, rules.tie * node_weight
    numbers = data.numbers[data.place[feature] - 1] if rules.j48 else table[:0]
    inputs = SweepInput(table, present, known, numbers, least, tie, before - to_beat)
    best, best_below, position, ties, cuts = sweep(impurity, inputs, counts, scratch, weights, whole)

    scores.status[feature] = TOO_FEW_ROWS
    if position == 0 or (rules.j48 and len(known) < 2 * least):
        return
    scores.status[feature], scores.position[feature], scores.ties[feature] = CANDIDATE, position, ties
    if rules.j48 and impurity == ENTROPY:
        scores.penalty[feature] = math.log2(cuts) / node_weight
        if (before - best) / node_weight - scores.penalty[feature] < rules.tie:
            scores.status[feature] = NO_GAIN
    sizes = term(impurity, best_below, table) + term(impurity, known_weight - best_below, table)
    score_split(data, rules, scores, feature, before - best, node_weight, known_weight, sizes)


class SweepInput(NamedTuple):
    table: Floats
    present: Ints
    keys: Ints
    numbers: Floats  # by rank; empty but for J48
    least: float  # the weight that each side needs
    tie: float
    bound: float  # only a weighted impurity below this counts


@no_alloc
def move_row(
    impurity: int, table: Floats, counts: ClassCounts, scratch: Scratch, label: int, weight: Any
) -> tuple[float, float]:
    """Count a row on the left, and say how that changes the terms of the left and of the right."""
    on_left = counts.left[label] + weight
    counts.left[label], on_right = on_left, counts.right[label] - on_left
    new_left, new_right = term(impurity, on_left, table), term(impurity, on_right, table)
    if isinstance(weight, float):  # a logarithm is worth keeping; a whole count's is looked up
        old_left, old_right = scratch.left_term[label], scratch.right_term[label]
        scratch.left_term[label], scratch.right_term[label] = new_left, new_right
    else:
        old_left, old_right = term(impurity, on_left - 1, table), term(impurity, on_right + 1, table)
    return new_left - old_left, new_right - old_right


@no_alloc
def sweep(
    impurity: int,
    inputs: SweepInput,
    counts: ClassCounts,
    scratch: Scratch,
    weights: Floats | None,
    whole: tuple[Any, float],
) -> BestCut:
    """Where the impurity is a constant, the compiler leaves the others out of the loop."""
    if impurity == ENTROPY:
        return sweep_by(ENTROPY, inputs, counts, scratch, weights, whole)
    if impurity == GINI:
        return sweep_by(GINI, inputs, counts, scratch, weights, whole)
    if impurity == VARIANCE:
        return sweep_by(VARIANCE, inputs, counts, scratch, weights, whole)
    return sweep_by(impurity, inputs, counts, scratch, weights, whole)


@no_alloc
def sweep_by(
    impurity: int,
    inputs: SweepInput,
    counts: ClassCounts,
    scratch: Scratch,
    weights: Floats | None,
    whole: tuple[Any, float],
) -> BestCut:
    """Move the rows from right to left in order of value, and score each place where the value changes.

    `counts.right` and `whole`, a weight and its terms, describe all the rows.
    """
    table, present, keys, numbers, least, tie, bound = inputs
    (above, right_terms), below, left_terms = whole, 0, 0.0
    best, best_below, position, ties, cuts = bound, below, 0, 0, 0
    log_below = log_above = 0.0
    for index in range(len(keys) - 1):
        key, following = keys[index], keys[index + 1]
        label, weight = key >> ROW_BITS & CLASS_MASK, weight_of(weights, key & ROW_MASK)
        below += weight
        above -= weight
        if impurity == VARIANCE:
            left_terms += scratch.deviation[key & ROW_MASK]
            right_terms -= scratch.deviation[key & ROW_MASK]
        elif impurity == ERROR:
            counts.left[label] += weight
            left_terms, right_terms = max(left_terms, counts.left[label]), 0.0
            for other in present:
                right_terms = max(right_terms, counts.right[other] - counts.left[other])
        else:
            on_left, on_right = move_row(impurity, table, counts, scratch, label, weight)
            left_terms += on_left
            right_terms += on_right
        if impurity == ENTROPY and isinstance(weight, float):
            # The logarithms of an earlier cut give a lower bound (Gibbs' inequality), which rules out most.
            after = below * log_below + above * log_above - left_terms - right_terms
            if after <= best + tie or index == 0:
                log_below, log_above = math.log2(below), math.log2(max(above, weight * NEXT_TO_NOTHING))
                after = below * log_below + above * log_above - left_terms - right_terms
        else:
            after = children_impurity(impurity, below, left_terms, above, right_terms, table)
        if after > best + tie and len(numbers) == 0:
            continue
        allowed = (key >> RANK_SHIFT != following >> RANK_SHIFT) & (min(below, above) >= least)
        if len(numbers):
            lower, upper = numbers[key >> RANK_SHIFT & ROW_MASK], numbers[following >> RANK_SHIFT & ROW_MASK]
            allowed &= lower + J48_APART < upper
            cuts += allowed
        if after <= best + tie and allowed:
            if after < best - tie:
                best, best_below, position, ties = after, below, index + 1, 0
            else:
                ties += 1
    return best, best_below, position, ties, cuts
