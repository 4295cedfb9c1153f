"""Times pictures of the same trees by gaintree, Graphviz's `dot` and scikit-learn's `plot_tree`.

Each goes from a grown tree to the bytes of a file, showing each node's question or answer and its rows.
gaintree's time includes the layout; between pictures it keeps the outlines of its glyphs.
"""

import shutil
import subprocess
from functools import partial
from io import BytesIO
from itertools import product
from typing import Literal

import numpy as np
from matplotlib import font_manager, rc_context
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from noto_cjk_sans_otc import FONT_PATH
from sklearn.datasets import make_classification
from sklearn.tree import DecisionTreeClassifier, plot_tree

from benchmarks.report import compare, timed
from gaintree.engine.model import Feature, Model
from gaintree.engine.recipe import Recipe
from gaintree.engine.tree import NONE, Reason, Tree
from gaintree.pictures.picture import picture
from gaintree.pictures.scene import scene
from gaintree.pictures.visible_nodes import PICTURE_BUDGET, View
from gaintree.wording import captions, labels

Format = Literal["png", "svg"]

FORMATS: tuple[Format, ...] = ("png", "svg")
LEAVES = (8, 50, 250)
WORDS = {
    "English": (
        ["colour", "root", "sound", "texture", "navel", "touch", "density", "sugar"],
        ["good", "fair", "poor"],
    ),
    "Chinese": (["色泽", "根蒂", "敲声", "纹理", "脐部", "触感", "密度", "含糖率"], ["好瓜", "一般", "坏瓜"]),
}
GOALS = {"dot": 2, "plot_tree": 10}


def fitted(leaves: int) -> DecisionTreeClassifier:
    rows, classes = make_classification(5000, 8, n_informative=6, n_classes=3, flip_y=0.1, random_state=0)
    return DecisionTreeClassifier(max_leaf_nodes=leaves, random_state=0).fit(rows.round(2), classes)


def converted(peer: DecisionTreeClassifier, names: list[str], classes: list[str]) -> Tree:
    """scikit-learn's tree as one of ours."""
    source = peer.tree_
    order: list[int] = []
    parents, depths, stack = [], [], [(0, NONE, 0)]
    while stack:
        node, parent, depth = stack.pop()
        if source.children_left[node] >= 0:
            stack += [
                (side[node], len(order), depth + 1) for side in (source.children_right, source.children_left)
            ]
        order.append(node)
        parents.append(parent)
        depths.append(depth)
    end = np.arange(1, len(order) + 1)
    for node in reversed(range(1, len(order))):
        end[parents[node]] = max(end[parents[node]], end[node])
    inner, weight = source.children_left[order] >= 0, source.weighted_n_node_samples[order]
    counts = (source.value[order, 0] * weight[:, None]).round()
    return Tree(
        model=Model("class", tuple(classes), tuple(map(Feature, names)), (*names, "class"), Recipe()),
        parent=np.array(parents),
        end=end,
        depth=np.array(depths),
        feature=np.where(inner, source.feature[order], NONE),
        threshold=np.where(inner, source.threshold[order].round(3), np.nan),
        reason=np.where(inner, Reason.BEST, Reason.MAX_DEPTH),
        weight=weight,
        prediction=counts.argmax(axis=1),
        value_start=np.zeros(len(order) + 1, np.int64),
        value=np.zeros(0, np.int64),
        count_start=np.append(0, np.count_nonzero(counts, axis=1).cumsum()),
        count_class=counts.nonzero()[1],
        count_weight=counts[counts > 0],
    )


def by_gaintree(tree: Tree, format: Format) -> bytes:
    return picture(scene(tree, View(budget=PICTURE_BUDGET)), format)


def dot_source(tree: Tree) -> bytes:
    lines = ["digraph {", "node [shape=box, style=filled]"]
    for node in range(len(tree)):
        lines.append(f'{node} [label="{labels.name(tree, node)}\\n{captions.rows(tree.weight[node])}"]')
        if node:
            lines.append(f'{tree.parent[node]} -> {node} [label="{captions.branch(tree, node)}"]')
    return "\n".join([*lines, "}"]).encode()


def by_dot(source: bytes, format: Format) -> bytes:
    return subprocess.run(["dot", f"-T{format}"], input=source, capture_output=True, check=True).stdout


@rc_context({"font.family": "Noto Sans CJK JP", "svg.fonttype": "none"})
def by_plot_tree(peer: DecisionTreeClassifier, names: list[str], classes: list[str], format: Format) -> bytes:
    figure, file = Figure(figsize=(12, 8)), BytesIO()
    FigureCanvasAgg(figure)
    plot_tree(
        peer, feature_names=names, class_names=classes, impurity=False, filled=True, ax=figure.subplots()
    )
    figure.savefig(file, format=format)
    return file.getvalue()


def pictures() -> None:
    font_manager.fontManager.addfont(str(FONT_PATH))
    for leaves, (language, (names, classes)), format in product(LEAVES, WORDS.items(), FORMATS):
        peer = fitted(leaves)
        tree = converted(peer, names, classes)
        ours = {f"{format.upper()}, {len(tree)} nodes, {language}": timed(partial(by_gaintree, tree, format))}
        dot = {"dot": timed(partial(by_dot, dot_source(tree), format))} if shutil.which("dot") else {}
        compare(ours, dot, lambda _: GOALS["dot"])
        plot_tree = {"plot_tree": timed(partial(by_plot_tree, peer, names, classes, format))}
        compare(ours, plot_tree, lambda _: GOALS["plot_tree"], 2)
