"""Decide what becomes of one node."""

from webapp.engine.arrays import Floats, Ints
from webapp.engine.kernels.categories import score_values, tally_categories
from webapp.engine.kernels.criteria import weigh
from webapp.engine.kernels.cuts import score_cuts
from webapp.engine.kernels.marks import hot
from webapp.engine.kernels.state import (
    CANDIDATE,
    ROW_MASK,
    SLACK,
    TIE,
    TOO_FEW_ROWS,
    Data,
    Rules,
    Scores,
    Scratch,
    Tally,
    new_scores,
    new_scratch,
    new_tally,
)
from webapp.engine.recipe import DEEPEST
from webapp.engine.tree import NONE, Reason

NEARLY_PURE = 0.1  # a node is a leaf when less weight than this disagrees with its majority


@hot
def tally_classes(data: Data, tally: Tally, scratch: Scratch, weights: Floats | None, rows: Ints) -> int:
    """Count the node's classes into `tally.node`, list them in `scratch.present`, and say how many."""
    classes = 0
    for key in rows:
        label = data.target[key & ROW_MASK]
        if scratch.local[label] >= classes or scratch.present[scratch.local[label]] != label:
            scratch.present[classes], scratch.local[label], tally.node[label] = label, classes, 0
            classes += 1
        tally.node[label] += weigh(weights, key & ROW_MASK)
    return classes


@hot
def score_features(
    data: Data,
    rules: Rules,
    tally: Tally,
    scratch: Scratch,
    weights: Floats | None,
    order: Ints,
    span: tuple[int, int],
    classes: int,
    scores: Scores,
) -> None:
    """Fill in the gain table of a node whose classes have been tallied."""
    start, end = span
    rows, present = order[0][start:end], scratch.present[:classes]
    if len(data.first_slot) > 1:
        tally_categories(data, tally, scratch, classes, weights, rows)
    for feature in range(len(data.place)):
        if data.numeric[feature]:
            keys = order[data.place[feature]][start:end]
            score_cuts(data, rules, tally, present, weights, keys, scores, feature)
        else:
            score_values(data, rules, tally, classes, rows, scores, feature)


@hot
def reason_to_stop(rules: Rules, classes: int, weight: float, majority: float, depth: int) -> int:
    """Why a node is a leaf whatever its gain table says; BEST if there is no such reason."""
    if classes == 1:
        return Reason.PURE.value
    if weight - majority < NEARLY_PURE - SLACK:
        return Reason.NEARLY_PURE.value
    if depth >= rules.max_depth:
        return Reason.MAX_DEPTH.value
    if depth >= DEEPEST:
        return Reason.DEPTH_LIMIT.value
    if weight < rules.min_split - SLACK:
        return Reason.MIN_SPLIT.value
    return Reason.BEST.value


@hot
def is_best(scores: Scores, feature: int, best: float) -> bool:
    return bool(scores.standing[feature] == CANDIDATE and scores.gain[feature] >= best - TIE)


@hot
def best_score(scores: Scores) -> float:
    best = -1.0
    for feature in range(len(scores.gain)):
        if scores.standing[feature] == CANDIDATE:
            best = max(best, scores.gain[feature])
    return best


@hot
def choose(rules: Rules, scores: Scores) -> tuple[int, int]:
    """The first of the features with the best score, or NONE and the reason for a leaf."""
    best, reason = best_score(scores), Reason.NO_CANDIDATE.value
    for feature in range(len(scores.gain)):
        if is_best(scores, feature, best):
            if scores.gain[feature] <= rules.min_gain + TIE:
                return NONE, Reason.MIN_GAIN.value
            return feature, Reason.BEST.value
        if scores.standing[feature] == TOO_FEW_ROWS:
            reason = Reason.MIN_LEAF.value
    return NONE, reason


def score_node(data: Data, rules: Rules, order: Ints, weights: Floats) -> Scores:
    """The gain table of the node that holds all of `data`. `weights` is empty when every row counts once."""
    scratch, scores, span = new_scratch(data), new_scores(data), (0, len(data.target))
    if len(weights):
        shares = new_tally(data, weights)
        classes = tally_classes(data, shares, scratch, weights, order[0])
        score_features(data, rules, shares, scratch, weights, order, span, classes, scores)
    else:
        counts = new_tally(data, scratch.buffer)
        classes = tally_classes(data, counts, scratch, None, order[0])
        score_features(data, rules, counts, scratch, None, order, span, classes, scores)
    return scores
