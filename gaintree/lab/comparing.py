"""Compare two trees: find the first node at which they differ, and describe the difference."""

from collections import deque

import numpy as np

from gaintree.engine.progress import NO_DEADLINE, Progress
from gaintree.engine.tree import NONE, Tree
from gaintree.i18n import _
from gaintree.wording import labels

QUICK_NODES = 10_000  # compared in about a fifth of a second


def expected_questions(tree: Tree) -> float:
    """The mean depth of a training row's leaf."""
    return float(tree.weight[tree.feature != NONE].sum() / tree.weight[0])


def filled_leaves(tree: Tree) -> int:
    return int(((tree.feature == NONE) & (tree.weight > 0)).sum())


def first_difference(one: Tree, other: Tree, progress: Progress = NO_DEADLINE) -> tuple[int, int] | None:
    """The topmost pair of nodes that ask or answer differently. Branches that no row takes do not count."""
    todo, compared = deque([(0, 0)]), 0
    while todo:
        progress.require_small(compared + len(todo) <= QUICK_NODES)
        compared += 1
        here, there = todo.popleft()
        ours, theirs = _branches(one, here, other, there), _branches(other, there, one, here)
        if labels.name(one, here) != labels.name(other, there) or ours.keys() != theirs.keys():
            return here, there
        todo += [(child, theirs[key]) for key, child in ours.items()]
    return None


def difference(one: Tree, other: Tree, here: int, there: int) -> str:
    """What differs at that pair of nodes, in a sentence."""
    first, second = labels.name(one, here), labels.name(other, there)
    sizes = len(_branches(one, here, other, there)), len(_branches(other, there, one, here))
    if not any(sizes):
        message = _("The first answers {first}, and the second {second}.")
    elif not all(sizes):
        message = (
            _("The first splits on {first}, where the second stops.")
            if sizes[0]
            else _("The first stops, where the second splits on {second}.")
        )
    elif first != second:
        message = _("The first splits on {first}, and the second on {second}.")
    elif sizes[0] != sizes[1]:
        message = _("Both split on {first}: the first into {0} branches, and the second into {1}.")
    else:
        message = _("Both split on {first}, but they part its values differently.")
    return message.format(*sizes, first=first, second=second)


def _branches(tree: Tree, node: int, other: Tree, there: int) -> dict[object, int]:
    """A branch goes by its values, however a label puts them; if either has a cut, by its rows.

    Where either tree has no counts, every branch counts, and a cut goes by its number.
    """
    counted = labels.counted(tree) and labels.counted(other)
    filled = [child for child in tree.children(node) if tree.weight[child] or not counted]
    if counted and not np.isnan([tree.threshold[node], other.threshold[there]]).all():
        return {(place, round(float(tree.weight[child]), 6)): child for place, child in enumerate(filled)}
    return {
        frozenset(labels.values(tree, child)) or (child == node + 1, labels.branch(tree, child)): child
        for child in filled
    }
