"""Time the library beside scikit-learn: its import, and fitting and predicting from a pandas frame."""

import subprocess
import sys
from functools import partial

import click
import pandas as pd
from sklearn.tree import DecisionTreeClassifier

import gaintree
from benchmarks.report import HEAD, compare, timed
from benchmarks.tables import draw
from gaintree.engine.warmup import warm_up


def imports() -> None:
    def python(code: str) -> None:
        subprocess.run([sys.executable, "-c", code], check=True)

    ours = ["import gaintree", "from gaintree import grow"]
    compare(
        {f"`{code}`": timed(partial(python, code)) for code in ours},
        {"`import sklearn.tree`": timed(partial(python, "import sklearn.tree"))},
        lambda _name: 1,
        rounds=3,
    )


def from_a_frame(rows: int, nominal: bool) -> None:
    """scikit-learn's times include the one-hot encoding that it needs."""
    cells, y = draw(rows, nominal)
    X = pd.DataFrame(cells).add_prefix("f")
    X = X.astype(str) if nominal else X
    kind, theirs = "text" if nominal else "numbers", DecisionTreeClassifier(random_state=0)

    def encoded() -> pd.DataFrame:
        return pd.get_dummies(X) if nominal else X

    grow = partial(gaintree.grow, X, y, preset="cart")
    ours = grow()
    compare(
        {f"Fit CART, {rows:,} × 20 {kind}": timed(grow)},
        {"scikit-learn": timed(lambda: theirs.fit(encoded(), y))},
        lambda _name: None,
        rounds=3,
    )
    compare(
        {f"Predict, {rows:,} × 20 {kind}": timed(lambda: ours.predict(X))},
        {"scikit-learn": timed(lambda: theirs.predict(encoded()))},
        lambda _name: None,
    )


@click.command(help=__doc__)
@click.option("--rows", default=100_000, show_default=True)
def main(rows: int) -> None:
    warm_up()
    print(HEAD)
    imports()
    for nominal in (False, True):
        from_a_frame(rows, nominal)


if __name__ == "__main__":
    main()
