"""What a user of pandas and scikit-learn writes to get from a file to a picture: `script.py FILE`."""

import subprocess
import sys
from io import BytesIO
from pathlib import Path

import pandas
from sklearn import tree

DRAWN_DEPTH = 4  # 31 nodes and 32 stubs below them: gaintree draws about 64 boxes of a large tree


def fitted(content: bytes) -> tree.DecisionTreeClassifier:
    rows = pandas.read_csv(BytesIO(content), sep="\t")
    for name in rows.select_dtypes(exclude="number"):
        rows[name] = pandas.factorize(rows[name])[0]
    return tree.DecisionTreeClassifier(criterion="entropy").fit(rows.iloc[:, :-1], rows.iloc[:, -1])


def by_dot(content: bytes) -> bytes:
    source: str = tree.export_graphviz(fitted(content), max_depth=DRAWN_DEPTH, impurity=False, filled=True)
    return subprocess.run(["dot", "-Tpng"], input=source.encode(), capture_output=True, check=True).stdout


def by_plot_tree(content: bytes) -> bytes:
    from matplotlib.backends.backend_agg import FigureCanvasAgg
    from matplotlib.figure import Figure

    figure, file = Figure(), BytesIO()
    FigureCanvasAgg(figure)
    tree.plot_tree(fitted(content), impurity=False, filled=True, ax=figure.subplots())
    figure.savefig(file, format="png")
    return file.getvalue()


if __name__ == "__main__":
    sys.stdout.buffer.write(by_plot_tree(Path(sys.argv[1]).read_bytes()))
