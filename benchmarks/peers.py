"""Other learners, with a table loaded. Each run fits on one thread, and gives its nodes or 0 for folds."""

import logging
import os
import shutil
import subprocess
from collections.abc import Callable
from contextlib import ExitStack
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
from sklearn.model_selection import cross_val_predict
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

from webapp.tables.table import Column, NumericColumn, Table

Runs = dict[str, Callable[[], int]]  # empty for a peer that is not installed
DRIVERS = Path(__file__).parent / "drivers"
WEKA_JAR = Path(os.environ.get("WEKA_JAR", "/usr/share/java/weka.jar"))


def cells(column: Column) -> Any:
    return column.numbers if isinstance(column, NumericColumn) else column.codes


def texts(column: Column) -> Any:
    if isinstance(column, NumericColumn):
        return np.where(np.isnan(column.numbers), "?", column.numbers.astype(str))
    return np.array([*column.values, "?"])[column.codes]


class Peers(ExitStack):
    def __init__(self, table: Table) -> None:
        super().__init__()
        self.table, self.regression = table, isinstance(table.columns[-1], NumericColumn)
        self.processes: dict[str, subprocess.Popen[str]] = {}
        self.file = Path(self.enter_context(TemporaryDirectory())) / "rows.arff"
        kinds = (
            "real" if isinstance(c, NumericColumn) else f"{{{','.join(c.values)}}}" for c in table.columns
        )
        head = (f"@attribute {column.name} {kind}" for column, kind in zip(table.columns, kinds, strict=True))
        rows = map(",".join, zip(*(texts(column).tolist() for column in table.columns), strict=True))
        self.file.write_text("\n".join(["@relation rows", *head, "@data", *rows, ""]))

    def scikit_learn(self, folds: int = 1, **options: Any) -> Runs:
        """It gets codes as numbers, which it fits faster than a column for each value."""
        *columns, target = map(cells, self.table.columns)
        matrix = np.column_stack(columns).astype(np.float32)
        learner = (DecisionTreeRegressor if self.regression else DecisionTreeClassifier)(**options)

        def run() -> int:
            if folds > 1:
                cross_val_predict(learner, matrix, target, cv=folds)
                return 0
            return int(learner.fit(matrix, target).tree_.node_count)

        return {"scikit-learn": run}

    def ydf(self, folds: int = 1, held_out: float = 0.0) -> Runs:
        if not find_spec("ydf"):
            return {}
        ydf = import_module("ydf")
        ydf.verbose(0)
        logging.getLogger("absl").setLevel(logging.ERROR)
        columns = {
            c.name: c.numbers if isinstance(c, NumericColumn) else texts(c) for c in self.table.columns
        }
        task = ydf.Task.REGRESSION if self.regression else ydf.Task.CLASSIFICATION
        limits = {"max_depth": -1, "min_examples": 1, "validation_ratio": held_out, "num_threads": 1}
        learner = ydf.CartLearner(label="y", task=task, **limits)
        rows = ydf.create_vertical_dataset(columns)

        def run() -> int:
            if folds > 1:
                learner.cross_validation(rows, folds=folds)
                return 0
            return int(learner.train(rows).num_nodes())

        return {"YDF": run}

    def weka(self, learner: str, folds: int = 1) -> Runs:
        if not (shutil.which("javac") and WEKA_JAR.exists()):
            return {}
        command = ["java", "-XX:+UseSerialGC", "-Xmx3g", "-cp", str(WEKA_JAR), str(DRIVERS / "Fit.java")]
        return self._asking("Weka", command, f"{folds} {learner}")

    def rpart(self, cp: float = 0, folds: int = 0) -> Runs:
        if not shutil.which("Rscript"):
            return {}
        return self._asking("rpart", ["Rscript", str(DRIVERS / "fit.R")], f"{cp} {folds}")

    def _asking(self, name: str, command: list[str], job: str) -> Runs:
        if starting := name not in self.processes:
            pipe = subprocess.PIPE
            started = subprocess.Popen([*command, str(self.file)], stdin=pipe, stdout=pipe, text=True)
            self.processes[name] = self.enter_context(started)
        jobs, answers = self.processes[name].stdin, self.processes[name].stdout
        assert jobs
        assert answers
        if starting and not answers.readline():
            raise RuntimeError(f"{name} did not start")

        def run() -> int:
            print(job, file=jobs, flush=True)
            return int(answers.readline())

        return {name: run}
