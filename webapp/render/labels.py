"""The words on a tree's boxes and branches, the same in every view."""

from webapp.engine.tree import Reason, Tree
from webapp.i18n import _
from webapp.tables.notation import show_number


def name(tree: Tree, node: int) -> str:
    """The question of an inner node, or the answer of a leaf."""
    return tree.answer(node) if tree.is_leaf(node) else tree.asks(node).name


def values(tree: Tree, node: int) -> list[str]:
    """The categories that take the branch into a node."""
    known = tree.asks(int(tree.parent[node])).values or ()
    return [known[code] for code in tree.codes(node)]


def branch(tree: Tree, node: int) -> str:
    """The label of the branch into a node: `Sunny`, or `<= 77.5`."""
    parent = int(tree.parent[node])
    feature = tree.asks(parent)
    if feature.numeric:
        sign = "<=" if node == parent + 1 else ">"
        return f"{sign} {show_number(tree.threshold[parent], feature.notation)}"
    if tree.reason[node] == Reason.OTHER:
        return _("any other value")
    return ", ".join(values(tree, node))


def condition(tree: Tree, node: int) -> str:
    """What holds for the rows that take the branch into a node: `Outlook = Sunny`, or `humidity <= 77.5`."""
    feature = tree.asks(int(tree.parent[node]))
    return f"{feature.name}{' ' if feature.numeric else ' = '}{branch(tree, node)}"


def typeset(tree: Tree, node: int, label: str) -> str:
    """A `branch` or `condition` with the sign that books print, for pages and pictures."""
    if not tree.asks(int(tree.parent[node])).numeric:
        return label
    return "≤ ".join(label.rsplit("<= ", 1)) if node == tree.parent[node] + 1 else label
