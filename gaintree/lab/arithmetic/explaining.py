"""Work out one row of a gain table: its split, the names of its branches, and its equations."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from gaintree.engine.arrays import Ints
from gaintree.engine.dataset import Dataset, Sample
from gaintree.engine.notation import show_number
from gaintree.engine.splits.branch_stats import branch_stats
from gaintree.engine.splits.gains import GainTable, Split, decrease_and_score
from gaintree.engine.splits.impurities import impurity_of
from gaintree.engine.splits.samples import branch_of, sample_at
from gaintree.engine.tree import NONE, Tree
from gaintree.errors import Refusal
from gaintree.i18n import _
from gaintree.lab.arithmetic.formulas import Section
from gaintree.lab.arithmetic.worked import MOST_BRANCHES, WorkedExample
from gaintree.wording import labels
from gaintree.wording.gain_table import shown_splits
from gaintree.wording.privacy import reveals_rows, shuffled


class Explanation(NamedTuple):
    split: Split
    branches: list[str]
    sections: list[Section]
    anonymized: bool  # the branches have no names and no means, since they would tell of rows


def work_out(
    tree: Tree,
    dataset: Dataset,
    table: GainTable,
    node: int,
    position: int,
    sees_rows: bool,
    cut: float | None = None,
) -> Explanation:
    """`cut` puts another cut in place of the best."""
    model, split, rows = tree.model, shown_splits(tree, node, table)[position], None
    if sees_rows and (model.regression or cut is not None):
        sample = sample_at(dataset, tree, node)
        if cut is not None and split.threshold is not None:
            split = _at_cut(dataset, sample, position, split, cut)
        taken, target = _branch_of(dataset, sample, position, split), dataset.target[sample.rows]
        chosen = [
            taken != NONE,
            *(taken == branch for branch in range(min(len(split.parts.sizes), MOST_BRANCHES))),
        ]
        rows = [(target[mask], sample.weights[mask]) for mask in chosen]
    anonymized = not sees_rows and reveals_rows(tree, node, position, split)
    split = shuffled(split) if anonymized else split
    names = _branch_names(tree, position, split, anonymized)
    sections = WorkedExample(model, table, split, names, rows, anonymized).sections(impurity_of(model))
    return Explanation(split, names, sections, anonymized)


def _branch_of(dataset: Dataset, sample: Sample, position: int, split: Split) -> Ints:
    return branch_of(dataset.take(position, sample.rows), split.threshold, split.values, split.branches)


def _at_cut(dataset: Dataset, sample: Sample, position: int, split: Split, cut: float) -> Split:
    split = replace(split, threshold=cut, ties=0)
    parts = branch_stats(dataset, sample, _branch_of(dataset, sample, position, split))
    if np.count_nonzero(parts.sizes) < 2:
        raise Refusal(_("That cut leaves no row on one side."))
    decrease, score = decrease_and_score(dataset.model, parts, split.penalty)
    return replace(split, parts=parts, impurity_decrease=decrease, score=score)


def _branch_names(tree: Tree, position: int, split: Split, anonymized: bool) -> list[str]:
    feature, branches = tree.model.features[position], range(min(len(split.parts.sizes), MOST_BRANCHES))
    if feature.numeric:
        if split.threshold is None:
            return [_("all")]
        *signs, bound = labels.cut_signs(split.threshold, labels.PRINTED, tree.model.source is not None)
        return [f"{sign} {show_number(bound, feature.notation)}" for sign in signs]
    if anonymized:
        return [_("branch {number}").format(number=branch + 1) for branch in branches]
    sets = [split.values[split.branches == branch].tolist() for branch in branches]
    return [labels.subset(feature, codes, labels.PRINTED).removeprefix("= ") for codes in sets]
