"""The exact arithmetic at a node, with switches that make it go wrong as students do."""

import math
from dataclasses import dataclass

import numpy as np

from gaintree.engine.arrays import Floats
from gaintree.engine.splits.impurities import entropy, gini
from webapp.homework.marking.margins import AcceptedRange, ratio_span
from webapp.homework.marking.nodes import Node, NodeSplit


@dataclass(frozen=True, eq=False)
class Arithmetic:
    node: Node
    margin: float
    base: float = 2
    weighted: bool = True
    other_impurity: bool = False  # entropy for Gini, or Gini for entropy
    missing_branch: bool = True  # missing values count as a branch in the split information

    def span(self, number: float) -> AcceptedRange:
        return AcceptedRange(number, self.margin)

    def impurity(self) -> float:
        return float(self._impurity(self.node.counts))

    def before(self, node_split: NodeSplit) -> float:
        """The impurity of the rows that have a value of the feature."""
        return float(self._impurity(node_split.parts.totals))

    def after(self, node_split: NodeSplit) -> float:
        """The conditional entropy, or the Gini index."""
        by_branch = self._impurity(node_split.parts.counts)
        return node_split.parts.averaged(by_branch) if self.weighted else float(by_branch.mean())

    def score(self, node_split: NodeSplit, difference: float | None = None) -> AcceptedRange:
        """`difference` takes the place of that between the two impurities."""
        impurity_decrease = node_split.parts.known * (
            self.before(node_split) - self.after(node_split) if difference is None else difference
        )
        if self.node.model.recipe.criterion != "gain-ratio":
            return self.span(impurity_decrease)
        sizes = np.append(node_split.parts.sizes, node_split.parts.unknown * self.missing_branch)
        return ratio_span(impurity_decrease, float(self._entropy(sizes)), self.margin)

    def _impurity(self, counts: Floats) -> Floats:
        by_gini = (self.node.model.recipe.criterion == "gini") != self.other_impurity
        return gini(counts) if by_gini else self._entropy(counts)

    def _entropy(self, counts: Floats) -> Floats:
        return entropy(counts) / math.log2(self.base)
