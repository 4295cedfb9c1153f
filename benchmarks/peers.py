"""Other learners, with a table loaded. Each run fits on one thread, and is timed by the processor's clock."""

import logging
import os
import shutil
import subprocess
from collections.abc import Collection
from contextlib import ExitStack
from functools import partial
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path
from tempfile import TemporaryDirectory
from time import process_time
from typing import Any

import numpy as np
from sklearn.model_selection import cross_val_predict
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

from benchmarks.report import Result, Runs, timed
from benchmarks.shapes import Shape
from gaintree.engine.arrays import AnyArray, Floats
from gaintree.engine.dataset import is_missing
from gaintree.tables.table import Column, NumericColumn, Table

NAMES = ("scikit-learn", "YDF", "Weka", "rpart")
RPART_VALUES, YDF_VALUES = 16, 500  # with more values to a feature, their search for subsets takes too long
DRIVERS = Path(__file__).parent / "drivers"
WEKA_JAR = Path(os.environ.get("WEKA_JAR", "/usr/share/java/weka.jar"))


def cells(column: Column) -> Any:
    return column.numbers if isinstance(column, NumericColumn) else column.codes


def words(column: Column) -> Any:
    """Values under plain names, which need no quoting."""
    if isinstance(column, NumericColumn):
        return np.where(np.isnan(column.numbers), "?", column.numbers.astype(str))
    return np.array([*(f"v{code}" for code in range(len(column.values))), "?"])[column.codes]


def as_matrix(table: Table) -> Floats:
    """The features, with codes as numbers: scikit-learn fits those faster than a column for each value."""
    return np.column_stack([np.where(is_missing(c), np.nan, c) for c in map(cells, table.columns[:-1])])


def score(answers: AnyArray, target: Column) -> float:
    if isinstance(target, NumericColumn):
        return float(1 - np.mean((answers - target.numbers) ** 2) / target.numbers.var())
    return float(np.mean(answers == target.codes))


def write_arff(shape: Shape, file: Path) -> None:
    """The held-out rows come last."""
    with file.open("w") as stream:
        print("@relation rows", file=stream)
        for number, column in enumerate(shape.training.columns):
            values = () if isinstance(column, NumericColumn) else range(len(column.values))
            kind = "{" + ",".join(f"v{code}" for code in values) + "}" if values else "real"
            print(f"@attribute f{number} {kind}", file=stream)
        print("@data", file=stream)
        for table in shape:
            rows = zip(*(words(column).tolist() for column in table.columns), strict=True)
            stream.writelines(",".join(row) + "\n" for row in rows)


class Peers(ExitStack):
    def __init__(self, shape: Shape, without: Collection[str] = ()) -> None:
        super().__init__()
        self.shape, self.without, self.target = shape, without, shape.held_out.columns[-1]
        self.regression = isinstance(self.target, NumericColumn)
        self.most_values = max(len(getattr(column, "values", ())) for column in shape.training.columns[:-1])
        self.processes: dict[str, subprocess.Popen[str]] = {}
        self.file = Path(self.enter_context(TemporaryDirectory())) / "rows.arff"

    def scikit_learn(self, folds: int = 1) -> Runs:
        if "scikit-learn" in self.without:
            return {}
        matrix, held_out = (as_matrix(table).astype(np.float32) for table in self.shape)
        target = cells(self.shape.training.columns[-1])
        learner = (DecisionTreeRegressor if self.regression else DecisionTreeClassifier)(random_state=0)

        def run() -> Result:
            seconds = timed(lambda: learner.fit(matrix, target), cpu=True)().seconds
            return Result(seconds, learner.tree_.node_count, score(learner.predict(held_out), self.target))

        folding = timed(lambda: cross_val_predict(learner, matrix, target, cv=folds), cpu=True)
        return {"scikit-learn": folding if folds > 1 else run}

    def scikit_learn_classifying(self, rows: Floats) -> Runs:
        """By its tree for either criterion."""
        training, floats = self.shape.training, rows.astype(np.float32)
        matrix, target, runs = as_matrix(training), cells(training.columns[-1]), {}
        for criterion in ("entropy", "gini"):
            learner = DecisionTreeClassifier(criterion=criterion, random_state=0).fit(matrix, target)
            runs[f"scikit-learn, {criterion}"] = timed(partial(learner.predict, floats), cpu=True)
        return runs

    def ydf(self, folds: int = 1, held_out: float = 0.0) -> Runs:
        if "YDF" in self.without or not find_spec("ydf") or self.most_values > YDF_VALUES:
            return {}
        ydf = import_module("ydf")
        ydf.verbose(0)
        logging.getLogger("absl").setLevel(logging.ERROR)
        training, others = (
            {
                f"f{n}": c.numbers if isinstance(c, NumericColumn) else words(c)
                for n, c in enumerate(t.columns)
            }
            for t in self.shape
        )
        task, label = ydf.Task.REGRESSION if self.regression else ydf.Task.CLASSIFICATION, list(training)[-1]
        limits = {"max_depth": -1, "min_examples": 1, "validation_ratio": held_out, "num_threads": 1}
        learner = ydf.CartLearner(label=label, task=task, **limits)
        rows = ydf.create_vertical_dataset(training, min_vocab_frequency=1, max_vocab_count=-1)

        def run() -> Result:
            start = process_time()
            model = learner.train(rows)
            seconds = process_time() - start
            if self.regression:
                return Result(seconds, model.num_nodes(), score(model.predict(others), self.target))
            return Result(seconds, model.num_nodes(), np.mean(model.predict_class(others) == others[label]))

        return {
            "YDF": timed(lambda: learner.cross_validation(rows, folds=folds), cpu=True) if folds > 1 else run
        }

    def weka(self, learner: str, folds: int = 1) -> Runs:
        if not (shutil.which("javac") and WEKA_JAR.exists()):
            return {}
        command = ["java", "-XX:+UseSerialGC", "-Xmx3g", "-cp", str(WEKA_JAR), str(DRIVERS / "Fit.java")]
        return self._asking("Weka", command, f"{folds} {learner}")

    def rpart(self, cp: float = 0, folds: int = 0) -> Runs:
        if not shutil.which("Rscript") or self.most_values > RPART_VALUES:
            return {}
        return self._asking("rpart", ["Rscript", str(DRIVERS / "fit.R")], f"{cp} {folds}")

    def _asking(self, name: str, command: list[str], job: str) -> Runs:
        if name in self.without:
            return {}
        if not self.file.exists():
            write_arff(self.shape, self.file)
        if starting := name not in self.processes:
            command, pipe = [*command, str(self.file), str(self.shape.training.rows)], subprocess.PIPE
            started = subprocess.Popen(command, stdin=pipe, stdout=pipe, text=True)
            self.processes[name] = self.enter_context(started)
        jobs, answers = self.processes[name].stdin, self.processes[name].stdout
        assert jobs
        assert answers
        if starting and not answers.readline():
            raise RuntimeError(f"{name} did not start")

        def run() -> Result:
            print(job, file=jobs, flush=True)
            seconds, nodes, accuracy = answers.readline().split()
            return Result(float(seconds), int(nodes), float(accuracy))

        return {name: run}
