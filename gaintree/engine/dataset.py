"""The rows from which a tree is grown, and those on which it is tried."""

from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from gaintree.engine.arrays import AnyArray, Floats, Ints, Mask
from gaintree.engine.model import MISSING, Model
from gaintree.notes import Note


class Sample(NamedTuple):
    """The rows at a node, which may repeat. A row that lacked a value further up weighs less than 1."""

    rows: Ints
    weights: Floats


class Cases(NamedTuple):
    """Rows with their right answers."""

    matrix: Floats  # as `predict.classify` takes it
    target: AnyArray
    origin: Ints
    classes: tuple[str, ...]  # the model's, then any that are new to it


@dataclass(frozen=True, eq=False)
class Dataset:
    model: Model
    columns: tuple[AnyArray, ...]  # by feature: the codes of its values, or its numbers even if it has bins
    target: AnyArray  # positions in `model.classes`, or numbers
    origin: Ints  # each row's place in the table, where it may be counted many times or not at all
    notes: tuple[Note, ...] = ()

    def __len__(self) -> int:
        return len(self.target)

    def all_rows(self) -> Sample:
        return Sample(np.arange(len(self)), np.ones(len(self)))

    def subset(self, rows: Mask | Ints) -> "Dataset":
        columns = tuple(column[rows] for column in self.columns)
        return replace(self, columns=columns, target=self.target[rows], origin=self.origin[rows])

    def take(self, feature: int, rows: Ints | slice) -> AnyArray:
        """A feature's numbers, or the codes of its values or bins."""
        cells, edges = self.columns[feature][rows], self.model.features[feature].edges
        return cells if edges is None else np.where(np.isnan(cells), MISSING, np.searchsorted(edges, cells))

    def matrix(self, features: list[int]) -> Floats:
        """The rows as `predict.classify` takes them, with only these features filled in."""
        matrix = np.full((len(self.columns), len(self)), np.nan)
        for feature in features:
            np.copyto(matrix[feature], self.columns[feature], where=~is_missing(self.columns[feature]))
        return np.ascontiguousarray(matrix.T)

    def cases(self) -> Cases:
        matrix = self.matrix(list(range(len(self.columns))))
        return Cases(matrix, self.target, self.origin, self.model.classes)


def is_missing(cells: AnyArray) -> Mask:
    found: Mask = np.isnan(cells) if cells.dtype.kind == "f" else cells == MISSING
    return found
