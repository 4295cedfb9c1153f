"""Cost-complexity pruning: cut the weakest links, at a given strength or at one found by cross-validation."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from gaintree.engine.arrays import Floats, Ints
from gaintree.engine.dataset import Cases
from gaintree.engine.growing.assembly import below_any
from gaintree.engine.kernels.compiler import quickest
from gaintree.engine.kernels.weakest_links import link_strengths
from gaintree.engine.predict import classify, losses
from gaintree.engine.pruning.decisions import Pruned, apply_decisions
from gaintree.engine.splits import impurities
from gaintree.engine.tree import NONE, Tree

Units = Literal["cp", "ccp_alpha"]
CLOSE = 1e-9  # strengths that differ by less than this share are equal
MOST_POINTS = 60


@dataclass(frozen=True, eq=False)
class Curve:
    """The trees that weakest-link pruning gives, from the root alone to the largest."""

    cp: Floats
    leaves: Ints
    training: Floats  # the error rate, or the mean squared error
    held_out: Floats
    standard_error: Floats

    @property
    def chosen(self) -> int:
        """The smallest tree within one standard error of the best."""
        best = int(np.argmin(self.held_out))
        limit = (self.held_out[best] + self.standard_error[best]) * (1 + CLOSE)
        return int(np.argmax(self.held_out <= limit))


def strengths(tree: Tree, units: Units = "cp") -> Floats:
    """By node. rpart counts errors against the root's; scikit-learn counts impurity for each row."""
    risk = impurities.node_errors(tree) if units == "cp" else impurities.weighted_impurities(tree)
    inner = tree.feature != NONE
    saved = np.where(inner, risk - tree.child_sums(risk), 0.0)
    saved[saved < 1e-12 * risk] = 0
    added = np.where(inner, tree.child_sums(np.sign(tree.weight)) - 1, 0.0)
    found = quickest(link_strengths, 10 * len(tree))(tree.parent.astype(np.int64), saved, added)
    return np.asarray(found / ((risk[0] or 1) if units == "cp" else tree.weight[0]))


def prune_at(tree: Tree, strength: float, units: Units) -> Pruned:
    links, inner = strengths(tree, units), tree.feature != NONE
    # A link that is cut with its parent is no decision of its own.
    nodes = np.flatnonzero(inner & (links < np.where(tree.parent == NONE, np.inf, links[tree.parent])))
    nodes = nodes[np.argsort(links[nodes], kind="stable")]
    weak = (links[nodes] <= strength * (1 + CLOSE)) & (units == "cp" or strength > 0)
    return apply_decisions(tree, units, nodes, weak, links[nodes], np.full(len(nodes), strength))


def curve(tree: Tree, training: Cases, trials: Iterable[tuple[Tree, Cases]]) -> Curve:
    """Each trial is a tree grown like this one, and rows that it has not seen."""
    links, inner = strengths(tree), tree.feature != NONE
    levels = np.unique(np.append(links[inner], 0.0))[::-1]
    levels = levels[np.append(True, levels[1:] < levels[:-1] * (1 - 10 * CLOSE))]
    steps = np.arange(len(levels))
    if len(steps) > MOST_POINTS:  # all of the smallest trees, and ever fewer of the larger
        spread = np.geomspace(MOST_POINTS // 2, len(steps) - 1, MOST_POINTS // 2).round().astype(int)
        steps = np.union1d(steps[: MOST_POINTS // 2], spread)
    # Each tree stands for a range of cp. As in rpart, the folds are pruned at its geometric middle.
    low, high = levels[steps], np.append(np.inf, levels)[steps]
    middle = np.append(np.inf, np.sqrt(low[1:] * high[1:]))
    cp = np.array([_round_between(*bounds) for bounds in zip(low, high, strict=True)])

    rows, (total, squares) = 0, np.zeros((2, len(steps)))
    for trial, cases in trials:
        sums = _summed_losses(trial, cases, middle)
        rows, total, squares = rows + len(cases.target), total + sums[0], squares + sums[1]
    mean, children = total / rows, tree.child_sums(np.ones(len(tree)))
    return Curve(
        cp=cp,
        leaves=np.array([1 + int((children - 1)[inner & (links > at * (1 + CLOSE))].sum()) for at in cp]),
        training=_summed_losses(tree, training, cp)[0] / len(training.target),
        held_out=mean,
        standard_error=np.sqrt(np.maximum(squares / rows - mean**2, 0) / rows),
    )


def _round_between(low: float, high: float) -> float:
    """A short decimal that is safely within the range."""
    middle = 1.2 * low if high == np.inf else (low * high) ** 0.5
    short = (float(f"{middle:.{digits}e}") for digits in range(1, 17))
    return next((number for number in short if low * (1 + CLOSE) <= number < high * (1 - 2 * CLOSE)), middle)


def _summed_losses(tree: Tree, cases: Cases, levels: Floats) -> Floats:
    """The sums of the losses and of their squares, for the tree pruned at each level of cp."""
    links, batches, sums = strengths(tree), list(classify(tree, cases.matrix)), np.zeros((2, len(levels)))
    for step, level in enumerate(levels):
        hidden = below_any(tree, links <= level * (1 + CLOSE))
        leaf_above = np.maximum.accumulate(np.where(hidden, 0, np.arange(len(tree))))
        predicted = [replace(batch, stop=leaf_above[batch.stop]).predictions for batch in batches]
        loss = losses(tree, np.concatenate(predicted), cases.target)
        sums[:, step] = loss.sum(), np.square(loss).sum()
    return sums
