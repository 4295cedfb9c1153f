"""Grow a tree from a table, explain its nodes and evaluate it. The site and the commands both call this."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from gaintree.engine.dataset import Cases, Dataset
from gaintree.engine.evaluation import cross_validation
from gaintree.engine.evaluation.cross_validation import Outcomes, Trial
from gaintree.engine.evaluation.summary import Summary, summarise
from gaintree.engine.fit import Fitted, fit
from gaintree.engine.model import Model
from gaintree.engine.progress import NO_DEADLINE, Progress
from gaintree.engine.recipe import Recipe
from gaintree.engine.splits.gains import gains_of
from gaintree.engine.tree import Tree
from gaintree.errors import NotFound, Refusal
from gaintree.fields import parse
from gaintree.i18n import _
from gaintree.notes import note
from gaintree.tables.datasets.aligned import cases_of
from gaintree.tables.datasets.prepare import prepare, rows_without_target
from gaintree.tables.options import Limits
from gaintree.tables.table import Table
from gaintree.wording.gain_table import NodeGains, report

MOST_TARGETS = 20


class TrainingData(NamedTuple):
    """The training data and, if pruning needs it, the validation data."""

    dataset: Dataset
    validation: Cases | None


class GrownTree(NamedTuple):
    fitted: Fitted
    summary: Summary

    @property
    def tree(self) -> Tree:
        return self.fitted.tree


def each_target(given: Mapping[str, Any]) -> list[Recipe]:
    """`target` may be a list. Each then gets a recipe that leaves the others out."""
    named = given.get("target")
    targets = list(dict.fromkeys(named)) if isinstance(named, list | tuple) else [named]
    if len(targets) > MOST_TARGETS:
        raise Refusal(_("At most {limit} targets can be grown at once.").format(limit=MOST_TARGETS), "target")
    recipes = []
    for target in targets or [None]:
        others = [other for other in targets if other != target]
        keep = [name for name in given.get("keep", ()) if name not in others]
        ignore = list(dict.fromkeys([*given.get("ignore", ()), *others]))
        recipes.append(parse(Recipe, {**given, "target": target, "ignore": ignore, "keep": keep}))
    return recipes


def training_data(
    table: Table, recipe: Recipe, limits: Limits, validation: Table | None = None
) -> TrainingData:
    dataset = prepare(table, recipe, limits)
    return TrainingData(dataset, validation_cases(validation, dataset.model, limits))


def validation_cases(table: Table | None, model: Model, limits: Limits) -> Cases | None:
    return cases_of(table, model, limits, "validation") if table else None


def grow_tree(data: TrainingData, progress: Progress = NO_DEADLINE) -> GrownTree:
    fitted = fit(*data, progress)
    return GrownTree(fitted, summarise(fitted.tree, fitted.training))


@note
def tested_on_training_rows() -> str:
    return _("This table holds all the training rows, so these figures are no test: they flatter the tree.")


@note
def tested_on_validation_rows() -> str:
    return _("These rows decided how the tree was pruned, so the figures flatter it.")


@note
def tested_on_attached_rows() -> str:
    return _("This tests on the attached rows. If the tree was grown from them, the figures flatter it.")


def check_trial(given: bool, trial: Trial) -> None:
    cross_validation.check(trial)
    if given and (ways := [name for name in ("folds", "leave_one_out", "holdout") if getattr(trial, name)]):
        message = _(
            "A given tree cannot be grown again without some rows. Test it on its table, or on another."
        )
        raise Refusal(message, ways[0])


def evaluate_tree(
    tree: Tree, data: TrainingData, trial: Trial, test: Table | None, limits: Limits, progress: Progress
) -> Outcomes:
    """Test the tree on a test table or, without one, cross-validate its recipe.

    A given tree has no recipe that would grow it again, so it is tested on its attached table.
    """
    if test is None and tree.model.source:
        check_trial(True, trial)
        outcomes = cross_validation.evaluate_on(tree, data.dataset.cases())
        return replace(outcomes, way="attached", notes=(tested_on_attached_rows(),))
    if test is None:
        return cross_validation.cross_validate(data.dataset, trial, data.validation, progress)
    cases = cases_of(test, tree.model, limits, "table", tree.used_features)
    outcomes = cross_validation.evaluate_on(tree, cases)
    own_rows = tested_on_attached_rows if tree.model.source else tested_on_training_rows
    known = (data.dataset.cases(), own_rows), (data.validation, tested_on_validation_rows)
    notes = [word() for rows, word in known if rows and _holds_all(cases, rows, tree.used_features)]
    if lacking := test.rows - len(np.unique(cases.origin)):
        notes.append(rows_without_target(lacking))
    return replace(outcomes, notes=(*notes, *outcomes.notes))


def _holds_all(cases: Cases, others: Cases, features: list[int]) -> bool:
    """Only all of them counts: to say that some row is among them would give that row away."""
    if len(cases.target) < len(others.target):
        return False
    ours, theirs = (
        Counter(map(bytes, np.column_stack([c.matrix[:, features], c.target]) + 0.0)) for c in (cases, others)
    )
    return theirs <= ours


def check_node(tree: Tree, node: int) -> None:
    if not 0 <= node < len(tree):
        message = _("This tree has no node {node}. Its nodes are numbered from 0 to {last}.")
        raise NotFound(message.format(node=node, last=len(tree) - 1))


def gains_at(tree: Tree, dataset: Dataset, node: int) -> NodeGains:
    check_node(tree, node)
    return report(tree, node, gains_of(dataset, tree, node))
