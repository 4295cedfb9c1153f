"""The worked example for one row of a gain table: all its equations, in titled sections."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

import numpy as np

from gaintree.engine.arrays import Floats
from gaintree.engine.kernels import state
from gaintree.engine.model import Model
from gaintree.engine.splits.gains import GainTable, Split
from gaintree.engine.splits.impurities import impurity_from_counts
from gaintree.formatting import in_unit
from gaintree.i18n import N_, _
from gaintree.lab.arithmetic import formulas as f
from gaintree.lab.arithmetic import impurities
from gaintree.lab.arithmetic.formulas import MOST_TERMS, Equation, Section
from gaintree.lab.arithmetic.ratios import ratio_sections

MOST_BRANCHES = 12  # that are worked out one by one
Rows = tuple[Floats, Floats]  # targets and weights


class ImpurityMeasure(NamedTuple):
    symbol: str
    work: impurities.Impurity
    node_title: str
    average_title: str
    decrease_title: str
    fields: tuple[str, str, str]  # of the node's figure, the branches' average and the decrease


MEASURES = {
    state.ENTROPY: ImpurityMeasure(
        N_("H"),
        impurities.entropy,
        N_("Entropy of the node"),
        N_("Conditional entropy"),
        N_("Information gain"),
        ("entropy", "conditional_entropy", "gain"),
    ),
    state.GINI: ImpurityMeasure(
        N_("Gini"),
        impurities.gini,
        N_("Gini of the node"),
        N_("Gini index"),
        N_("Decrease in Gini"),
        ("gini", "gini_index", "gini_decrease"),
    ),
    state.ERROR: ImpurityMeasure(
        N_("Error"),
        impurities.error,
        N_("Error of the node"),
        N_("Error rate"),
        N_("Decrease in error"),
        ("error", "error_rate", "error_decrease"),
    ),
}


@dataclass(frozen=True, eq=False)
class WorkedExample:
    """The worked example for one feature's split at one node."""

    model: Model
    table: GainTable
    split: Split
    branches: list[str]  # the names of the first few
    rows: list[Rows] | None  # in regression, for one who may see them: the known rows, then each branch's
    anonymized: bool  # leave out the means

    def sections(self, impurity: int) -> list[Section]:
        """Those that lead to the score come first."""
        if self.model.regression:
            return self._variance()
        shown = dict.fromkeys((impurity, state.ENTROPY, state.GINI))
        return [section for each in shown for section in self.sections_of(each, each == impurity)]

    def sections_of(self, impurity: int, chosen: bool) -> list[Section]:
        """Those of one impurity, which the recipe may have chosen. The gain ratio goes with entropy."""
        if impurity != state.ENTROPY:
            return self._decrease(impurity, chosen)
        by_ratio = self.model.recipe.criterion == "gain-ratio"
        ratios = ratio_sections(self.table, self.split, by_ratio)
        return self._decrease(impurity, chosen and not by_ratio) + ratios

    def to_score(self, impurity: int) -> list[Section]:
        """Only those that lead to the recipe's score."""
        by_ratio = self.model.recipe.criterion == "gain-ratio"
        return self.sections_of(impurity, chosen=True) if by_ratio else self._decrease(impurity, decides=True)

    def _decrease(self, impurity: int, decides: bool) -> list[Section]:
        symbol, spell, node_title, average_title, decrease_title, fields = MEASURES[impurity]
        work = partial(impurities.cached, spell)
        parts, order = self.split.parts, self.model.shown_order
        unit = in_unit if impurity == state.ENTROPY else float
        before = work(f.named(_(symbol), _("node")), self.table.node.totals[order])
        opening = Section(_(node_title), [fields[0]], [before])
        if not parts.sizes.any():
            return [opening]
        if parts.unknown:
            before = work(f.named(_(symbol), _("known rows")), parts.totals[order])
            opening.equations.append(before)
        lines = [
            work(f.named(_(symbol), name), counts[order])
            for name, counts in zip(self.branches, parts.counts, strict=False)
        ]
        each = np.array([unit(value) for value in impurity_from_counts(impurity, parts.counts).tolist()])
        average = self._averaged(_(average_title), fields[1], lines, each, unit(getattr(parts, fields[1])))
        result = unit(self.split.impurity_decrease if decides else parts.impurity_decrease(impurity))
        uncorrected = impurity == state.ENTROPY and not self.split.penalty
        explained = [fields[2], *["score"] * decides, *["corrected_gain"] * uncorrected]
        return [opening, average, self._scaled(_(decrease_title), explained, before, average, result)]

    def _variance(self) -> list[Section]:
        parts, node = self.split.parts, self.table.node
        rows: Sequence[Rows | None] = self.rows or [None] * (len(self.branches) + 1)
        whole, known = (parts, rows[0]) if parts.sizes.any() else (node, None)
        name = _("known rows") if parts.unknown and whole is parts else _("node")
        size = float(whole.sizes.sum())
        before = impurities.moments(name, size, whole.averaged(whole.means), whole.variance, known)
        hides_mean = self.anonymized and bool(parts.unknown)
        opening = Section(_("Variance of the node"), ["variance"], before[hides_mean:])
        if whole is node:
            return [opening]
        moments = parts.sizes.tolist(), parts.means.tolist(), parts.variances.tolist()
        figures = zip(self.branches, *moments, rows[1:], strict=False)
        lines = [line for branch in figures for line in impurities.moments(*branch)[self.anonymized :]]
        left, decrease = parts.conditional_variance, self.split.impurity_decrease
        average = self._averaged(_("Variance left"), "conditional_variance", lines, parts.variances, left)
        squares = [f.times(f.count(size), f.figure(left, tiny=True))]
        return [
            opening,
            average,
            self._scaled(_("Decrease in variance"), ["score"], before[-1], average, decrease),
            f.section(_("Squared error"), ["squared_error"], squares, parts.squared_error, tiny=True),
        ]

    def _averaged(
        self, title: str, field: str, lines: list[Equation], each: Floats, result: float
    ) -> Section:
        """The `lines` that work out each branch's impurity, and then the average of those."""
        sizes, tiny = self.split.parts.sizes, self.model.regression
        shown = zip(sizes[:MOST_TERMS].tolist(), each.tolist(), strict=False)
        terms = [f.times(f.share(size, float(sizes.sum())), f.figure(value, tiny)) for size, value in shown]
        step = f.total(f.shortened(terms, (sizes / sizes.sum() * each).tolist(), tiny))
        average = Equation(f.named(title), [step], result, tiny)
        return Section(title, [field], [*lines, average], _("Each branch counts by its share of the rows."))

    def _scaled(
        self, title: str, fields: list[str], before: Equation, after: Section, result: float
    ) -> Section:
        """The decrease, scaled by the share of the rows that know the feature."""
        parts, tiny, words = self.split.parts, self.model.regression, ""
        step = [f.figure(before.result, tiny), f.minus(f.figure(after.equations[-1].result, tiny))]
        if parts.unknown:
            known = f.share(float(parts.sizes.sum()), float(self.table.node.sizes.sum()))
            step = [f.times(known, f.bracket(step))]
            words = _("Only some rows know this feature, so the result is scaled by their share.")
        return f.section(title, fields, step, result, words, tiny)
