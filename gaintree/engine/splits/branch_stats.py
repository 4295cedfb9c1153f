"""The class counts of a split's branches, and the figures that a book works out from them."""

from dataclasses import dataclass

import numpy as np

from gaintree.engine.arrays import Floats, Ints
from gaintree.engine.dataset import Dataset, Sample
from gaintree.engine.kernels import state
from gaintree.engine.splits.impurities import entropy, error, gini, impurity_from_counts, shares


@dataclass(frozen=True, eq=False)
class BranchStats:
    """The branches hold the rows that know the value. Each figure is over those rows, unless it says so."""

    sizes: Floats
    unknown: float  # the weight of the other rows
    counts: Floats  # by branch and class
    means: Floats  # by branch, in regression
    variances: Floats

    @property
    def known(self) -> float:
        """The share of the node's weight that is in the branches."""
        return float(self.sizes.sum() / (self.sizes.sum() + self.unknown)) if self.unknown else 1.0

    @property
    def totals(self) -> Floats:
        return np.asarray(self.counts.sum(axis=0))

    def averaged(self, by_branch: Floats) -> float:
        return float(shares(self.sizes) @ by_branch)

    @property
    def conditional_entropy(self) -> float:
        return self.averaged(entropy(self.counts))

    @property
    def gain(self) -> float:
        return self.impurity_decrease(state.ENTROPY)

    @property
    def split_info(self) -> float:
        """The rows without a value are one more branch."""
        return float(entropy(np.append(self.sizes, self.unknown)))

    @property
    def gain_ratio(self) -> float | None:
        return self.gain / self.split_info if self.split_info > 0 else None

    @property
    def gini_index(self) -> float:
        return self.averaged(gini(self.counts))

    @property
    def error_rate(self) -> float:
        return self.averaged(error(self.counts))

    @property
    def conditional_variance(self) -> float:
        return self.averaged(self.variances)

    @property
    def variance(self) -> float:
        return self.conditional_variance + self.averaged((self.means - self.averaged(self.means)) ** 2)

    def impurity_decrease(self, impurity: int) -> float:
        """In an impurity, scaled by the share that is known."""
        if impurity == state.VARIANCE:
            return self.known * (self.variance - self.conditional_variance)
        before = float(impurity_from_counts(impurity, self.totals))
        decrease = self.known * (before - self.averaged(impurity_from_counts(impurity, self.counts)))
        return decrease if decrease > 1e-14 else 0.0

    @property
    def squared_error(self) -> float:
        return float(self.sizes @ self.variances)


def branch_stats(dataset: Dataset, sample: Sample, branch: Ints) -> BranchStats:
    """`branch` has a number from 0 for each row of the sample, or -1 for a missing value."""
    classes, weights = len(dataset.model.classes), sample.weights
    target = dataset.target[sample.rows]
    if classes:
        lines, cells = int(branch.max(initial=-1)) + 2, (branch + 1) * classes + target
        counts = np.bincount(cells, weights, lines * classes).astype(float).reshape(lines, classes)
        sizes = counts.sum(axis=1)
        return BranchStats(sizes[1:], float(sizes[0]), counts[1:], sizes[:0], sizes[:0])
    known = branch >= 0
    unknown = float(weights[~known].sum())
    branch, weights, target = branch[known], weights[known], target[known]
    sizes = np.bincount(branch, weights).astype(float)
    origin = target[0] if len(target) else 0.0
    means = np.bincount(branch, weights * (target - origin)) / sizes
    variances = np.bincount(branch, weights * (target - origin - means[branch]) ** 2) / sizes
    return BranchStats(sizes, unknown, np.zeros((len(sizes), 0)), origin + means, variances)
