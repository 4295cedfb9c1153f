"""Where a cut lies between two neighbouring values."""

import math
from decimal import Decimal

import numpy as np

from webapp.engine.arrays import Floats
from webapp.engine.dataset import Dataset
from webapp.engine.model import Feature
from webapp.engine.packing import J48_EQUAL


def midpoint(below: float, above: float, feature: Feature) -> float:
    """Halfway in decimal, so that the cut shown is the cut compared: 0.1 and 0.7 give exactly 0.4."""
    cut = settled(float((Decimal(repr(below)) + Decimal(repr(above))) / 2), feature)
    return cut if cut < above else below  # no float lies between the two


def settled(cut: float, feature: Feature) -> float:
    """A cut among dates is a whole day or second."""
    return float(math.floor(cut)) if feature.notation and feature.notation.kind != "number" else cut


def thresholds(dataset: Dataset, position: int, below: Floats, above: Floats) -> Floats:
    """J48 lowers each to the largest value of the whole table that is not above the midpoint."""
    if dataset.model.recipe.preset == "j48" and len(below):
        values = np.sort(dataset.columns[position])
        return values[np.searchsorted(values, np.minimum(below / 2 + above / 2 + J48_EQUAL, above)) - 1].clip(
            below
        )
    feature = dataset.model.features[position]
    return np.array([midpoint(*pair, feature) for pair in zip(below.tolist(), above.tolist(), strict=True)])
