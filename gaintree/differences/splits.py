"""Find the least change to a recipe that would make it choose the split of a given tree."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import product
from typing import Literal, NamedTuple

import numpy as np

from gaintree.differences.nearest import SCORINGS, Fields, least_leaf, unasked_features
from gaintree.engine.dataset import Dataset
from gaintree.engine.model import Feature, Model
from gaintree.engine.presets import resolve
from gaintree.engine.progress import Progress
from gaintree.engine.recipe import Recipe
from gaintree.engine.splits.branch_stats import branch_stats
from gaintree.engine.splits.gains import FeatureStatus, GainTable, decrease_and_score, gain_table, same_score
from gaintree.engine.splits.samples import branches_taken, sample_at
from gaintree.engine.tree import NONE, Tree


class Change(NamedTuple):
    """What is done otherwise than in the recipe. Where all are unset, nothing is."""

    branching: Literal["values", "subsets", "one-vs-rest", "ordinal"] | None = None
    scoring: Fields | None = None
    min_leaf: int | None = None
    ignore: list[str] | None = None


class GivenSplit:
    """The split at one node of a given tree, to be scored as other recipes would."""

    def __init__(self, tree: Tree, dataset: Dataset, node: int) -> None:
        self.tree, self.feature = tree, tree.split_feature(node)
        self.sample = sample_at(dataset, tree, node)
        taken = branches_taken(dataset, tree, self.sample, node)
        branches = np.searchsorted(np.unique(taken[taken != node]), taken)
        self.parts = branch_stats(dataset, self.sample, np.where(taken == node, NONE, branches))

    def scored(self, dataset: Dataset) -> tuple[float, GainTable]:
        """Its score under a dataset's recipe, and that recipe's own gain table of these rows."""
        table = gain_table(dataset, self.sample)
        penalty = table.splits[dataset.model.positions[self.feature.name]].penalty
        return decrease_and_score(dataset.model, self.parts, penalty)[1], table

    def least_change(self, dataset: Dataset, nearest: Recipe, progress: Progress) -> Change | None:
        """The fewest changes to a dataset's recipe under which no split is better. None if there are none.

        Those that the nearest recipe makes too come first, since they explain more than this one node.
        """

        def order(change: Change) -> tuple[bool, int]:
            recipe = _changed(
                dataset, self.tree.model, change._replace(branching=None, ignore=None)
            ).model.recipe
            agrees = (
                not change.scoring or _scoring(recipe) == _scoring(nearest),
                not change.min_leaf or nearest.min_leaf,
                not change.ignore or nearest.ignore,
            )
            return not all(agrees), sum(map(bool, change))

        for change in sorted(self._changes(dataset), key=order):
            progress.report(1)
            changed = _changed(dataset, self.tree.model, change)
            score, table = self.scored(changed)
            own = table.splits[changed.model.positions[self.feature.name]]
            allowed = own.status == FeatureStatus.CANDIDATE and len(own.parts.sizes) == len(self.parts.sizes)
            if allowed and same_score(score, table.splits[table.best[0]].score, table):
                return change
        return None

    def _changes(self, dataset: Dataset) -> Iterator[Change]:
        given, ours = self.tree.model, dataset.model.recipe
        ordinal = given.source and given.source.encoding == "ordinal"
        branching = "ordinal" if ordinal else given.recipe.branching
        nominal = not all(feature.numeric for feature in dataset.model.features)
        least, unasked = least_leaf(self.tree), unasked_features(self.tree)
        # The last varies first, so that of two explanations the one by branching is found.
        for ignore, min_leaf, scoring, other_branching in product(
            [None, unasked] if unasked else [None],
            [None, least] if least != (ours.min_leaf or 1) else [None],
            [None, *([] if given.regression else SCORINGS)],
            [None, branching] if nominal and branching != ours.branching else [None],
        ):
            yield Change(other_branching, scoring, min_leaf, ignore)


def _scoring(recipe: Recipe) -> tuple[object, ...]:
    return recipe.criterion, recipe.average_gain, recipe.preset == "j48"


def _changed(dataset: Dataset, given: Model, change: Change) -> Dataset:
    model, ordinal = dataset.model, change.branching == "ordinal"
    fields = (change.scoring or {"preset": model.recipe.preset}) | {
        "branching": model.recipe.branching if ordinal else change.branching or model.recipe.branching,
        "min_leaf": change.min_leaf or (None if change.scoring else model.recipe.min_leaf),
    }
    features, columns = [], []
    for feature, cells in zip(model.features, dataset.columns, strict=True):
        if feature.name in (change.ignore or ()):
            continue
        if ordinal and feature.values and feature.name in given.positions:
            values = feature.values
            numbered = given.features[given.positions[feature.name]].values or ()
            rank = {value: at for at, value in enumerate(numbered)}
            feature, cells = Feature(feature.name), np.array([*map(rank.get, values), np.nan])[cells]
        features.append(feature)
        columns.append(cells)
    recipe = resolve(Recipe(**fields), model.target, model.regression)
    return replace(
        dataset, model=replace(model, features=tuple(features), recipe=recipe), columns=tuple(columns)
    )
