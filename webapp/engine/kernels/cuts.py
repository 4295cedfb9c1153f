"""Find the best cut of a numeric feature."""

import math
from typing import Any

from webapp.engine.arrays import Amounts, Floats, Ints
from webapp.engine.kernels.criteria import mass, score_split, term, weigh
from webapp.engine.kernels.marks import hot
from webapp.engine.kernels.state import (
    CANDIDATE,
    CLASS_MASK,
    DEVIATION,
    ENTROPY,
    ERROR,
    GAP_RANK,
    NO_GAIN,
    RANK_SHIFT,
    ROW_BITS,
    ROW_MASK,
    TOO_FEW_ROWS,
    VARIANCE,
    WEIGHT,
    Data,
    Rules,
    Scores,
    Scratch,
    Tally,
)

J48_APART = 1e-5  # J48 cuts only between values that are further apart
J48_LARGEST_MINIMUM = 25.0


@hot
def count_known(keys: Ints) -> int:
    """How many of the rows have a value."""
    known = len(keys)
    while known and keys[known - 1] >> RANK_SHIFT == GAP_RANK:
        known -= 1
    return known


@hot
def sum_up(data: Data, amounts: Amounts, present: Ints) -> tuple[Any, float]:
    """The weight and the terms of the rows on one side."""
    if data.impurity == VARIANCE:
        return amounts[WEIGHT], float(amounts[DEVIATION])
    weight, terms = 0, 0.0
    for label in present:
        weight += amounts[label]
        if data.impurity == ERROR:
            terms = max(terms, float(amounts[label]))
        else:
            terms += term(data.impurity, amounts[label], data.table)
    return weight, terms


@hot
def least_side(data: Data, rules: Rules, known: float) -> float:
    """The weight that each side of a cut needs."""
    share = 0.1 * known / data.classes
    return min(share, J48_LARGEST_MINIMUM) if rules.j48 and share > rules.min_leaf else rules.min_leaf


@hot
def score_cuts(
    data: Data,
    rules: Rules,
    tally: Tally,
    scratch: Scratch,
    present: Ints,
    weights: Floats | None,
    keys: Ints,
    scores: Scores,
    feature: int,
) -> None:
    """Move the rows from right to left in order of value, and score each place where the value changes."""
    known, left, right, impurity, table = (
        keys[: count_known(keys)],
        tally.left,
        tally.right,
        data.impurity,
        data.table,
    )
    if len(known) == 0 or known[0] >> RANK_SHIFT == known[-1] >> RANK_SHIFT:
        return
    for label in present:
        left[label], right[label] = 0, tally.node[label]
    node_weight = sum_up(data, right, present)[0]
    for key in keys[len(known) :]:
        right[key >> ROW_BITS & CLASS_MASK] -= weigh(weights, key & ROW_MASK)
        if impurity == VARIANCE:
            right[DEVIATION] -= scratch.deviation[key & ROW_MASK]
    known_weight, right_terms = sum_up(data, right, present)
    left_term, right_term = scratch.left_term, scratch.right_term
    for label in present:
        left_term[label], right_term[label] = 0.0, term(impurity, right[label], table)
    before = mass(impurity, known_weight, right_terms, table)

    least, tie = least_side(data, rules, known_weight) - rules.slack, rules.tie * node_weight
    below, above, left_terms = 0, known_weight, 0.0
    best, best_below, position, ties, cuts = math.inf, below, 0, 0, 0
    for index in range(len(known) - 1):
        key, following = known[index], known[index + 1]
        label, weight = key >> ROW_BITS & CLASS_MASK, weigh(weights, key & ROW_MASK)
        below += weight
        above -= weight
        if impurity == VARIANCE:
            left_terms += scratch.deviation[key & ROW_MASK]
            right_terms -= scratch.deviation[key & ROW_MASK]
        else:
            on_left, on_right = left[label] + weight, right[label] - weight
            left[label], right[label] = on_left, on_right
            if impurity == ERROR:
                left_terms, right_terms = max(left_terms, left[label]), sum_up(data, right, present)[1]
            else:
                new_left, new_right = term(impurity, on_left, table), term(impurity, on_right, table)
                left_terms += new_left - left_term[label]
                right_terms += new_right - right_term[label]
                left_term[label], right_term[label] = new_left, new_right
        if rules.j48:
            numbers = data.numbers[data.place[feature] - 1]
            if (
                numbers[key & ROW_MASK] + J48_APART >= numbers[following & ROW_MASK]
                or min(below, above) < least
            ):
                continue
            cuts += 1
        after = mass(impurity, below, left_terms, table) + mass(impurity, above, right_terms, table)
        if (
            after <= best + tie
            and key >> RANK_SHIFT != following >> RANK_SHIFT
            and min(below, above) >= least
        ):
            if after < best - tie:
                best, best_below, position, ties = after, below, index + 1, 0
            else:
                ties += 1

    scores.standing[feature] = TOO_FEW_ROWS
    if position == 0 or (rules.j48 and len(known) < 2 * least):
        return
    scores.standing[feature], scores.position[feature], scores.ties[feature] = CANDIDATE, position, ties
    if rules.j48 and impurity == ENTROPY:
        scores.penalty[feature] = math.log2(cuts) / node_weight
        if (before - best) / node_weight - scores.penalty[feature] < rules.tie:
            scores.standing[feature] = NO_GAIN
    sizes = term(impurity, best_below, table) + term(impurity, known_weight - best_below, table)
    score_split(data, rules, scores, feature, before - best, node_weight, known_weight, sizes)
