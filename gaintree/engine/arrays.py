"""Type aliases for the engine's arrays, and one way to index them."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Ints = NDArray[np.signedinteger[Any]]
Mask = NDArray[np.bool_]
AnyArray = NDArray[Any]  # whole numbers while every row counts once, and floats where rows have weights


def spans(starts: Ints, ends: Ints) -> tuple[Ints, Ints]:
    """Join the ranges `starts[i]:ends[i]`: where each begins in the result, and the result."""
    sizes = ends - starts
    offsets = np.concatenate(([0], np.cumsum(sizes)))
    return offsets, np.repeat(starts - offsets[:-1], sizes) + np.arange(offsets[-1])
