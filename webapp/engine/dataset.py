"""The rows from which a tree is grown."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from webapp.engine.arrays import Amounts, Floats, Ints
from webapp.engine.model import MISSING, Model
from webapp.notes import Note


class Sample(NamedTuple):
    """The rows at a node, in file order. A row that lacked a value further up weighs less than 1."""

    rows: Ints
    weights: Floats


@dataclass(frozen=True, eq=False)
class Dataset:
    model: Model
    columns: tuple[Amounts, ...]  # for each feature, its numbers or the codes of its values
    target: Ints  # positions in `model.classes`
    origin: Ints  # where each row stands in the table, which may also have rows without a target
    notes: tuple[Note, ...] = ()

    def __len__(self) -> int:
        return len(self.target)

    @property
    def cells(self) -> int:
        return len(self) * len(self.columns)

    def everything(self) -> Sample:
        return Sample(np.arange(len(self)), np.ones(len(self)))

    def take(self, feature: int, rows: Ints) -> Amounts:
        column = self.columns[feature]
        return column if len(rows) == len(column) else column[rows]

    def matrix(self, features: list[int]) -> Floats:
        """The rows as `predict.classify` takes them, with only these features filled in."""
        matrix = np.full((len(self.columns), len(self)), np.nan)
        for feature in features:
            np.copyto(matrix[feature], self.columns[feature], where=~gaps(self.columns[feature]))
        return np.ascontiguousarray(matrix.T)


def gaps(cells: Amounts) -> NDArray[np.bool_]:
    found: NDArray[np.bool_] = np.isnan(cells) if cells.dtype.kind == "f" else cells == MISSING
    return found
