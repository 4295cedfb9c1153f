"""How impure a set of rows is.

A set's *mass* is its weight times its impurity. It follows from the sum of one *term* for each class, so
moving a row across a cut changes two terms, however many classes there are.
"""

import math
from typing import Any

from webapp.engine.arrays import Floats
from webapp.engine.kernels.marks import hot


@hot
def term(amount: Any, table: Floats) -> float:
    """x log2 x, looked up for a whole count."""
    if isinstance(amount, float):
        return amount * math.log2(amount) if amount > 0 else 0.0
    return float(table[int(amount)])


@hot
def mass(weight: Any, terms: float, table: Floats) -> float:
    return term(weight, table) - terms


@hot
def weigh(weights: Floats | None, row: int) -> Any:
    """A row's weight. Numba compiles the callers twice, and the version for None counts in whole numbers."""
    if weights is None:
        return 1
    return weights[row]
