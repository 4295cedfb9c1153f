"""A small leaf describes the few rows in it, even to one who has only the tree's link."""

from typing import Any, NamedTuple

import numpy as np

from gaintree.engine.tree import NONE, Tree
from gaintree.wording.privacy import FEW_ROWS


class SmallLeaves(NamedTuple):
    leaves: int
    remedy: dict[str, Any] | None  # the recipe's fields that would leave none


def small_leaves(tree: Tree) -> SmallLeaves:
    """`min_leaf` binds only two branches of a split, so the remedy also splits in two where it must."""
    small = (tree.feature == NONE) & (tree.weight > 0) & (tree.weight < FEW_ROWS - 1e-9)
    recipe = tree.model.recipe
    remedy: dict[str, Any] = {"min_leaf": max(recipe.min_leaf or 0, FEW_ROWS), "splits": []}
    if recipe.branching == "values" and any(len(feature.values or ()) > 2 for feature in tree.model.features):
        remedy["branching"] = "subsets"
    return SmallLeaves(int(np.count_nonzero(small)), remedy if len(tree) > 1 else None)
