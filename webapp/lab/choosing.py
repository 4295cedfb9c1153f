"""The recipe that differs from a tree's by one choice."""

from collections.abc import Mapping
from typing import Any

from webapp.engine.tree import Tree
from webapp.render import labels

COLUMN_FIELDS = ("target", "ignore", "keep", "nominal", "numeric", "weight", "class_counts")


def path_to(tree: Tree, node: int) -> list[str]:
    """As a recipe's `splits` name a node."""
    steps = tree.path(node)[1:]
    return [
        next(iter(labels.values(tree, step)), "<=" if step == tree.parent[step] + 1 else ">")
        for step in steps
    ]


def with_choice(
    given: Mapping[str, Any], path: list[str], choice: Mapping[str, Any] | None
) -> dict[str, Any]:
    """Earlier choices at the node and below it are dropped. None leaves the node to the algorithm."""
    others = [split for split in given.get("splits", []) if split.get("path", [])[: len(path)] != path]
    return {**given, "splits": others + ([] if choice is None else [{"path": path, **choice}])}


def is_by_hand(given: Mapping[str, Any]) -> bool:
    """At a depth limit of 0 the algorithm makes no split, so every one is the user's."""
    return given.get("max_depth") == 0


def bare_root(given: Mapping[str, Any]) -> dict[str, Any]:
    kept = (
        *COLUMN_FIELDS,
        "preset",
        "textbook",
        "criterion",
        "average_gain",
        "branching",
        "bins",
        "class_ties",
        "empty_leaves",
    )
    return {name: given[name] for name in kept if name in given} | {"max_depth": 0, "prune": "none"}


def finished(given: Mapping[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in given.items() if name != "max_depth"}


def same_columns(given: Mapping[str, Any], **changes: Any) -> dict[str, Any]:
    return {name: given[name] for name in COLUMN_FIELDS if name in given} | changes
