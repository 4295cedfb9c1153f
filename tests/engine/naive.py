"""A slow and plain grower, which shares no code with the engine. A row is (cells, class, weight)."""

import math
from collections import Counter
from decimal import Decimal
from itertools import pairwise

TIE, SLACK = 1e-10, 1e-9


def total(rows):
    return sum(weight for _, _, weight in rows)


def counts(rows):
    found = Counter()
    for _, label, weight in rows:
        found[label] += weight
    return found


def entropy(rows):
    return -sum(n / total(rows) * math.log2(n / total(rows)) for n in counts(rows).values())


def splits(rows, feature, values):
    """Every way to split the rows that know the feature, as (threshold, parts)."""
    if values is not None:
        yield None, [[row for row in rows if row[0][feature] == value] for value in values]
        return
    for low, high in pairwise(sorted({cells[feature] for cells, _, _ in rows})):
        cut = float((Decimal(repr(low)) + Decimal(repr(high))) / 2)
        yield cut, [[row for row in rows if (row[0][feature] <= cut) == side] for side in (True, False)]


def best_split(rows, feature, values, min_leaf):
    known, best = [row for row in rows if row[0][feature] is not None], None
    for threshold, parts in splits(known, feature, values):
        if sum(bool(part) and total(part) >= min_leaf - SLACK for part in parts) >= 2:
            gain = (total(known) * entropy(known) - sum(total(p) * entropy(p) for p in parts)) / total(rows)
            if best is None or gain > best[0] + TIE:
                best = gain, threshold, parts
    return best


def grow(rows, values, classes, limits, depth=0, inherited=None):
    """The nodes in preorder, as (feature, threshold, prediction, weight, gains by candidate)."""
    if not rows:
        return [(None, None, inherited, 0, {})]
    tally = counts(rows)
    prediction = next(label for label in classes if tally[label] >= max(tally.values()) - TIE)
    found = {f: best_split(rows, f, values[f], limits.get("min_leaf", 0)) for f in range(len(values))}
    gains = {feature: split[0] for feature, split in found.items() if split}
    if (
        total(rows) - tally[prediction] < 0.1 - SLACK
        or depth >= limits.get("max_depth", math.inf)
        or total(rows) < limits.get("min_split", 0) - SLACK
        or not gains
        or max(gains.values()) <= limits.get("min_gain", -1) + TIE
    ):
        return [(None, None, prediction, total(rows), gains)]
    feature = next(feature for feature, gain in gains.items() if gain >= max(gains.values()) - TIE)
    _, threshold, parts = found[feature]
    nodes = [(feature, threshold, prediction, total(rows), gains)]
    for part in parts:
        share = total(part) / sum(map(total, parts))
        shared = [(cells, label, weight * share) for cells, label, weight in rows if cells[feature] is None]
        nodes += grow(part + shared if part else [], values, classes, limits, depth + 1, prediction)
    return nodes
