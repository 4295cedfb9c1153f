"""Sum up the target over the rows of a node."""

import math

from gaintree.engine.arrays import Floats, Ints
from gaintree.engine.kernels.criteria import weigh
from gaintree.engine.kernels.marks import hot
from gaintree.engine.kernels.state import (
    DEVIATION,
    MEAN,
    ROW_MASK,
    SPREAD,
    VARIANCE,
    WEIGHT,
    Data,
    Scratch,
    Tally,
)


@hot
def tally_target(data: Data, tally: Tally, scratch: Scratch, weights: Floats | None, rows: Ints) -> int:
    """Count the node's classes into `tally.node`, list them in `scratch.present`, and say how many."""
    if data.impurity == VARIANCE:
        tally_moments(data, tally, scratch, weights, rows)
        return 2
    classes = 0
    for key in rows:
        label = int(data.target[key & ROW_MASK])
        if scratch.local[label] >= classes or scratch.present[scratch.local[label]] != label:
            scratch.present[classes], scratch.local[label], tally.node[label] = label, classes, 0
            classes += 1
        tally.node[label] += weigh(weights, key & ROW_MASK)
    return classes


@hot
def tally_moments(data: Data, tally: Tally, scratch: Scratch, weights: Floats | None, rows: Ints) -> None:
    """Deviations are in units of the node's own spread, so that a tie is relative to it."""
    origin, weight, total, squares, rest = data.amounts[rows[0]], 0.0, 0.0, 0.0, 0.0
    for key in rows:
        weight += weigh(weights, key & ROW_MASK)
        total += weigh(weights, key & ROW_MASK) * (data.amounts[key & ROW_MASK] - origin)
    for key in rows:
        distance = data.amounts[key & ROW_MASK] - origin - total / weight
        scratch.deviation[key & ROW_MASK] = weigh(weights, key & ROW_MASK) * distance
        squares += scratch.deviation[key & ROW_MASK] * distance
    unit = 1 / math.sqrt(squares / weight) if squares / weight > 0 else 0.0
    for key in rows:
        scratch.deviation[key & ROW_MASK] *= unit
        rest += scratch.deviation[key & ROW_MASK]
    scratch.moments[MEAN], scratch.moments[SPREAD] = origin + total / weight, squares / weight
    scratch.present[WEIGHT], scratch.present[DEVIATION] = WEIGHT, DEVIATION
    tally.node[WEIGHT], tally.node[DEVIATION] = weight, rest


@hot
def weight_and_errors(data: Data, tally: Tally, scratch: Scratch, classes: int) -> tuple[float, float]:
    """The weight of a tallied node, and how much of it disagrees with its majority."""
    if data.impurity == VARIANCE:
        return float(tally.node[WEIGHT]), 0.0
    weight, majority = 0.0, 0.0
    for label in scratch.present[:classes]:
        weight, majority = weight + tally.node[label], max(majority, float(tally.node[label]))
    return weight, weight - majority
