"""Time growing, pruning and classifying beside the peers, from typed columns in memory."""

from collections.abc import Callable
from functools import partial
from time import perf_counter, process_time
from typing import Any
from unittest.mock import patch

import numpy as np

from benchmarks.peers import Peers, as_matrix, cells, score
from benchmarks.report import Result, Runs, compare, timed
from benchmarks.shapes import Shape
from gaintree.engine import cores
from gaintree.engine.dataset import is_missing
from gaintree.engine.evaluation.cross_validation import Trial, cross_validate
from gaintree.engine.fit import fit
from gaintree.engine.predict import predictions
from gaintree.engine.progress import NO_DEADLINE
from gaintree.engine.recipe import Recipe
from gaintree.tables.datasets.prepare import prepare
from gaintree.tables.table import NumericColumn, Table

CP = 0.0001
NOMINAL_GOALS = {"id3": 10, "c45": 10, "cart": 5}
NUMERIC_GOALS = {"id3": 10, "c45": 8, "cart": 8}
REGRESSION_GOAL, J48_GOAL, CLASSIFYING_GOAL = 5, 5, 3
CLASSIFIED_ROWS = 100_000


def recipe_for(table: Table, **fields: Any) -> Recipe:
    """Every column is used as it is typed, and the last is the target."""
    numeric = [column.name for column in table.columns if isinstance(column, NumericColumn)]
    nominal = [column.name for column in table.columns if column.name not in numeric]
    return Recipe(target=table.columns[-1].name, numeric=numeric, nominal=nominal, **fields)


def fitting(shape: Shape, threads: int = 1, **fields: Any) -> Callable[[], Result]:
    """One thread is timed by the processor's clock, as the peers are, and more by the wall's."""
    recipe, clock = recipe_for(shape.training, **fields), process_time if threads == 1 else perf_counter
    target, matrix = shape.held_out.columns[-1], as_matrix(shape.held_out)

    def run() -> Result:
        with patch.object(cores, "THREADS", threads):
            start = clock()
            tree = fit(prepare(shape.training, recipe)).tree
            seconds = clock() - start
        answers = predictions(tree, matrix)
        if not isinstance(target, NumericColumn):
            answers = np.array([target.values.index(name) for name in tree.model.classes])[answers]
        return Result(seconds, len(tree), score(answers, target))

    return run


def growing(name: str, shape: Shape, peers: Peers) -> None:
    *features, target = shape.training.columns
    if isinstance(target, NumericColumn):  # rpart takes minutes over a full regression tree
        compare({name: fitting(shape)}, peers.scikit_learn() | peers.ydf(), lambda _: REGRESSION_GOAL, 3)
        return
    if any(is_missing(cells(column)).any() for column in features):  # only Weka shares out a row as we do
        compare({f"{name}, j48": fitting(shape, preset="j48")}, peers.weka("J48"), lambda _: J48_GOAL, 3)
        return
    numeric = any(isinstance(column, NumericColumn) for column in features)
    ours: Runs = {}
    goals: dict[str, float] = {}
    for preset, goal in (NUMERIC_GOALS if numeric else NOMINAL_GOALS).items():
        ours[line := f"{name}, {preset}"] = fitting(shape, preset=preset)
        goals[line] = goal
        if numeric and cores.threads_for(shape.training.rows * len(features)) > 1:
            ours[f"{line}, two cores"] = fitting(shape, 2, preset=preset)
    compare(ours, peers.scikit_learn() | peers.ydf() | peers.weka("J48 -U") | peers.rpart(), goals.get, 3)


def classifying(name: str, shape: Shape, peers: Peers) -> None:
    """Each gets the rows as the matrix that it works on."""
    rows = np.resize(as_matrix(shape.held_out), (CLASSIFIED_ROWS, len(shape.held_out.columns) - 1))
    ours = {}
    for preset in ("id3", "cart"):
        tree = fit(prepare(shape.training, recipe_for(shape.training, preset=preset))).tree
        ours[f"{name}, classifying, {preset}"] = timed(partial(predictions, tree, rows), cpu=True)
    compare(ours, peers.scikit_learn_classifying(rows), lambda _: CLASSIFYING_GOAL, 15)


def pruning(name: str, shape: Shape, peers: Peers) -> None:
    """Each pruning and 10-fold evaluation, which have no goal of their own."""

    def beside(theirs: Runs, **fields: Any) -> None:
        line = ", ".join(map(str, [name, *fields.values()]))
        compare({line: fitting(shape, **fields)}, theirs, lambda _: None, 3)

    beside(peers.weka("J48"), preset="j48")
    for prune in ("reduced-error", "validation-first"):
        beside(peers.ydf(held_out=1 / 3) | peers.weka("REPTree"), prune=prune)
    beside(peers.rpart(CP), preset="cart", cp=CP)
    beside(peers.rpart(0, 10), preset="cart", prune="cost-complexity")
    dataset = prepare(shape.training, recipe_for(shape.training))
    folds = timed(lambda: cross_validate(dataset, Trial(), None, NO_DEADLINE), cpu=True)
    theirs = peers.scikit_learn(10) | peers.ydf(10) | (peers.weka("J48 -U", 10) if name == "nominal" else {})
    compare({f"{name}, id3, 10 folds": folds}, theirs, lambda _: None, 3)
