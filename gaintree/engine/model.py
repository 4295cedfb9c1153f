"""What a tree is about: its features, its target and the recipe that grew it."""

import math
import re
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal

from gaintree.engine.recipe import Recipe

MISSING = -1  # the code of a missing value in a nominal column; in a numeric one it is NaN
UNSEEN = -2  # the code, in a row to classify, of a value that the table did not have


def in_sorted_order(name: str) -> tuple[float, str]:
    """A key that puts numbers in their order, and then text by its code points."""
    return float(name) if re.fullmatch(r"-?[0-9]+(\.[0-9]+)?", name) else math.inf, name


@dataclass(frozen=True)
class Notation:
    """How a column writes its numbers. A date counts whole days from 1970, and a datetime whole seconds."""

    kind: Literal["number", "date", "datetime"] = "number"
    prefix: str = ""  # "$"
    suffix: str = ""  # "%", "K", " kg"
    decimal: Literal[".", ","] = "."  # as the file had it; numbers are always shown with a point
    grouped: bool = False  # the file marked thousands, as in 1.234,5
    day_first: bool | None = None  # how the file meant 01/02/2024, if it had such dates
    missing: tuple[str, ...] = ()  # what the user said stands for a missing value, such as -999
    year_first: bool = False  # the file meant 24/01/05 as 2024-01-05


@dataclass(frozen=True)
class Feature:
    name: str
    values: tuple[str, ...] | None = None  # the categories, or None for a numeric feature
    notation: Notation | None = None  # set when the column held numbers, even if they are used as categories
    edges: tuple[float, ...] | None = None  # set when the values are bins; a number on an edge is below it

    @property
    def numeric(self) -> bool:
        return self.values is None


@dataclass(frozen=True)
class Source:
    """Who made a tree that is given and not grown, and where it may answer otherwise than its maker."""

    maker: Literal["gaintree", "nested", "scikit-learn", "weka", "rpart", "pmml"]
    counted: bool = True  # every node has its rows by class; if not, its weights only serve to blend
    blends: bool = True  # a row with a missing value gets the answer that the maker would give it
    decimals: int | None = None  # to which its cuts were rounded
    digits: int | None = None  # or to so many significant digits
    moved_cuts: bool = False  # within their rounding, to fit a table
    encoding: Literal["one-hot", "ordinal"] | None = None  # how its maker was given a table's categories

    @property
    def stops(self) -> bool:
        """Whether its maker, too, lets a node answer for a value that has no branch."""
        return self.maker in ("gaintree", "nested")


@dataclass(frozen=True)
class Model:
    target: str
    classes: tuple[str, ...]  # in the order that settles ties between them; none in regression
    features: tuple[Feature, ...]  # those in use, in column order
    columns: tuple[str, ...]  # every column of the table, to place rows that come without a header
    recipe: Recipe  # with every default filled in, and without the id of its validation table
    notation: Notation | None = None  # of a numeric target
    source: Source | None = None  # of a given tree, whose recipe is only the nearest to its maker's way

    @property
    def regression(self) -> bool:
        return not self.classes

    @cached_property
    def shown_order(self) -> list[int]:
        """The classes by name, so that each keeps its place and its colour when the table is edited."""
        return sorted(range(len(self.classes)), key=lambda label: in_sorted_order(self.classes[label]))

    @cached_property
    def hues(self) -> dict[int, int]:
        """Where each class stands in `shown_order`."""
        return {label: hue for hue, label in enumerate(self.shown_order)}

    @cached_property
    def unbinned(self) -> "Model":
        """The features as rows give them: numbers, where the tree has bins."""
        features = (f if f.edges is None else Feature(f.name, None, f.notation) for f in self.features)
        return replace(self, features=tuple(features))

    @cached_property
    def positions(self) -> dict[str, int]:
        """Where each feature stands in `features`, by name."""
        return {feature.name: position for position, feature in enumerate(self.features)}
