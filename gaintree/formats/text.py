"""Export a tree as indented plain text."""

from gaintree import formatting
from gaintree.engine.tree import Tree
from gaintree.wording import labels
from gaintree.wording.terminal import one_line


def outline(tree: Tree) -> str:
    """As C4.5 prints it: a leaf's class, then its rows and, after a slash, those of other classes."""

    def line(node: int) -> str:
        branch = "|   " * (int(tree.depth[node]) - 1) + one_line(labels.condition(tree, node))
        return f"{branch}: {_leaf(tree, node)}\n" if tree.is_leaf(node) else f"{branch}\n"

    return "".join(map(line, range(1, len(tree)))) or f"{_leaf(tree, 0)}\n"


def _leaf(tree: Tree, node: int) -> str:
    wrong = sum(weight for label, weight in tree.counts(node).items() if label != tree.prediction[node])
    rows = formatting.weight(tree.weight[node]) + (f"/{formatting.weight(wrong)}" if wrong else "")
    return one_line(labels.answer(tree, node)) + (f" ({rows})" if labels.counted(tree) else "")
