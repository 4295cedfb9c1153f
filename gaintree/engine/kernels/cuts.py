"""Find the best cut of a numeric feature."""

import math

from gaintree.engine.arrays import Floats, Ints
from gaintree.engine.kernels.criteria import mass, score_split, sum_up, term, weigh
from gaintree.engine.kernels.marks import hot
from gaintree.engine.kernels.state import (
    CANDIDATE,
    CLASS_MASK,
    DEVIATION,
    ENTROPY,
    GAP_RANK,
    NO_GAIN,
    RANK_SHIFT,
    ROW_BITS,
    ROW_MASK,
    TOO_FEW_ROWS,
    VARIANCE,
    Data,
    Rules,
    Scores,
    Scratch,
    Tally,
)
from gaintree.engine.kernels.sweep import Course, sweep

J48_LARGEST_MINIMUM = 25.0


@hot
def count_known(keys: Ints) -> int:
    """How many of the rows have a value."""
    known = len(keys)
    while known and keys[known - 1] >> RANK_SHIFT == GAP_RANK:
        known -= 1
    return known


@hot
def least_side(classes: int, rules: Rules, known: float) -> float:
    """The weight that each side of a cut needs."""
    share = 0.1 * known / classes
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
    to_beat: float,
) -> None:
    """A feature that cannot lower the mass by `to_beat` is left without a cut."""
    known, left, right = keys[: count_known(keys)], tally.left, tally.right
    impurity, table = data.impurity, data.table
    if len(known) == 0 or known[0] >> RANK_SHIFT == known[-1] >> RANK_SHIFT:
        return
    for label in present:
        left[label], right[label] = 0, tally.node[label]
    node_weight = sum_up(data, right, present)[0]
    for key in keys[len(known) :]:
        right[key >> ROW_BITS & CLASS_MASK] -= weigh(weights, key & ROW_MASK)
        if impurity == VARIANCE:
            right[DEVIATION] -= scratch.deviation[key & ROW_MASK]
    known_weight, right_terms = whole = sum_up(data, right, present)
    for label in present:
        scratch.left_term[label], scratch.right_term[label] = 0.0, term(impurity, right[label], table)
    before = mass(impurity, known_weight, right_terms, table)

    least, tie = least_side(data.classes, rules, known_weight) - rules.slack, rules.tie * node_weight
    numbers = data.numbers[data.place[feature] - 1] if rules.j48 else table[:0]
    course = Course(table, present, known, numbers, least, tie, before - to_beat)
    best, best_below, position, ties, cuts = sweep(impurity, course, tally, scratch, weights, whole)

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
