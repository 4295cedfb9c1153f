"""Splits chosen by hand: add them to a recipe, and find their nodes in the tree."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from gaintree.engine.tree import Reason, Tree
from gaintree.errors import Refusal
from gaintree.i18n import _
from gaintree.wording import labels

COLUMN_FIELDS = ("target", "ignore", "keep", "nominal", "numeric", "weight", "class_counts")


def path_to(tree: Tree, node: int) -> list[str]:
    """As a recipe's `splits` name a node."""
    *above, _node = nodes = tree.path(node)
    if (tree.reason[above] == Reason.RAISED).any():
        raise Refusal(
            _("Pruning moved this node here from further down. Choose on the tree without pruning.")
        )
    return [_steps_into(tree, step)[0] for step in nodes[1:]]


def follow(tree: Tree, path: list[str]) -> int:
    """The node at a path or, where pruning has changed the way to it, the node at which it did."""
    node = 0
    for step in path:
        if tree.reason[node] == Reason.RAISED:
            break
        taken = [child for child in tree.children(node) if step in _steps_into(tree, child)]
        if not taken:
            break
        node = taken[0]
    return node


def _steps_into(tree: Tree, node: int) -> list[str]:
    return labels.values(tree, node) or ["<=" if node == tree.parent[node] + 1 else ">"]


def overruled(tree: Tree) -> list[int]:
    """The nodes at which pruning took out a choice by hand, made there or further down."""
    ends = {follow(tree, choice.path) for choice in tree.model.recipe.splits}
    return sorted(node for node in ends if tree.reason[node] != Reason.BY_HAND)


def with_choice(
    given: Mapping[str, Any], path: list[str], choice: Mapping[str, Any] | None
) -> dict[str, Any]:
    """Earlier choices at the node and below it are dropped. None leaves the node to the algorithm."""
    others = [split for split in given.get("splits", []) if split.get("path", [])[: len(path)] != path]
    return {**given, "splits": others + ([] if choice is None else [{"path": path, **choice}])}


def differ_only_in_splits(one: Mapping[str, Any], other: Mapping[str, Any]) -> bool:
    return {**one, "splits": []} == {**other, "splits": []}


def is_by_hand(given: Mapping[str, Any]) -> bool:
    """At a depth limit of 0, too, the algorithm makes no split, so every one is the user's."""
    return bool(given.get("by_hand")) or given.get("max_depth") == 0


def bare_root(given: Mapping[str, Any]) -> dict[str, Any]:
    return finished(given) | {"by_hand": True, "splits": []}


def finished(given: Mapping[str, Any]) -> dict[str, Any]:
    """The recipe in which the algorithm grows all that was not chosen by hand."""
    holding_back = ["by_hand"]
    if given.get("max_depth") == 0:  # stored trees that were built this way also have pruning switched off
        holding_back += ["max_depth", *(["prune"] if given.get("prune") == "none" else [])]
    return {name: value for name, value in given.items() if name not in holding_back}


def next_open(tree: Tree, node: int) -> int:
    """The next node that waits to be split by hand, from this one on; or this one, when none does."""
    waiting = np.flatnonzero(tree.reason == Reason.MAX_DEPTH)
    return int(waiting[np.searchsorted(waiting, node) % len(waiting)]) if len(waiting) else node


def same_columns(given: Mapping[str, Any], **changes: Any) -> dict[str, Any]:
    return {name: given[name] for name in COLUMN_FIELDS if name in given} | changes
