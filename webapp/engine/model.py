"""What a tree is about: its features, its target and the recipe that grew it."""

from dataclasses import dataclass
from functools import cached_property
from typing import Literal

from webapp.engine.recipe import Recipe

MISSING = -1  # the code of a gap in a nominal column; in a numeric one it is NaN
UNSEEN = -2  # the code, in a row to classify, of a value that the table did not have


@dataclass(frozen=True)
class Notation:
    """How a column writes its numbers. A date counts whole days from 1970, and a datetime whole seconds."""

    kind: Literal["number", "date", "datetime"] = "number"
    prefix: str = ""  # "$"
    suffix: str = ""  # "%", "K", " kg"
    decimal: Literal[".", ","] = "."  # as the file had it; numbers are always shown with a point
    grouped: bool = False  # the file marked thousands, as in 1.234,5
    day_first: bool | None = None  # how the file meant 01/02/2024, if it had such dates
    missing: tuple[str, ...] = ()  # what the user said stands for a gap, such as -999


@dataclass(frozen=True)
class Feature:
    name: str
    values: tuple[str, ...] | None = None  # the categories, or None for a numeric feature
    notation: Notation | None = None  # set when the column held numbers, even if they are used as categories

    @property
    def numeric(self) -> bool:
        return self.values is None


@dataclass(frozen=True)
class Model:
    target: str
    classes: tuple[str, ...]  # in the order in which the file first has them
    features: tuple[Feature, ...]  # those in use, in column order
    columns: tuple[str, ...]  # every column of the table, to place rows that come without a header
    recipe: Recipe

    @cached_property
    def positions(self) -> dict[str, int]:
        """Where each feature stands in `features`, by name."""
        return {feature.name: position for position, feature in enumerate(self.features)}
