"""Where a cut lies between two neighbouring values."""

import math
from decimal import Decimal

from webapp.engine.model import Feature


def midpoint(below: float, above: float, feature: Feature) -> float:
    """Halfway in decimal, so that the cut shown is the cut compared: 0.1 and 0.7 give exactly 0.4."""
    cut = float((Decimal(repr(below)) + Decimal(repr(above))) / 2)
    if feature.notation and feature.notation.kind != "number":
        return float(math.floor(cut))  # a whole day or second
    return cut if cut < above else below  # no float lies between the two
