"""Time opening a scikit-learn printout, attaching its table, and explaining why it differs.

uv run python -m benchmarks.given_trees [ROWS...]
"""

import sys
from collections.abc import Callable
from time import perf_counter
from typing import TypeVar

import numpy as np
from sklearn.tree import DecisionTreeClassifier, export_text

import gaintree
from gaintree.engine.warmup import warm_up

T = TypeVar("T")
FEATURES = 10


def timed(work: Callable[[], T]) -> tuple[T, str]:
    start = perf_counter()
    return work(), f"{perf_counter() - start:.3g} s"


def line(rows: int, depth: int | None) -> str:
    dice = np.random.default_rng(rows)
    X = dice.normal(size=(rows, FEATURES)).round(3)
    y = (X[:, 0] + X[:, 1] * X[:, 2] + dice.normal(size=rows) / 2 > 0).astype(int)
    theirs = DecisionTreeClassifier(max_depth=depth, random_state=0).fit(X, y)
    text = export_text(theirs, max_depth=300)
    opening = timed(lambda: gaintree.open(text))[1]
    tree, attaching = timed(lambda: gaintree.open(text, data=X, target=y))
    explaining = timed(tree.why_different)[1]
    return f"| {rows:,} | {theirs.tree_.node_count:,} | {opening} | {attaching} | {explaining} |"


def main(*sizes: int) -> None:
    warm_up()
    line(20, None)
    print("| Rows | Nodes | Open | Open and attach | Why |\n|--:|--:|--:|--:|--:|")
    for rows in sizes or (150, 10_000, 100_000):
        for depth in (5, None):
            print(line(rows, depth), flush=True)


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
