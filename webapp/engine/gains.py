"""A node's gain table: the scoring that grew the tree, run again, with the counts behind each figure."""

from dataclasses import dataclass
from enum import IntEnum

import numpy as np

from webapp.engine.arrays import Floats, Ints
from webapp.engine.dataset import Dataset, Sample, gaps
from webapp.engine.kernels import state
from webapp.engine.kernels.compiler import quickest
from webapp.engine.kernels.splitter import best_score, is_best, score_node
from webapp.engine.midpoint import midpoint
from webapp.engine.packing import pack, rules


class Standing(IntEnum):
    CANDIDATE = state.CANDIDATE
    ONE_VALUE = state.ONE_VALUE
    TOO_FEW_ROWS = state.TOO_FEW_ROWS

    @property
    def code(self) -> str:
        return self.name.lower().replace("_", "-")


def shares(counts: Floats) -> Floats:
    return np.asarray(counts / np.maximum(counts.sum(axis=-1, keepdims=True), np.finfo(float).tiny))


def entropy(counts: Floats) -> Floats:
    """In bits, along the last axis."""
    p = shares(counts)
    return np.asarray(0.0 - (p * np.log2(np.where(p > 0, p, 1))).sum(axis=-1))


def gini(counts: Floats) -> Floats:
    p = shares(counts)
    return np.asarray((p * (1 - p)).sum(axis=-1))


@dataclass(frozen=True, eq=False)
class Split:
    """One row of a gain table: the best way to split on a feature."""

    standing: Standing
    gain: float
    threshold: float | None
    tied_cuts: int  # how many higher cuts are as good
    values: Ints  # the code of each branch of a nominal feature
    counts: Floats  # by branch and class, among the rows that know the value
    unknown: float  # the weight of the other rows

    @property
    def sizes(self) -> Floats:
        return np.asarray(self.counts.sum(axis=1))

    @property
    def conditional_entropy(self) -> float:
        return float(shares(self.sizes) @ entropy(self.counts))

    @property
    def gini_index(self) -> float:
        return float(shares(self.sizes) @ gini(self.counts))

    @property
    def split_info(self) -> float:
        return float(entropy(np.append(self.sizes, self.unknown)))

    @property
    def gain_ratio(self) -> float | None:
        return self.gain / self.split_info if self.split_info > 0 else None


@dataclass(frozen=True, eq=False)
class GainTable:
    counts: Floats  # by class
    splits: tuple[Split, ...]  # by feature
    best: tuple[int, ...]  # the features that share the best score


def gain_table(dataset: Dataset, sample: Sample) -> GainTable:
    model, target = dataset.model, dataset.target[sample.rows]
    counts = np.bincount(target, sample.weights, len(model.classes)).astype(float)
    if not len(sample.rows):
        nothing = Split(Standing.ONE_VALUE, 0.0, None, 0, target, np.zeros((0, len(counts))), 0.0)
        return GainTable(counts, (nothing,) * len(model.features), ())

    data, order, weights = pack(dataset, sample)
    score, limits = quickest(score_node, len(target) * len(model.features)), rules(model.recipe)
    scores = unlimited = score(data, limits, order, weights)
    if (scores.standing == state.TOO_FEW_ROWS).any():  # show what the limit turned down
        unlimited = score(data, limits._replace(min_leaf=0.0), order, weights)

    splits = []
    for position, feature in enumerate(model.features):
        shown = unlimited if scores.standing[position] == state.TOO_FEW_ROWS else scores
        cells, threshold = dataset.take(position, sample.rows), None
        if below := shown.position[position]:
            sides = cells[order[data.place[position], below - 1 : below + 1] & state.ROW_MASK].tolist()
            threshold = midpoint(sides[0], sides[1], feature)
        known = ~gaps(cells)
        branch = (
            cells[known] > (np.inf if threshold is None else threshold) if feature.numeric else cells[known]
        )
        values = np.flatnonzero(np.bincount(branch))
        cell = np.searchsorted(values, branch) * len(counts) + target[known]
        split = Split(
            standing=Standing(scores.standing[position]),
            gain=float(shown.gain[position]) if shown.gain[position] > 1e-14 else 0.0,
            threshold=threshold,
            tied_cuts=int(shown.tied_cuts[position]),
            values=values,
            counts=np.bincount(cell, sample.weights[known], len(values) * len(counts))
            .astype(float)
            .reshape(-1, len(counts)),
            unknown=float(sample.weights[~known].sum()),
        )
        splits.append(split)
    best = best_score(scores)
    return GainTable(counts, tuple(splits), tuple(f for f in range(len(splits)) if is_best(scores, f, best)))
