"""Times ID3 beside scikit-learn, on one thread, from typed columns to a fully grown tree.

uv run python -m benchmarks.growing [ROWS]
"""

import sys

import numpy as np
from sklearn.tree import DecisionTreeClassifier

from benchmarks.tables import as_table, draw, race
from webapp.engine.grow import grow
from webapp.engine.predict import classify
from webapp.engine.recipe import Recipe
from webapp.engine.warmup import warm_up
from webapp.tables.prepare import prepare


def compare(rows: int, nominal: bool) -> None:
    cells, labels = draw(rows, nominal)
    table, peer = as_table(cells, labels), DecisionTreeClassifier(criterion="entropy", random_state=0)
    floats = cells.astype(np.float32)  # codes as numbers, which it fits faster than one column for each value
    fit = race({"ours": lambda: grow(prepare(table, Recipe())), "peer": lambda: peer.fit(floats, labels)})
    dataset = prepare(table, Recipe())
    tree = grow(dataset)
    matrix = dataset.matrix(tree.asked)
    use = race(
        {
            "ours": lambda: [b.predictions for b in classify(tree, matrix)],
            "peer": lambda: peer.predict(floats),
        }
    )
    kind = "nominal" if nominal else "numeric"
    for work, seconds in (("grow", fit), ("classify", use)):
        ours, theirs = seconds["ours"], seconds["peer"]
        print(f"{work:9}{kind}  gaintree {ours:.3f} s  scikit-learn {theirs:.3f} s  {theirs / ours:5.1f}×")
    print(f"{'nodes':9}{kind}  gaintree {len(tree):,}  scikit-learn {peer.tree_.node_count:,}")


if __name__ == "__main__":
    warm_up()
    for nominal in (True, False):
        compare(int(sys.argv[1]) if len(sys.argv) > 1 else 100_000, nominal)
