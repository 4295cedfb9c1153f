"""Where two trees part."""

from collections import deque

from webapp.engine.tree import NONE, Tree
from webapp.render import labels


def expected_questions(tree: Tree) -> float:
    """How many a training row is asked, on average."""
    return float(tree.weight[tree.feature != NONE].sum() / tree.weight[0])


def filled_leaves(tree: Tree) -> int:
    return int(((tree.feature == NONE) & (tree.weight > 0)).sum())


def first_difference(one: Tree, other: Tree) -> tuple[int, int] | None:
    """The topmost pair of nodes that ask or answer differently. Branches that no row takes do not count."""
    todo = deque([(0, 0)])
    while todo:
        here, there = todo.popleft()
        ours, theirs = _branches(one, here), _branches(other, there)
        if labels.name(one, here) != labels.name(other, there) or ours.keys() != theirs.keys():
            return here, there
        todo += [(child, theirs[key]) for key, child in ours.items()]
    return None


def _branches(tree: Tree, node: int) -> dict[object, int]:
    """A category's branch goes by its values, however a label puts them."""
    filled = [child for child in tree.children(node) if tree.weight[child]]
    return {frozenset(labels.values(tree, child)) or labels.branch(tree, child): child for child in filled}
