"""Check a split chosen by hand against the tree and the rows that it is meant for."""

from typing import NamedTuple

import numpy as np

from gaintree.engine.arrays import Ints
from gaintree.engine.dataset import Dataset, Sample
from gaintree.engine.recipe import DEEPEST, Choice
from gaintree.engine.splits.gains import FeatureStatus, gain_table
from gaintree.engine.splits.midpoint import floor_if_date
from gaintree.engine.splits.samples import branch_of
from gaintree.engine.tree import NONE, Tree
from gaintree.errors import Refusal
from gaintree.i18n import _


class ManualSplit(NamedTuple):
    feature: int  # NONE makes a leaf
    threshold: float = np.nan
    position: int = 0  # how many rows lie below the cut
    sides: Ints = np.zeros(0, np.int64)  # by value, which of two subsets takes it


def find_node(tree: Tree, path: list[str]) -> int:
    node = 0
    for step in path:
        if tree.is_leaf(node):
            raise _refusal(path, _("it passes a leaf before “{step}”").format(step=step))
        feature, children = tree.split_feature(node), tree.children(node)
        if feature.values is None:
            branches = dict(zip(("<=", ">"), children, strict=True))
        else:
            branches = {feature.values[code]: child for child in children for code in tree.codes(child)}
        if step not in branches:
            cause = _("“{feature}” has no branch “{step}” there").format(feature=feature.name, step=step)
            raise _refusal(path, cause)
        node = branches[step]
    return node


def check(choice: Choice, dataset: Dataset, sample: Sample) -> ManualSplit:
    if not len(sample.rows):
        raise _refusal(choice.path, _("no row reaches that node"))
    if choice.feature is None:
        return ManualSplit(NONE)
    if len(choice.path) >= DEEPEST:
        raise _refusal(choice.path, _("a tree ends at depth {depth}").format(depth=DEEPEST))
    position = dataset.model.positions.get(choice.feature)
    if position is None:
        raise _refusal(choice.path, _("“{name}” is not a feature in use").format(name=choice.feature))
    split = gain_table(dataset, sample).splits[position]
    if split.status == FeatureStatus.ONE_VALUE:
        raise _refusal(choice.path, _("“{name}” has only one value there").format(name=choice.feature))
    if split.threshold is None:
        if choice.threshold is not None:
            raise _refusal(choice.path, _("“{name}” is not cut at a number").format(name=choice.feature))
        sides = np.zeros(len(dataset.model.features[position].values or ()), np.int64)
        sides[split.values] = split.branches
        return ManualSplit(position, sides=sides)
    feature = dataset.model.features[position]
    threshold = split.threshold if choice.threshold is None else floor_if_date(choice.threshold, feature)
    taken = branch_of(dataset.take(position, sample.rows), threshold)
    below = int(np.count_nonzero(taken == 0))
    if not below or not (taken == 1).any():
        raise _refusal(choice.path, _("the cut leaves no row on one side"))
    return ManualSplit(position, threshold, below)


def _refusal(path: list[str], cause: str) -> Refusal:
    message = _("The split chosen by hand at {path} cannot be made: {cause}.")
    return Refusal(message.format(path=" → ".join(path) or _("the root"), cause=cause), "splits")
