"""Hide what an unchosen split would reveal about single rows, from a visitor who may not see them."""

from dataclasses import replace

import numpy as np

from gaintree.engine.splits.gains import Split
from gaintree.engine.tree import Tree

FEW_ROWS = 5  # a set of fewer describes its rows


def reveals_rows(tree: Tree, node: int, position: int, split: Split) -> bool:
    """Whether a split has branches so small that they describe single rows. The node's own is public."""
    sizes = split.parts.sizes
    return bool(
        position != tree.feature[node]
        and (sizes.min(initial=FEW_ROWS) < FEW_ROWS or len(split.values) * FEW_ROWS > sizes.sum())
    )


def shuffled(split: Split) -> Split:
    """With a category's branches in the order of their figures, since that of the file tells of rows."""
    parts = split.parts
    if not len(split.values):
        return split
    variances = [parts.variances] if len(parts.variances) else []
    order = np.lexsort([*parts.counts.T, *variances, parts.sizes])[::-1]
    by_branch = ("sizes", "counts", "means", "variances")
    arrays = {name: array[order] for name in by_branch if len(array := getattr(parts, name))}
    return replace(split, parts=replace(parts, **arrays))
