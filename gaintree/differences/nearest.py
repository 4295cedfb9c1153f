"""Search for the recipe whose tree comes nearest to a given one."""

import json
import math
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import numpy as np

from gaintree.differences.fingerprints import Fingerprinted, first_difference
from gaintree.engine.dataset import Dataset
from gaintree.engine.fit import Fitted, fit
from gaintree.engine.presets import PRESETS, USUAL
from gaintree.engine.progress import Progress
from gaintree.engine.pruning.cost_complexity import Units, strengths
from gaintree.engine.recipe import Recipe
from gaintree.engine.tree import NONE, Tree
from gaintree.errors import Refusal
from gaintree.tables.datasets.aligned import dataset_of
from gaintree.tables.datasets.counts import expand_counts
from gaintree.tables.datasets.prepare import prepare
from gaintree.tables.datasets.roles import with_kinds
from gaintree.tables.options import Limits
from gaintree.tables.table import Table

Fields = dict[str, Any]  # of a recipe, beside those that name its columns
USUAL_TRIALS = 40  # for the progress bar
RPART_DEFAULTS = {"min_split": 20, "min_leaf": 7, "cp": 0.01}
# The ways to score a split, the commonest first.
SCORINGS: list[Fields] = [
    {"preset": "id3"},
    {"preset": "cart"},
    {"preset": "c45"},
    {"preset": "j48"},
    {"preset": "cart", "criterion": "gain"},
    {"preset": "c45", "average_gain": False},
    {"preset": "cart", "criterion": "error"},
]


@dataclass(frozen=True, eq=False)
class Candidate:
    fields: Fields
    recipe: Recipe
    fitted: Fitted
    fingerprinted: Fingerprinted
    shared: int  # how many nodes of the given tree it has too
    difference: tuple[int, int] | None  # the first: a node of the given tree, and one of its own

    @property
    def rank(self) -> tuple[int, int, bool, int]:
        """The greater, the nearer. Of equally near recipes, the shorter is better."""
        return self.shared, -self.fingerprinted.size, self.difference is None, -len(self.fields)


class Search:
    """It changes one thing in the recipe at a time, and keeps what brings the tree nearer."""

    def __init__(self, given: Tree, table: Table, recipe: Recipe, limits: Limits, progress: Progress) -> None:
        self.table, self.limits, self.progress = table, limits, progress
        self.columns = recipe.model_dump(include={"target", "weight", "class_counts"})
        self.rows = expand_counts(table, recipe)[0]
        self.dataset: Dataset = dataset_of(table, given.model)
        self.given = Fingerprinted.of(given, self.dataset)
        self._numeric = {f.name: f.numeric for f in given.inputs} | {
            given.model.target: given.model.regression
        }
        self._tried: dict[str, tuple[int, int, bool, int]] = {}

    def grow(self, fields: Fields) -> Candidate:
        recipe = with_kinds(self.rows, Recipe(**self.columns, **fields), self._numeric)
        progress = self.progress.part(min(len(self._tried), USUAL_TRIALS - 1), USUAL_TRIALS)
        fitted = fit(prepare(self.table, recipe, self.limits), None, progress)
        fingerprinted = Fingerprinted.of(fitted.tree, fitted.training)
        shared = len(set(self.given.twins_in(fingerprinted).tolist()) - {NONE})
        return Candidate(
            fields, recipe, fitted, fingerprinted, shared, first_difference(self.given, fingerprinted)
        )

    def nearest(self, start: Candidate) -> Candidate:
        best, source = start, self.given.tree.model.source
        if source and source.maker == "rpart":
            best = self._nearer(best, {"preset": "cart", **RPART_DEFAULTS})
        # Limits are tried on the maker's way of scoring first. They can decide which way fits.
        for _round in range(2):
            best = self._limited(best)
            for change in self._scorings():
                best = self._nearer(best, best.fields | change)
                best = self._nearer(best, change)
        # rpart's defaults stay together, so that its users know them again.
        if not best.fields.items() >= RPART_DEFAULTS.items():
            for name in [name for name in best.fields if name != "preset"]:
                best = self._nearer(best, best.fields | {name: None}, shorter=True)
        return best

    def _limited(self, best: Candidate) -> Candidate:
        prunes = bool(best.fields.get("cp"))  # a recipe that prunes more likely has another strength
        for changes in (self._prunings, self._limits) if prunes else (self._limits, self._prunings):
            for change in list(changes(best)) if best.difference else ():
                best = self._nearer(best, best.fields | change)
        return best

    def _nearer(self, best: Candidate, fields: Fields, shorter: bool = False) -> Candidate:
        """Once a recipe grows the very tree, only one that is `shorter` is still tried."""
        if best.difference is None and not shorter:
            return best
        usual = USUAL | PRESETS[fields["preset"]]
        fields = {
            name: value for name, value in fields.items() if value is not None and value != usual.get(name)
        }
        key = json.dumps(fields, sort_keys=True)
        if key in self._tried and self._tried[key] <= best.rank:
            return best
        with suppress(Refusal):  # such as two ways to prune, or a tree that would be too large
            candidate = self.grow(fields)
            self._tried[key] = candidate.rank
            return candidate if candidate.rank > best.rank else best
        return best

    def _scorings(self) -> Iterator[Fields]:
        model = self.given.tree.model
        nominal = not all(feature.numeric for feature in model.features)
        own = {"branching": model.recipe.branching if nominal else None}
        for scoring in [{"preset": "cart"}] if model.regression else SCORINGS:
            yield {"criterion": None, "average_gain": None, **own, **scoring}

    def _limits(self, _best: Candidate) -> Iterator[Fields]:
        """The tightest that the given tree obeys."""
        tree = self.given.tree
        yield {"max_depth": int(tree.depth[tree.weight > 0].max())}
        if unasked := unasked_features(tree):
            yield {"ignore": unasked}
        if (least := least_leaf(tree)) > 1:
            yield {"min_leaf": least}
        if len(inner := tree.weight[(tree.feature != NONE) & (tree.weight > 0)]) and inner.min() >= 3:
            yield {"min_split": math.floor(inner.min())}

    def _prunings(self, best: Candidate) -> Iterator[Fields]:
        unset = {"prune": None, "cp": None, "ccp_alpha": None}
        yield unset | {"prune": "none"}
        if not self.given.tree.model.regression:
            yield unset | {"prune": "pessimistic"}
        unpruned = best.fitted.unpruned
        twins = Fingerprinted.of(unpruned, best.fitted.training).twins_in(self.given)
        shared = (twins != NONE) & (unpruned.feature != NONE)
        stays = self.given.tree.feature[twins] != NONE
        source = self.given.tree.model.source
        units: list[Units] = (
            ["ccp_alpha", "cp"] if source and source.maker == "scikit-learn" else ["cp", "ccp_alpha"]
        )
        for name in units:
            links = strengths(unpruned, name)
            weakest_kept = links[shared & stays].min(initial=np.inf)
            if len(cut := links[shared & ~stays & (links < weakest_kept)]):
                yield unset | {name: _round_number(float(cut.max()), float(weakest_kept))}


def unasked_features(tree: Tree) -> list[str]:
    asked = set(tree.used_features)
    return [feature.name for at, feature in enumerate(tree.model.features) if asked and at not in asked]


def least_leaf(tree: Tree) -> int:
    """The greatest `min_leaf` that allows every split of a tree: two branches must have so many rows."""
    order = np.lexsort((-tree.weight[1:], tree.parent[1:])) + 1
    second_largest = tree.weight[order[np.unique(tree.parent[order], return_index=True)[1] + 1]]
    return math.floor(min(second_largest[second_largest > 0], default=1) + 1e-9)


def _round_number(least: float, below: float) -> float:
    """The number of fewest digits that is at least one number and less than another."""
    for digits in range(10) if least > 0 else ():
        decimals = digits - math.floor(math.log10(least))
        if (number := round(math.ceil(least * 10**decimals) / 10**decimals, decimals)) < below:
            return float(number)
    return least
