"""Decide what becomes of one node."""

import math
from typing import Any

import numpy as np

from gaintree.engine.arrays import Floats, Ints
from gaintree.engine.kernels.compiler import hot
from gaintree.engine.kernels.criteria import mass, sum_up, tally_target
from gaintree.engine.kernels.nominal_splits import clear_categories, score_category, tally_categories, varies
from gaintree.engine.kernels.numeric_splits import score_cuts
from gaintree.engine.kernels.state import (
    BELOW_AVERAGE,
    BY_FALL,
    BY_ORDER,
    BY_RATIO_FROM_AVERAGE,
    CANDIDATE,
    NO_GAIN,
    ONE_VALUE,
    TOO_FEW_ROWS,
    VARIANCE,
    Data,
    Rules,
    Scores,
    Scratch,
    Tally,
    new_scores,
    new_scratch,
    new_tally,
)
from gaintree.engine.recipe import DEEPEST
from gaintree.engine.tree import NONE, Reason

ROUNDING = 1e-14
FEW_ROWS = 4
MARGIN = 4  # a split that is this many ties short of the leader is passed over
J48_BELOW_AVERAGE = 0.001  # how far below the average gain J48 still lets a feature win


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
    winner_only: bool,
) -> None:
    """Fill in the gain table of a node whose target has been tallied.

    With `winner_only`, a feature is left unscored once it is clear that it cannot win.
    """
    start, end = span
    rows, present = order[0][start:end], scratch.present[:classes]
    weight, terms = sum_up(data, tally.node, present)
    enough = unbeatable(data, rules, weight, terms) if winner_only else math.inf
    racing, to_beat = winner_only and rules.pick == BY_FALL and not rules.j48, -math.inf
    # The smallest nodes are often settled by an early feature, and count for one feature at a time.
    at_once = len(rows) > FEW_ROWS or enough == math.inf
    if at_once and len(data.first_slot) > 1:
        tally_categories(data, tally, scratch, classes, weights, rows, (0, len(data.first_slot) - 1))
    for feature in range(len(data.place)):
        scores.standing[feature], scores.position[feature], scores.ties[feature] = ONE_VALUE, 0, 0
        scores.fall[feature] = scores.penalty[feature] = scores.score[feature] = 0.0
        place = data.place[feature]
        if data.numeric[feature]:
            keys = order[place][start:end]
            score_cuts(data, rules, tally, scratch, present, weights, keys, scores, feature, to_beat)
        elif at_once or varies(data, rows, place):
            if not at_once:
                tally_categories(data, tally, scratch, classes, weights, rows, (place, place + 1))
            score_category(data, rules, tally, scratch, classes, weight, rows, scores, feature, to_beat)
        if scores.standing[feature] != CANDIDATE:
            continue
        if scores.score[feature] >= enough:
            scores.standing[feature + 1 :] = ONE_VALUE
            if at_once:
                clear_categories(data, tally, scratch, classes, rows)
            return
        if racing:
            to_beat = max(to_beat, (scores.score[feature] - MARGIN * rules.tie) * weight)
    if rules.pick == BY_RATIO_FROM_AVERAGE:
        least = average_gain(data, rules, scores) - (J48_BELOW_AVERAGE if rules.j48 else rules.tie)
        for feature in range(len(data.place)):
            if (
                scores.standing[feature] == CANDIDATE
                and scores.fall[feature] - scores.penalty[feature] < least
            ):
                scores.standing[feature] = BELOW_AVERAGE


@hot
def unbeatable(data: Data, rules: Rules, weight: Any, terms: float) -> float:
    """A score that no later feature can beat. Most nodes are small, and many of those split perfectly."""
    if rules.pick != BY_FALL:
        return -math.inf if rules.pick == BY_ORDER else math.inf
    impurity = 1.0 if data.impurity == VARIANCE else mass(data.impurity, weight, terms, data.table) / weight
    return float(impurity - ROUNDING)


@hot
def average_gain(data: Data, rules: Rules, scores: Scores) -> float:
    """Infinite when there is nothing to average, so that no feature reaches it."""
    total, count = 0.0, 0
    for feature in range(len(data.place)):
        column = data.place[feature]
        values = 0 if data.numeric[feature] else data.first_slot[column + 1] - data.first_slot[column] - 1
        if scores.standing[feature] <= BELOW_AVERAGE and values < rules.many_values:
            total, count = total + scores.fall[feature] - scores.penalty[feature], count + 1
    return total / count if count else math.inf


@hot
def reason_to_stop(rules: Rules, pure: bool, weight: float, errors: float, depth: int) -> int:
    """Why a node is a leaf whatever its gain table says; BEST if there is no such reason."""
    if pure:
        return Reason.PURE.value
    if errors < rules.purity:
        return Reason.NEARLY_PURE.value
    if depth >= rules.max_depth:
        return Reason.MAX_DEPTH.value
    if depth >= DEEPEST:
        return Reason.DEPTH_LIMIT.value
    if weight < rules.min_split - rules.slack:
        return Reason.MIN_SPLIT.value
    return Reason.BEST.value


@hot
def winner(rules: Rules, scores: Scores) -> int:
    """The first of the candidates with the best score. For J48, a score must beat 0."""
    found, best = NONE, 0.0 if rules.j48 else -1.0
    for feature in range(len(scores.score)):
        if scores.standing[feature] == CANDIDATE:
            if rules.pick == BY_ORDER:
                return feature
            if scores.score[feature] > best + rules.tie:
                found, best = feature, scores.score[feature]
    return found


@hot
def choose(rules: Rules, scores: Scores, unit: float) -> tuple[int, int]:
    """The feature to split on, or NONE and why not. `unit` is 1, or in regression the node's variance."""
    feature, reason = winner(rules, scores), Reason.NO_CANDIDATE.value
    if feature != NONE:
        if unit * (scores.fall[feature] - scores.penalty[feature] - rules.tie) <= rules.min_gain:
            return NONE, Reason.MIN_GAIN.value
        return feature, Reason.BEST.value
    for standing in scores.standing:
        if standing <= BELOW_AVERAGE or standing == NO_GAIN:
            return NONE, Reason.MIN_GAIN.value
        if standing == TOO_FEW_ROWS:
            reason = Reason.MIN_LEAF.value
    return NONE, reason


def score_node(data: Data, rules: Rules, order: Ints, weights: Floats) -> Scores:
    """The gain table of the node that holds all of `data`. `weights` is empty when every row counts once."""
    scratch, scores, span = new_scratch(data), new_scores(data), (0, len(data.target))
    if len(weights) or data.impurity == VARIANCE:
        weights = weights if len(weights) else np.ones(span[1])
        shares = new_tally(data, weights)
        classes = tally_target(data, shares, scratch, weights, order[0])
        score_features(data, rules, shares, scratch, weights, order, span, classes, scores, False)
    else:
        counts = new_tally(data, scratch.buffer)
        classes = tally_target(data, counts, scratch, None, order[0])
        score_features(data, rules, counts, scratch, None, order, span, classes, scores, False)
    return scores
