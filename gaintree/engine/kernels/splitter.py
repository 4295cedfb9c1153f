"""The splitter: score every feature at a node, and choose the best or make a leaf."""

import math
from typing import Any

import numpy as np

from gaintree.engine.arrays import Floats, Ints
from gaintree.engine.kernels import state
from gaintree.engine.kernels.compiler import no_alloc
from gaintree.engine.kernels.criteria import sum_target, weight_and_terms, weighted_impurity
from gaintree.engine.kernels.nominal_splits import clear_categories, count_categories, score_category, varies
from gaintree.engine.kernels.numeric_splits import score_cuts
from gaintree.engine.kernels.state import ClassCounts, Data, Rules, Scores, Scratch
from gaintree.engine.recipe import DEEPEST
from gaintree.engine.tree import NONE, Reason

ROUNDING = 1e-14
FEW_ROWS = 4
MARGIN = 4  # a split that is this many ties short of the leader is passed over
J48_BELOW_AVERAGE = 0.001  # how far below the average gain J48 still lets a feature win


@no_alloc
def score_features(
    data: Data,
    rules: Rules,
    counts: ClassCounts,
    scratch: Scratch,
    weights: Floats | None,
    order: Ints,
    span: tuple[int, int],
    classes: int,
    scores: Scores,
    winner_only: bool,
) -> None:
    """Fill in the gain table of a node whose target has been summed.

    With `winner_only`, a feature is left unscored once it is clear that it cannot win.
    """
    start, end = span
    rows, present = order[0][start:end], scratch.present[:classes]
    weight, terms = weight_and_terms(data, counts.node, present)
    enough = unbeatable(data, rules, weight, terms) if winner_only else math.inf
    racing, to_beat = winner_only and rules.pick == state.BY_DECREASE and not rules.j48, -math.inf
    # The smallest nodes are often split perfectly by an early feature, so they count a feature at a time.
    at_once = len(rows) > FEW_ROWS or enough == math.inf
    if at_once and len(data.first_slot) > 1:
        count_categories(data, counts, scratch, classes, weights, rows, (0, len(data.first_slot) - 1))
    for feature in range(len(data.place)):
        scores.status[feature], scores.position[feature], scores.ties[feature] = state.ONE_VALUE, 0, 0
        scores.decrease[feature] = scores.penalty[feature] = scores.score[feature] = 0.0
        place = data.place[feature]
        if data.numeric[feature]:
            keys = order[place][start:end]
            score_cuts(data, rules, counts, scratch, present, weights, keys, scores, feature, to_beat)
        elif at_once or varies(data, rows, place):
            if not at_once:
                count_categories(data, counts, scratch, classes, weights, rows, (place, place + 1))
            score_category(data, rules, counts, scratch, classes, weight, rows, scores, feature, to_beat)
        if scores.status[feature] != state.CANDIDATE:
            continue
        if scores.score[feature] >= enough:
            scores.status[feature + 1 :] = state.ONE_VALUE
            if at_once:
                clear_categories(data, counts, scratch, classes, rows)
            return
        if racing:
            to_beat = max(to_beat, (scores.score[feature] - MARGIN * rules.tie) * weight)
    if rules.pick == state.BY_RATIO_FROM_AVERAGE:
        least = average_gain(data, rules, scores) - (J48_BELOW_AVERAGE if rules.j48 else rules.tie)
        for feature in range(len(data.place)):
            gain = scores.decrease[feature] - scores.penalty[feature]
            if scores.status[feature] == state.CANDIDATE and gain < least:
                scores.status[feature] = state.BELOW_AVERAGE


@no_alloc
def unbeatable(data: Data, rules: Rules, weight: Any, terms: float) -> float:
    """A score that no later feature can beat. Most nodes are small, and many of those split perfectly."""
    if rules.pick != state.BY_DECREASE:
        return -math.inf if rules.pick == state.BY_ORDER else math.inf
    if data.impurity == state.VARIANCE:
        return 1.0 - ROUNDING
    return float(weighted_impurity(data.impurity, weight, terms, data.table) / weight - ROUNDING)


@no_alloc
def average_gain(data: Data, rules: Rules, scores: Scores) -> float:
    """Infinite when there is nothing to average, so that no feature reaches it."""
    total, count = 0.0, 0
    for feature in range(len(data.place)):
        column = data.place[feature]
        values = 0 if data.numeric[feature] else data.first_slot[column + 1] - data.first_slot[column] - 1
        if scores.status[feature] <= state.BELOW_AVERAGE and values < rules.many_values:
            total, count = total + scores.decrease[feature] - scores.penalty[feature], count + 1
    return total / count if count else math.inf


@no_alloc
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


@no_alloc
def winner(rules: Rules, scores: Scores) -> int:
    """The first of the candidates with the best score. For J48, a score must beat 0."""
    found, best = NONE, 0.0 if rules.j48 else -1.0
    for feature in range(len(scores.score)):
        if scores.status[feature] == state.CANDIDATE:
            if rules.pick == state.BY_ORDER:
                return feature
            if scores.score[feature] > best + rules.tie:
                found, best = feature, scores.score[feature]
    return found


@no_alloc
def choose(rules: Rules, scores: Scores, unit: float) -> tuple[int, int]:
    """The feature to split on, or NONE and why not. `unit` is 1, or in regression the node's variance."""
    feature, reason = winner(rules, scores), Reason.NO_CANDIDATE.value
    if feature != NONE:
        if unit * (scores.decrease[feature] - scores.penalty[feature] - rules.tie) <= rules.min_gain:
            return NONE, Reason.MIN_GAIN.value
        return feature, Reason.BEST.value
    for status in scores.status:
        if status <= state.BELOW_AVERAGE or status == state.NO_GAIN:
            return NONE, Reason.MIN_GAIN.value
        if status == state.TOO_FEW_ROWS:
            reason = Reason.MIN_LEAF.value
    return NONE, reason


def score_node(data: Data, rules: Rules, order: Ints, weights: Floats) -> Scores:
    """The gain table of the node that holds all of `data`. `weights` is empty when every row counts once."""
    scratch, scores, span = state.new_scratch(data), state.new_scores(data), (0, len(data.target))
    if len(weights) or data.impurity == state.VARIANCE:
        weights = weights if len(weights) else np.ones(span[1])
        weighted = state.new_counts(data, weights)
        classes = sum_target(data, weighted, scratch, weights, order[0])
        score_features(data, rules, weighted, scratch, weights, order, span, classes, scores, False)
    else:
        whole = state.new_counts(data, scratch.buffer)
        classes = sum_target(data, whole, scratch, None, order[0])
        score_features(data, rules, whole, scratch, None, order, span, classes, scores, False)
    return scores
