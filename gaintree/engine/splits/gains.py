"""A node's gain table: the scoring that grew the tree, run again, with the counts behind each figure."""

from dataclasses import dataclass, replace
from enum import IntEnum

import numpy as np

from gaintree.engine.arrays import Floats, Ints
from gaintree.engine.dataset import Dataset, Sample
from gaintree.engine.kernel_inputs import Packed, pack, rules
from gaintree.engine.kernels import state
from gaintree.engine.kernels.compiler import quickest
from gaintree.engine.kernels.splitter import average_gain, choose, reason_to_stop, score_node, winner
from gaintree.engine.kernels.subsets import EXHAUSTIVE_VALUES
from gaintree.engine.model import Model
from gaintree.engine.splits.branch_stats import BranchStats, branch_stats
from gaintree.engine.splits.impurities import impurity_of
from gaintree.engine.splits.midpoint import thresholds
from gaintree.engine.splits.samples import branch_of, branches_taken, child_taken, sample_at
from gaintree.engine.tree import NONE, Reason, Tree

SAME_SCORE = 1e-9


class FeatureStatus(IntEnum):
    CANDIDATE = state.CANDIDATE
    BELOW_AVERAGE = state.BELOW_AVERAGE
    ONE_VALUE = state.ONE_VALUE
    TOO_FEW_ROWS = state.TOO_FEW_ROWS
    NO_GAIN = state.NO_GAIN

    @property
    def code(self) -> str:
        return self.name.lower().replace("_", "-")


@dataclass(frozen=True, eq=False)
class Split:
    """One row of a gain table: the best way to split on a feature."""

    status: FeatureStatus
    impurity_decrease: float  # in the recipe's impurity
    penalty: float  # what J48 takes off the gain of a cut
    score: float
    threshold: float | None
    ties: int  # how many later cuts or subsets are as good
    values: Ints  # the codes of a nominal feature's values at the node
    branches: Ints  # the row of `parts` that each of them is in
    parts: BranchStats


@dataclass(frozen=True, eq=False)
class GainTable:
    node: BranchStats  # all its rows, as one part
    splits: tuple[Split, ...]  # by feature
    best: tuple[int, ...]  # the features that share the best score
    average: float | None  # the gain that a feature must reach, if the recipe asks for one
    reason: Reason  # BEST if these scores make the grower split, or else why they make a leaf
    made: Split | None = None  # the node's own split, where that is not its feature's best


def gains_of(dataset: Dataset, tree: Tree, node: int) -> GainTable:
    sample = sample_at(dataset, tree, node)
    table = gain_table(dataset, sample)
    if tree.is_leaf(node) or tree.reason[node] == Reason.BEST:
        return table
    best, children = table.splits[tree.feature[node]], tree.children(node)
    taken = branches_taken(dataset, tree, sample, node)
    filled = np.unique(taken[taken != node])
    if len(filled) < 2:  # a given split may not part these rows
        return table
    parts = branch_stats(dataset, sample, np.where(taken == node, NONE, np.searchsorted(filled, taken)))
    threshold, branches = best.threshold, best.branches
    if tree.split_feature(node).numeric:
        threshold = float(tree.threshold[node])
    elif len(children) == 2 or tree.model.source:
        branches = np.searchsorted(filled, child_taken(tree, node, best.values, children))
    if threshold == best.threshold and np.array_equal(branches, best.branches):
        return table
    penalty = best.penalty if tree.model.source else 0.0
    decrease, score = decrease_and_score(tree.model, parts, penalty)
    made = Split(best.status, decrease, penalty, score, threshold, 0, best.values, branches, parts)
    return replace(table, made=made)


def decrease_and_score(model: Model, parts: BranchStats, penalty: float = 0) -> tuple[float, float]:
    """Of a split that somebody chose."""
    decrease = parts.impurity_decrease(impurity_of(model))
    if model.recipe.criterion != "gain-ratio":
        return decrease, decrease - penalty
    return decrease, (decrease - penalty) / parts.split_info if parts.split_info > 0 else 0.0


def same_score(one: float, other: float, table: GainTable) -> bool:
    """In regression, a tie is relative to the node's variance."""
    return abs(one - other) <= SAME_SCORE * (table.node.variance if len(table.node.means) else 1)


def gain_table(dataset: Dataset, sample: Sample) -> GainTable:
    node = branch_stats(dataset, sample, np.zeros(len(sample.rows), int))
    if not len(sample.rows):
        nothing = Split(FeatureStatus.ONE_VALUE, 0.0, 0.0, 0.0, None, 0, sample.rows, sample.rows, node)
        return GainTable(node, (nothing,) * len(dataset.model.features), (), None, Reason.EMPTY)

    packed, limits = pack(dataset, sample), rules(dataset)
    score = quickest(score_node, _steps(dataset.model, len(sample.rows)))
    scores = unlimited = score(packed.data, limits, packed.order, packed.weights)
    barred = scores.status == state.TOO_FEW_ROWS
    if barred.any():  # show what the limit turned down
        unlimited = score(packed.data, limits._replace(min_leaf=0.0, j48=False), packed.order, packed.weights)
    unit = node.variance if dataset.model.regression else 1.0
    splits = tuple(
        _split(dataset, sample, packed, unlimited if barred[f] else scores, f, FeatureStatus(status), unit)
        for f, status in enumerate(scores.status)
    )

    first = winner(limits, scores)
    best = [] if first == NONE else [first]
    if best and limits.pick != state.BY_ORDER:
        level = abs(scores.score - scores.score[first]) <= limits.tie
        best = np.flatnonzero(level & (scores.status == state.CANDIDATE)).tolist()
    from_average = limits.pick == state.BY_RATIO_FROM_AVERAGE
    average = average_gain(packed.data, limits, scores) if from_average else np.inf
    reason = Reason(choose(limits, scores, unit)[1])
    return GainTable(node, splits, tuple(best), float(average) if average < np.inf else None, reason)


def stopping_reason(dataset: Dataset, counts: Floats, depth: int, split_nearly_pure: bool = False) -> Reason:
    """Why the grower makes a leaf of a node with these class weights; BEST if its gain table decides."""
    limits = rules(dataset)._replace(purity=0.0) if split_nearly_pure else rules(dataset)
    present = [count for count in counts.tolist() if count]
    weight = sum(present)
    return Reason(reason_to_stop(limits, len(present) == 1, weight, weight - max(present), depth))


def _steps(model: Model, rows: int) -> int:
    """With over two classes, trying every pair of subsets can be far more work than counting the rows."""
    steps = rows * len(model.features)
    if model.recipe.branching == "subsets" and len(model.classes) > 2:
        sizes = (min(len(feature.values or ()), rows, EXHAUSTIVE_VALUES) for feature in model.features)
        steps += sum(1 << size for size in sizes) * len(model.classes)
    return steps


def _split(
    dataset: Dataset,
    sample: Sample,
    packed: Packed,
    scores: state.Scores,
    feature: int,
    status: FeatureStatus,
    unit: float,
) -> Split:
    cells, place, threshold = dataset.take(feature, sample.rows), packed.data.place[feature], None
    values = branches = sample.rows[:0]
    if dataset.model.features[feature].numeric:
        if below := scores.position[feature]:
            sides: Floats = cells[packed.order[place, below - 1 : below + 1] & state.ROW_MASK]
            threshold = float(thresholds(dataset, feature, sides[:1], sides[1:])[0])
    else:
        values = np.flatnonzero(np.bincount(cells + 1)[1:])
        branches = np.arange(len(values))
        if len(values) > 1 and dataset.model.recipe.branching in ("subsets", "one-vs-rest"):
            branches = scores.side[packed.data.first_slot[place] + 1 + values]
    decrease, score = (
        float(f[feature]) * unit if abs(f[feature]) > 1e-14 else 0.0 for f in (scores.decrease, scores.score)
    )
    parts = branch_stats(dataset, sample, branch_of(cells, threshold, values, branches))
    penalty, ties = float(scores.penalty[feature]), int(scores.ties[feature])
    return Split(status, decrease, penalty, score, threshold, ties, values, branches, parts)
