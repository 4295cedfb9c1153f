"""How far from the exact figure work by hand may land."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from gaintree.engine.kernel_inputs import SLACK
from gaintree.engine.model import Model
from gaintree.engine.splits.impurities import entropy, impurity_from_counts, impurity_of
from gaintree.lab.candidates import candidates
from webapp.homework.marking.nodes import Node, NodeSplit

# In units of the last decimal. Rounding or truncating every step moves a textbook's figures by up to 7.
LEAST_UNITS, MOST_UNITS = 8, 14


class AcceptedRange(NamedTuple):
    exact: float
    margin: float

    def holds(self, number: float) -> bool:
        return abs(number - self.exact) <= self.margin + SLACK


def units(model: Model) -> int:
    """Each class and each branch adds a rounded term, so a table with many of them gets more."""
    by_value = model.recipe.branching == "values"
    branches = max(len(feature.values) if feature.values and by_value else 2 for feature in model.features)
    return min(max(2 * len(model.classes) + branches - 2, LEAST_UNITS), MOST_UNITS)


def margin_of(model: Model, decimals: int) -> float:
    return units(model) * 10.0**-decimals


def ratio_span(gain: float, split_info: float, margin: float) -> AcceptedRange:
    """Dividing by a split information below 1 magnifies the gain's error."""
    return AcceptedRange(gain / split_info, margin / min(split_info, 1))


def impurity_span(node: Node, margin: float) -> AcceptedRange:
    return AcceptedRange(float(impurity_from_counts(impurity_of(node.model), node.counts)), margin)


def score_span(node: Node, node_split: NodeSplit, margin: float) -> AcceptedRange:
    if node.model.recipe.criterion == "gain-ratio":
        return ratio_span(node_split.impurity_decrease, node_split.parts.split_info, margin)
    return AcceptedRange(node_split.impurity_decrease, margin)


def score_spans(node: Node, feature: int, margin: float) -> Iterator[AcceptedRange]:
    """That of the feature's best split comes first.

    A cut or a pair of subsets whose gain is within the margin may look like the best, and its gain ratio can
    be quite another, so those follow.
    """
    if (best := node.usual(feature)) is None:
        return
    yield score_span(node, best, margin)
    if node.model.recipe.criterion != "gain-ratio":
        return
    if tried := candidates(node.dataset, node.sample, feature, every_subset=True):
        near = tried.allowed & (abs(tried.impurity_decreases - best.impurity_decrease) <= margin)
        sizes = np.insert(tried.sizes[near], 0, best.parts.unknown, axis=1)
        for gain, split_info in zip(
            tried.impurity_decreases[near].tolist(), entropy(sizes).tolist(), strict=True
        ):
            yield ratio_span(gain, split_info, margin)


def tied_scores(node: Node, feature: int) -> list[float]:
    """Of the splits of a feature that tie for its best gain."""
    return [span.exact for span in score_spans(node, feature, SLACK)]
