"""Growing, explaining and evaluating, with nothing stored: what the server and the command line share."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from webapp.actions.fields import parse
from webapp.engine import evaluate
from webapp.engine.dataset import Cases, Dataset
from webapp.engine.fit import Fitted, fit
from webapp.engine.gains import gains_of
from webapp.engine.model import Model
from webapp.engine.pace import UNHURRIED, Pace
from webapp.engine.recipe import Recipe
from webapp.engine.summary import Summary, summarise
from webapp.engine.tree import Tree
from webapp.errors import NotFound, Refusal
from webapp.i18n import _
from webapp.render.gains import NodeGains, report
from webapp.tables.aligned import cases_of
from webapp.tables.options import Limits
from webapp.tables.prepare import prepare
from webapp.tables.table import Table

MOST_TARGETS = 20


class Material(NamedTuple):
    """All that a tree is made from."""

    dataset: Dataset
    validation: Cases | None


class Grown(NamedTuple):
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


def material(table: Table, recipe: Recipe, limits: Limits, validation: Table | None = None) -> Material:
    dataset = prepare(table, recipe, limits)
    return Material(dataset, validation_cases(validation, dataset.model, limits))


def validation_cases(table: Table | None, model: Model, limits: Limits) -> Cases | None:
    return cases_of(table, model, limits, "validation") if table else None


def grow_tree(made_from: Material, pace: Pace = UNHURRIED) -> Grown:
    fitted = fit(*made_from, pace)
    return Grown(fitted, summarise(fitted.tree, fitted.training))


def try_table(tree: Tree, table: Table, limits: Limits) -> evaluate.Outcomes:
    return evaluate.try_on(tree, cases_of(table, tree.model, limits, "table", tree.asked))


def check_node(tree: Tree, node: int) -> None:
    if not 0 <= node < len(tree):
        message = _("This tree has no node {node}. Its nodes are numbered from 0 to {last}.")
        raise NotFound(message.format(node=node, last=len(tree) - 1))


def gains_at(tree: Tree, dataset: Dataset, node: int) -> NodeGains:
    check_node(tree, node)
    return report(tree, node, gains_of(dataset, tree, node))
