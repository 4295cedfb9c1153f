"""A tree as plain text."""

from gaintree import figures
from gaintree.engine.tree import Tree
from gaintree.formats import alike
from gaintree.wording import labels
from gaintree.wording.terminal import one_line


def outline(tree: Tree) -> str:
    """As C4.5 prints it: a leaf's class, then its rows and, after a slash, those of other classes."""
    condition = alike.by_branch(tree, lambda node: one_line(labels.condition(tree, node)))
    answer, depths = alike.by_leaf(tree, lambda node: one_line(_answer(tree, node))), tree.depth.tolist()

    def line(node: int) -> str:
        branch = "|   " * (depths[node] - 1) + condition(node)
        return f"{branch}: {answer(node)}\n" if tree.is_leaf(node) else f"{branch}\n"

    return "".join(map(line, range(1, len(tree)))) or f"{answer(0)}\n"


def _answer(tree: Tree, node: int) -> str:
    wrong = sum(weight for label, weight in tree.counts(node).items() if label != tree.prediction[node])
    rows = figures.weight(tree.weight[node]) + (f"/{figures.weight(wrong)}" if wrong else "")
    return labels.answer(tree, node) + (f" ({rows})" if labels.counted(tree) else "")
