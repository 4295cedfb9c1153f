"""How to grow a tree from a table. This one model yields the form, the options and the API's schema."""

from typing import Any, Literal

from pydantic import BaseModel, ConfigDict, Field

from gaintree.i18n import N_

DEEPEST = 300
MOST_ROWS, MOST_CLASSES = 2**25 - 1, 2**13 - 1  # a rank, a class and a row share the 63 bits of a sort key
Preset = Literal["id3", "c45", "j48", "cart"]
Textbook = Literal["harrington", "mitchell", "zhou", "li-hang", "han"]
Criterion = Literal["gain", "gain-ratio", "gini", "error", "squared-error", "column-order"]
Prune = Literal["none", "pessimistic", "reduced-error", "validation-first", "cost-complexity"]
PRUNING_FIELDS = ("prune", "confidence", "validation", "prune_ties", "cp", "ccp_alpha")


class Choice(BaseModel):
    """A split chosen by hand."""

    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False, coerce_numbers_to_str=True)

    path: list[str] = Field(
        default=[], max_length=DEEPEST, description="From the root: a value that takes a branch, or <= or >."
    )
    feature: str | None = Field(description="The feature to split on; null makes a leaf.")
    threshold: float | None = Field(default=None, description="Where to cut; by default at the best cut.")
    searched: bool = Field(default=False, description="Whether the search for the smallest tree chose it.")


class Recipe(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False)

    preset: Preset | None = Field(
        default=None, title=N_("Algorithm"), description=N_("By default ID3, or CART for a numeric target.")
    )
    textbook: Textbook | None = Field(
        default=None, title=N_("My textbook"), description=N_("Follow this book where the books differ.")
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
    weight: str | None = Field(
        default=None,
        title=N_("Column of counts"),
        description=N_("The column that says how many times each row occurs."),
    )
    class_counts: list[str] = Field(
        default=[],
        title=N_("Columns of class counts"),
        description=N_("A column that is named after a class, and holds its count."),
    )
    criterion: Criterion | None = Field(
        default=None, title=N_("Criterion"), description=N_("What picks the feature at each node.")
    )
    average_gain: bool | None = Field(
        default=None,
        title=N_("Only from the average gain up"),
        description=N_("Whether gain ratio picks only among features with at least the average gain."),
    )
    branching: Literal["values", "subsets", "one-vs-rest"] | None = Field(
        default=None,
        title=N_("Branches of a category"),
        description=N_("A branch for each value, two subsets of values, or one value against the rest."),
    )
    bins: str | None = Field(
        default=None,
        pattern=r"^((width|frequency):([2-9]|[1-9][0-9]{1,2})|mdl)$",
        title=N_("Bins"),
        description=N_("Turn numbers into categories first: width:N, frequency:N or mdl."),
    )
    class_ties: Literal["first-seen", "first-sorted", "last-sorted"] = Field(
        default="first-seen",
        title=N_("Tied classes"),
        description=N_("Which of equally common classes wins."),
    )
    empty_leaves: bool | None = Field(
        default=None,
        title=N_("Empty leaves"),
        description=N_("Whether a value that no row at a node has still gets a branch."),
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
        description=N_(
            "A split must lower the impurity by more than this, in bits for entropy. If unset, 0 will do."
        ),
    )
    prune: Prune | None = Field(
        default=None, title=N_("Pruning"), description=N_("How to cut the tree back.")
    )
    confidence: float = Field(
        default=0.25,
        ge=1e-9,
        le=0.5,
        title=N_("Confidence"),
        description=N_("For pessimistic pruning. Less prunes more."),
    )
    validation: str | None = Field(
        default=None,
        title=N_("Validation table"),
        description=N_("The rows that pruning judges by. Without it, a third of the rows is held out."),
    )
    prune_ties: bool | None = Field(
        default=None,
        title=N_("Prune on a tie"),
        description=N_("Reduced-error pruning as in Mitchell: the best node first, and also when no worse."),
    )
    cp: float | None = Field(
        default=None, ge=0, title=N_("cp"), description=N_("Prune the weakest links, in rpart's units.")
    )
    ccp_alpha: float | None = Field(
        default=None,
        ge=0,
        title=N_("ccp_alpha"),
        description=N_("Prune the weakest links, in scikit-learn's units."),
    )
    seed: int = Field(default=1, ge=0, lt=2**32, title=N_("Seed"), description=N_("For all that is random."))
    splits: list[Choice] = Field(
        default=[],
        max_length=500,
        title=N_("Splits chosen by hand"),
        description=N_('A split chosen by hand, as JSON: {"path": ["Sunny"], "feature": "Wind"}.'),
    )
    by_hand: bool | None = Field(
        default=None,
        title=N_("Built by hand"),
        description=N_("Make only the splits chosen by hand. The depth limit and pruning wait."),
    )

    @property
    def searched(self) -> bool:
        """Whether all its splits come from the search for the smallest tree, and none from a person."""
        return bool(self.splits) and all(choice.searched for choice in self.splits)

    def given(self) -> dict[str, Any]:
        """The fields that depart from their defaults."""
        return self.model_dump(exclude_defaults=True)
