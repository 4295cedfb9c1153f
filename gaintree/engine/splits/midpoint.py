"""Where a cut lies between two neighbouring values."""

import math
from decimal import Decimal

import numpy as np

from gaintree.engine.arrays import Floats, Ints
from gaintree.engine.dataset import Dataset
from gaintree.engine.kernel_inputs import J48_EQUAL
from gaintree.engine.model import Feature
from gaintree.engine.notation import holds_dates

CROWD = 8  # how many lower values are looked at, for those that J48 takes for equal
POWERS_OF_TEN = np.array([float(10**power) for power in range(23)])  # those that a float holds exactly


def midpoint(below: float, above: float, feature: Feature) -> float:
    """Halfway in decimal, so that the cut shown is the cut compared: 0.1 and 0.7 give exactly 0.4."""
    cut = floor_if_date(float((Decimal(repr(below)) + Decimal(repr(above))) / 2), feature)
    return cut if cut < above else below  # no float lies between the two


def floor_if_date(cut: float, feature: Feature) -> float:
    """A cut among dates is a whole day or second."""
    return float(math.floor(cut)) if holds_dates(feature.notation) else cut


def thresholds(dataset: Dataset, position: int, below: Floats, above: Floats) -> Floats:
    """J48 lowers each to the largest value of the whole table that is not above the midpoint."""
    if dataset.model.recipe.preset == "j48" and len(below):
        limits = np.minimum(below / 2 + above / 2 + J48_EQUAL, above)
        return _lowered(dataset.columns[position], limits).clip(below)
    feature = dataset.model.features[position]
    cuts = np.full(len(below), np.nan) if holds_dates(feature.notation) else _short_midpoints(below, above)
    rest = np.isnan(cuts)
    pairs = zip(below[rest].tolist(), above[rest].tolist(), strict=True)
    cuts[rest] = [midpoint(*pair, feature) for pair in pairs]
    return cuts


def between_rows(dataset: Dataset, positions: Ints, rows: Ints) -> Floats:
    """The `thresholds` of many features. `rows` has the rows below the cuts, and then those above."""
    order, sides, cuts = np.argsort(positions), np.empty(rows.shape), np.empty(len(positions))
    asked, starts = np.unique(positions[order], return_index=True)
    groups: dict[int, list[Ints]] = {}  # features of plain numbers are all cut as the first of them is
    plain = None
    for position, own in zip(asked.tolist(), np.split(order, starts)[1:], strict=True):
        sides[:, own] = dataset.columns[position][rows[:, own]]
        if dataset.model.recipe.preset != "j48" and not holds_dates(
            dataset.model.features[position].notation
        ):
            position = plain = position if plain is None else plain
        groups.setdefault(position, []).append(own)
    for position, parts in groups.items():
        own = np.concatenate(parts)
        cuts[own] = thresholds(dataset, position, *sides[:, own])
    return cuts


def _short_midpoints(below: Floats, above: Floats) -> Floats:
    """`midpoint` for decimals of up to 14 digits, which are exact as whole numbers; NaN for the others."""
    largest = np.maximum(abs(below), abs(above)).clip(1e-9, 1e13)
    scale = POWERS_OF_TEN[13 - np.floor(np.log10(largest)).astype(int)]
    low, high = (np.rint(numbers.clip(-1e14, 1e14) * scale) for numbers in (below, above))
    return np.where((low / scale == below) & (high / scale == above), (low + high) / (2 * scale), np.nan)


def _lowered(column: Floats, limits: Floats) -> Floats:
    """The largest value under each limit. Of values that it takes for equal, J48 keeps the first met."""
    values = np.unique(column)
    places = np.searchsorted(values, limits) - 1
    found = values[places]
    crowded = np.flatnonzero((places > 0) & (found - values[places - 1] <= J48_EQUAL))
    first_row = np.unique(column, return_index=True)[1] if len(crowded) else places[:0]
    for cut in crowded:
        near, found[cut] = slice(max(places[cut] - CROWD, 0), places[cut] + 1), -np.inf
        for value in values[near][np.argsort(first_row[near])].tolist():
            found[cut] = value if value - found[cut] > J48_EQUAL else found[cut]
    return found
