"""A slow and plain grower, which shares no code with the engine. A row is (cells, target, weight)."""

import math
from collections import Counter
from decimal import Decimal
from itertools import combinations, pairwise
from typing import NamedTuple

TIE, SLACK = 1e-10, 1e-9


class Way(NamedTuple):
    """One way to split on a feature."""

    threshold: float | None
    groups: list  # the values that take each branch
    parts: list  # the rows that do
    impurity_decrease: float


def total(rows):
    return sum(weight for _, _, weight in rows)


def counts(rows):
    found = Counter()
    for _, label, weight in rows:
        found[label] += weight
    return found


def bits(amounts):
    return -sum(n / sum(amounts) * math.log2(n / sum(amounts)) for n in amounts if n > 1e-12)


def mean(rows):
    return sum(y * weight for _, y, weight in rows) / total(rows)


def weighted_impurity(rows, model):
    """The weight of some rows times their impurity."""
    if not rows:
        return 0
    if model.regression:
        middle = mean(rows)
        return sum(weight * (y - middle) ** 2 for _, y, weight in rows)
    amounts, size = list(counts(rows).values()), total(rows)
    if model.recipe.criterion == "gini":
        return size * (1 - sum((n / size) ** 2 for n in amounts))
    return size - max(amounts) if model.recipe.criterion == "error" else size * bits(amounts)


def tie(rows, model):
    return TIE * weighted_impurity(rows, model) / total(rows) if model.regression else TIE


def groupings(rows, feature, model):
    values, recipe = model.features[feature].values, model.recipe
    rows_of = {value: found for value in values if (found := [r for r in rows if r[0][feature] == value])}
    if recipe.branching == "values":
        return [[[value] for value in values]]
    if recipe.branching == "one-vs-rest":
        return [[[one], [value for value in values if value != one]] for one in rows_of]
    if recipe.min_leaf and len(model.classes) <= 2:  # as in rpart, only the values in order are tried
        key = mean if model.regression else lambda part: counts(part)[0] / total(part)
        order = sorted(rows_of, key=lambda value: round(key(rows_of[value]), 9))
        firsts = [order[:size] for size in range(1, len(order))]
    else:
        firsts = [first for size in range(1, len(rows_of)) for first in combinations(rows_of, size)]
    return [sorted([sorted(first), sorted(rows_of.keys() - set(first))]) for first in firsts]


def divisions(rows, feature, model):
    if model.features[feature].values is not None:
        for groups in groupings(rows, feature, model):
            yield None, groups, [[row for row in rows if row[0][feature] in group] for group in groups]
        return
    for low, high in pairwise(sorted({cells[feature] for cells, _, _ in rows})):
        cut = float((Decimal(repr(low)) + Decimal(repr(high))) / 2)
        yield cut, [[], []], [[r for r in rows if (r[0][feature] <= cut) == side] for side in (True, False)]


def best_ways(rows, feature, model):
    """All that are equally good, the lowest cut or the first value first."""
    known, least = [row for row in rows if row[0][feature] is not None], (model.recipe.min_leaf or 0) - SLACK
    before = weighted_impurity(known, model)
    ways = [
        Way(
            cut, groups, parts, (before - sum(weighted_impurity(part, model) for part in parts)) / total(rows)
        )
        for cut, groups, parts in divisions(known, feature, model)
        if sum(bool(part) and total(part) >= least for part in parts) >= 2
    ]
    best = max((way.impurity_decrease for way in ways), default=0) - tie(rows, model)
    return [way for way in ways if way.impurity_decrease >= best]


def scores(rows, ways, model):
    """By candidate, given each feature's way to split."""
    if model.recipe.criterion != "gain-ratio":
        return {feature: way.impurity_decrease for feature, way in ways.items()}
    average = (
        sum(way.impurity_decrease for way in ways.values()) / len(ways)
        if ways and model.recipe.average_gain
        else 0
    )
    return {
        feature: way.impurity_decrease
        / bits([*map(total, way.parts), total(rows) - sum(map(total, way.parts))])
        for feature, way in ways.items()
        if way.impurity_decrease >= average - TIE
    }


def answer(rows, model):
    if model.regression:
        return mean(rows)
    class_weights = counts(rows)
    return next(
        name
        for label, name in enumerate(model.classes)
        if class_weights[label] >= max(class_weights.values()) - TIE
    )


def choose(rows, ways, model, depth):
    """The feature to split on, or None for a leaf."""
    recipe, class_weights, scored = model.recipe, counts(rows), scores(rows, ways, model)
    if model.regression:
        settled = len(class_weights) == 1 or total(rows) < 2 - SLACK
    else:
        settled = total(rows) - max(class_weights.values()) < 0.1 - SLACK
    if settled or not scored or depth == recipe.max_depth or total(rows) < (recipe.min_split or 0) - SLACK:
        return None
    least = -1 if recipe.criterion == "column-order" else max(scored.values()) - tie(rows, model)
    feature = next(feature for feature, score in scored.items() if score >= least)
    too_little = recipe.min_gain is not None and ways[feature].impurity_decrease <= recipe.min_gain + tie(
        rows, model
    )
    return None if too_little else feature


def branches(rows, feature, way):
    """The rows of each branch, with its share of those that lack the value."""
    for part in way.parts:
        share = total(part) / sum(map(total, way.parts))
        yield part and part + [
            (cells, y, weight * share) for cells, y, weight in rows if cells[feature] is None
        ]
