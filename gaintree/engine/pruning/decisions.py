"""What pruning did to a grown tree."""

from dataclasses import dataclass
from typing import Literal, NamedTuple

import numpy as np

from gaintree.engine.arrays import Floats, Ints, Mask
from gaintree.engine.growing.assembly import below_any, cut_back
from gaintree.engine.kernels.subtree_raising import KEEP, PRUNE
from gaintree.engine.tree import Reason, Tree

Measure = Literal["estimated-errors", "accuracy", "squared-error", "cp", "ccp_alpha"]


@dataclass(frozen=True, eq=False)
class Decisions:
    """Each weighs keeping a node of the grown tree against making it a leaf."""

    measure: Measure
    node: Ints
    action: Ints  # KEEP, PRUNE or RAISE
    kept: Floats  # for weakest links, the link's strength
    as_leaf: Floats  # for weakest links, the strength that it had to pass
    raised: Floats  # empty unless subtrees can be raised
    gone: Mask  # by node of the grown tree


class Pruned(NamedTuple):
    tree: Tree
    decisions: Decisions


def apply_decisions(
    tree: Tree, measure: Measure, nodes: Ints, prune: Mask, kept: Floats, as_leaf: Floats
) -> Pruned:
    cut = np.zeros(len(tree), bool)
    cut[nodes[prune]] = True
    actions = np.where(prune, PRUNE, KEEP)
    decisions = Decisions(measure, nodes, actions, kept, as_leaf, kept[:0], below_any(tree, cut))
    return Pruned(cut_back(tree, cut, Reason.PRUNED), decisions)
