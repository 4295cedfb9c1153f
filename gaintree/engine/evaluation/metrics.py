"""The figures of an evaluation."""

import math
from statistics import NormalDist

import numpy as np

from gaintree.engine.arrays import AnyArray, Floats, Ints

Z = NormalDist().inv_cdf(0.975)


def wilson(right: int, rows: int) -> tuple[float, float]:
    """Wilson's 95% interval of a share."""
    middle, half = right + Z * Z / 2, Z * math.sqrt(right * (rows - right) / rows + Z * Z / 4)
    return max((middle - half) / (rows + Z * Z), 0.0), min((middle + half) / (rows + Z * Z), 1.0)


def confusion(actual: Ints, predicted: Ints, classes: int) -> Ints:
    """By actual class, then by predicted."""
    cells = actual.astype(np.int64) * classes + predicted
    return np.bincount(cells, minlength=classes**2).reshape(classes, classes)


def roc(positive: AnyArray, chance: Floats) -> tuple[Floats, Floats] | None:
    """The false and true positive rates as the bar is lowered. None without rows of both kinds."""
    if positive.all() or not positive.any():
        return None
    _, level = np.unique(-chance.round(12), return_inverse=True)
    false, true = (np.append(0, np.cumsum(np.bincount(level, kind))) for kind in (~positive, positive))
    return false / false[-1], true / true[-1]


def rmse(actual: Floats, predicted: Floats) -> float:
    return math.sqrt(np.mean((actual - predicted) ** 2))


def r2(actual: Floats, predicted: Floats) -> float | None:
    """None when the actual values do not vary."""
    return float(1 - np.mean((actual - predicted) ** 2) / actual.var()) if np.ptp(actual) else None
