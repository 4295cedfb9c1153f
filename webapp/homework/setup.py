"""What a teacher decides about an exercise, and which tables and recipes can be worked by hand."""

from dataclasses import replace
from typing import Literal

from pydantic import BaseModel, ConfigDict, Field

from gaintree.engine.dataset import Dataset
from gaintree.engine.model import Feature, Model
from gaintree.errors import Refusal
from gaintree.i18n import N_, _
from gaintree.lab.arithmetic.worked import MOST_BRANCHES
from webapp.homework.marking.nodes import Node, solution

MOST_ROWS, MOST_FEATURES, MOST_VALUES, MOST_CLASSES, MOST_SPLITS = 200, 12, 20, 8, 15


class Setup(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False)

    title: str = Field(
        default="", max_length=120, title=N_("Title"), description=N_("Students see it above their table.")
    )
    instructions: str = Field(default="", max_length=4000, title=N_("Instructions"))
    depth: int | None = Field(
        default=None,
        ge=1,
        le=MOST_SPLITS,
        title=N_("How deep to go"),
        description=N_("1 is the root's split and its leaves. Leave it empty for the whole tree."),
    )
    decimals: int = Field(
        default=3,
        ge=2,
        le=6,
        title=N_("Decimals"),
        description=N_("The number that students keep at each step."),
    )
    mode: Literal["practice", "test"] = Field(
        default="practice", description="A test gives no feedback until the teacher releases it."
    )
    variants: bool = Field(default=False, description="Whether each student gets a table of their own.")


def check_recipe(model: Model) -> None:
    if model.regression:
        raise Refusal(_("This needs a target that holds classes, and this one holds amounts."), "target")
    if model.recipe.preset == "j48":
        raise Refusal(_("J48's corrections are not worked by hand. Grow the tree with C4.5."), "preset")
    if model.recipe.criterion not in ("gain", "gain-ratio", "gini"):
        raise Refusal(_("This needs a tree that is grown by gain, gain ratio or Gini."), "criterion")


def check_size(rows: int) -> None:
    if rows > MOST_ROWS:
        message = _("{count:,} rows are too many to work by hand. The limit is {limit}.")
        raise Refusal(message.format(count=rows, limit=MOST_ROWS), "table")


def as_exercise(dataset: Dataset, depth: int | None) -> Dataset:
    """Bins become plain categories. Pruning and splits chosen by hand are no part of an exercise."""
    model, rows = dataset.model, dataset.all_rows().rows
    check_recipe(model)
    check_size(len(dataset))
    _check_columns(model)
    limits = [limit for limit in (depth, model.recipe.max_depth) if limit is not None]
    changes: dict[str, object] = {
        "max_depth": min(limits, default=None),
        "prune": "none",
        "splits": [],
        "bins": None,
    }
    features = tuple(f if f.edges is None else Feature(f.name, f.values) for f in model.features)
    names = (*(feature.name for feature in features), model.target)
    made = Dataset(
        Model(model.target, model.classes, features, names, model.recipe.model_copy(update=changes)),
        tuple(dataset.take(position, rows) for position in range(len(features))),
        dataset.target,
        rows,
    )
    splits = count_splits(made, MOST_SPLITS)
    if not splits:
        raise Refusal(_("This tree is a single leaf, so there is nothing to work out."), "table")
    if splits > MOST_SPLITS:
        message = _("This tree has over {limit} splits, too many to work by hand. Go less deep.")
        raise Refusal(message.format(limit=MOST_SPLITS), "depth")
    return made


def _check_columns(model: Model) -> None:
    if len(model.features) > MOST_FEATURES or len(model.classes) > MOST_CLASSES:
        message = _("An exercise has at most {features} features and {classes} classes.")
        raise Refusal(message.format(features=MOST_FEATURES, classes=MOST_CLASSES), "ignore")
    limit = MOST_VALUES if model.recipe.branching == "values" else MOST_BRANCHES
    for feature in model.features:
        if len(feature.values or ()) > limit:
            message = _("“{name}” has over {limit} values, too many to work by hand. Leave it out.")
            raise Refusal(message.format(name=feature.name, limit=limit), "ignore")


def count_splits(dataset: Dataset, most: int) -> int:
    """Counting stops at one more than `most`."""
    count = 0
    for _node, node_split in solution(Node.root(dataset)):
        if (count := count + (node_split is not None)) > most:
            break
    return count


def with_depth(dataset: Dataset, depth: int) -> Dataset:
    recipe = dataset.model.recipe.model_copy(update={"max_depth": depth})
    return replace(dataset, model=replace(dataset.model, recipe=recipe))
