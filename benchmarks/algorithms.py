"""Times each preset, regression, each pruning and 10-fold evaluation beside the peers that are installed.

uv run --with ydf python -m benchmarks.algorithms [nominal|numeric] [ROWS]
"""

import sys
from functools import partial
from typing import Any

import numpy as np

from benchmarks.peers import Peers, Runs
from benchmarks.tables import as_table, draw, race
from webapp.engine.evaluate import Trial, cross_validate
from webapp.engine.fit import fit
from webapp.engine.pace import UNHURRIED
from webapp.engine.recipe import Recipe
from webapp.engine.warmup import warm_up
from webapp.tables.prepare import prepare
from webapp.tables.table import Table

CP = 0.0001


def fitting(table: Table, **recipe: Any) -> int:
    return len(fit(prepare(table, Recipe(**recipe))).tree)


def evaluating(table: Table) -> int:
    cross_validate(prepare(table, Recipe()), Trial(), None, UNHURRIED)
    return 0


def compare(ours: Runs, peers: Runs) -> None:
    """A line of a Markdown table for each of ours."""
    nodes: dict[str, int] = {}

    def run(name: str) -> None:
        nodes[name] = (ours | peers)[name]()

    seconds = race({name: partial(run, name) for name in ours | peers}, 3)
    shown = {name: f"{s:.3f} s" + f" ({nodes[name]:,})" * bool(nodes[name]) for name, s in seconds.items()}
    order = sorted(peers, key=seconds.__getitem__)
    theirs = "; ".join(f"{name} {shown[name]}" for name in order) or "none installed"
    for name in ours:
        ratio = f"{seconds[order[0]] / seconds[name]:.1f}×" if order else ""
        print(f"| {name} | {shown[name]} | {theirs} | {ratio} |", flush=True)


def main(kind: str = "nominal", rows: str = "100000") -> None:
    warm_up()
    cells, labels = draw(int(rows), kind == "nominal")
    print(
        f"| {int(rows):,} rows, {kind} | gaintree (nodes) | Peers, fastest first | Ratio |\n|---|---|---|---|"
    )
    with Peers(table := as_table(cells, labels)) as peers:
        ours = partial(fitting, table)
        compare(
            {preset: partial(ours, preset=preset) for preset in ("id3", "c45", "cart")},
            peers.scikit_learn() | peers.ydf() | peers.weka("J48 -U") | peers.rpart(),
        )
        compare({"j48, pessimistic": partial(ours, preset="j48")}, peers.weka("J48"))
        compare(
            {prune: partial(ours, prune=prune) for prune in ("reduced-error", "validation-first")},
            peers.ydf(held_out=1 / 3) | peers.weka("REPTree"),
        )
        compare({f"cart, cp {CP}": partial(ours, preset="cart", cp=CP)}, peers.rpart(CP))
        compare(
            {"cart, cost-complexity": partial(ours, preset="cart", prune="cost-complexity")},
            peers.rpart(0, 10),
        )
        compare(
            {"id3, 10 folds": partial(evaluating, table)},
            peers.scikit_learn(10) | peers.ydf(10) | (peers.weka("J48 -U", 10) if kind == "nominal" else {}),
        )
    amounts = labels + np.random.default_rng(2).normal(size=len(labels)).round(4)
    with Peers(table := as_table(cells, amounts)) as peers:
        # rpart takes minutes over a full regression tree.
        compare({"regression": partial(fitting, table)}, peers.scikit_learn() | peers.ydf())
    with Peers(table := as_table(cells, labels, gaps=0.05)) as peers:
        compare({"j48, 5% gaps": partial(fitting, table, preset="j48")}, peers.weka("J48"))


if __name__ == "__main__":
    main(*sys.argv[1:])
