"""How to grow a tree from a table. This one model yields the form, the options and the API's schema."""

from typing import Literal

from pydantic import BaseModel, ConfigDict, Field

from webapp.i18n import N_

DEEPEST = 300


class Choice(BaseModel):
    """A split chosen by hand."""

    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False, coerce_numbers_to_str=True)

    path: list[str] = Field(
        default=[], max_length=DEEPEST, description="From the root: a value that takes a branch, or <= or >."
    )
    feature: str | None = Field(description="The feature to split on; null makes a leaf.")
    threshold: float | None = Field(default=None, description="Where to cut; by default at the best cut.")


class Recipe(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False)

    preset: Literal["id3"] = Field(
        default="id3", title=N_("Algorithm"), description=N_("id3 picks by information gain.")
    )
    target: str | None = Field(
        default=None, title=N_("Target"), description=N_("The column to predict; by default the last.")
    )
    ignore: list[str] = Field(default=[], title=N_("Leave out"), description=N_("A column to leave out."))
    keep: list[str] = Field(
        default=[], title=N_("Keep"), description=N_("A column to use although it looks like an identifier.")
    )
    nominal: list[str] = Field(
        default=[], title=N_("Categories"), description=N_("A column to treat as categories.")
    )
    numeric: list[str] = Field(
        default=[], title=N_("Numbers"), description=N_("A column to treat as numbers.")
    )
    max_depth: int | None = Field(
        default=None,
        ge=0,
        le=DEEPEST,
        title=N_("Greatest depth"),
        description=N_("Ask at most this many questions. The root has depth 0."),
    )
    min_split: float | None = Field(
        default=None,
        ge=0,
        title=N_("Fewest rows to split"),
        description=N_("A node with fewer rows becomes a leaf."),
    )
    min_leaf: float | None = Field(
        default=None,
        ge=0,
        title=N_("Fewest rows in a branch"),
        description=N_("At least two branches of a split must each get this many rows."),
    )
    min_gain: float | None = Field(
        default=None,
        ge=0,
        title=N_("Least gain"),
        description=N_("A split must gain more bits than this. Without it, even a gain of 0 splits."),
    )
    splits: list[Choice] = Field(
        default=[],
        max_length=500,
        title=N_("Splits chosen by hand"),
        description=N_('A split chosen by hand, as JSON: {"path": ["Sunny"], "feature": "Wind"}.'),
    )
