"""Find the best cut of a numeric feature."""

import math

from webapp.engine.arrays import Floats, Ints
from webapp.engine.kernels.criteria import mass, term, weigh
from webapp.engine.kernels.marks import hot
from webapp.engine.kernels.state import (
    CANDIDATE,
    CLASS_MASK,
    GAP_RANK,
    ONE_VALUE,
    RANK_SHIFT,
    ROW_BITS,
    ROW_MASK,
    SLACK,
    TIE,
    TOO_FEW_ROWS,
    Data,
    Rules,
    Scores,
    Tally,
)


@hot
def count_known(keys: Ints) -> int:
    """How many of the rows have a value."""
    known = len(keys)
    while known and keys[known - 1] >> RANK_SHIFT == GAP_RANK:
        known -= 1
    return known


@hot
def score_cuts(
    data: Data,
    rules: Rules,
    tally: Tally,
    present: Ints,
    weights: Floats | None,
    keys: Ints,
    scores: Scores,
    feature: int,
) -> None:
    """Move the rows from right to left in order of value, and score each place where the value changes."""
    known, left, right, table = keys[: count_known(keys)], tally.left, tally.right, data.table
    scores.standing[feature], scores.gain[feature], scores.position[feature] = ONE_VALUE, 0.0, 0
    if len(known) == 0 or known[0] >> RANK_SHIFT == known[-1] >> RANK_SHIFT:
        return

    node_weight = 0
    for label in present:
        left[label], right[label] = 0, tally.node[label]
        node_weight += tally.node[label]
    for key in keys[len(known) :]:
        right[key >> ROW_BITS & CLASS_MASK] -= weigh(weights, key & ROW_MASK)
    below, above, left_terms, right_terms = 0, 0, 0.0, 0.0
    for label in present:
        above += right[label]
        right_terms += term(right[label], table)
    before = mass(above, right_terms, table)

    least, tie = rules.min_leaf - SLACK, TIE * node_weight
    best, position, ties = math.inf, 0, 0
    for index in range(len(known) - 1):
        key = known[index]
        label, weight = key >> ROW_BITS & CLASS_MASK, weigh(weights, key & ROW_MASK)
        on_left, on_right = left[label], right[label]
        left[label], right[label] = on_left + weight, on_right - weight
        left_terms += term(on_left + weight, table) - term(on_left, table)
        right_terms += term(on_right - weight, table) - term(on_right, table)
        below += weight
        above -= weight
        after = mass(below, left_terms, table) + mass(above, right_terms, table)
        if after <= best + tie and key >> RANK_SHIFT != known[index + 1] >> RANK_SHIFT:
            if below < least or above < least:
                continue
            if after < best - tie:
                best, position, ties = after, index + 1, 0
            else:
                ties += 1

    scores.standing[feature] = CANDIDATE if position else TOO_FEW_ROWS
    scores.gain[feature] = max(before - best, 0.0) / node_weight
    scores.position[feature], scores.tied_cuts[feature] = position, ties
