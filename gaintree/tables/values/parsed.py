"""The numbers or dates in some cells, and the other ways to read the same cells."""

from dataclasses import dataclass, field, replace

import numpy as np
from numpy.typing import NDArray

from gaintree.engine.arrays import Floats
from gaintree.engine.model import Notation


@dataclass(frozen=True)
class Figures:
    """A way of reading has the name of the option that chooses it: `point`, `comma`, `day-first`."""

    numbers: Floats  # NaN where a cell is none
    notation: Notation
    decimals: int | None = None
    proves: str | None = None  # the way, if the cells show it
    ways: "dict[str, Figures]" = field(default_factory=dict)  # if several fit as well, and disagree
    unlikely: bool = False  # as one of the `ways`, it is taken only when chosen
    codes: bool = False  # some would lose digits as numbers, as 007 would
    unit_assumed: bool = False  # some cells lack the unit, or it may be part of a label, as in 2A
    marks: tuple[str, ...] = ()  # the marks of gaps that `plain_numbers` met

    @property
    def fits(self) -> int:
        return int(np.count_nonzero(~np.isnan(self.numbers)))

    @property
    def doubtful(self) -> NDArray[np.bool_]:
        """The cells on which the ways disagree."""
        differs = np.zeros(len(self.numbers), bool)
        for way in self.ways.values():
            differs |= np.abs(self.numbers - way.numbers) > 0
        return differs


def best_reading(ways: dict[str, Figures]) -> Figures:
    """The one of two ways that fits more cells. On a tie the first, with both as `ways` if they disagree."""
    (one, first), (other, second) = ways.items()
    if first.fits != second.fits:
        return replace(first, proves=one) if first.fits > second.fits else replace(second, proves=other)
    tied = replace(first, ways=ways)
    return tied if tied.doubtful.any() else first
