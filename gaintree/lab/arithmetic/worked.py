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
from gaintree.lab.arithmetic.formulas import MOST_TERMS, Equation, Formula, Section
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
        ("gini", "gini_index", "gini_fall"),
    ),
    state.ERROR: ImpurityMeasure(
        N_("Error"),
        impurities.error,
        N_("Error of the node"),
        N_("Error rate"),
        N_("Decrease in error"),
        ("error", "error_rate", "error_fall"),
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
        return self._decrease(impurity, chosen and not by_ratio) + ratio_sections(
            self.table, self.split, by_ratio
        )

    def to_score(self, impurity: int) -> list[Section]:
        """Only those that lead to the recipe's score."""
        by_ratio = self.model.recipe.criterion == "gain-ratio"
        return self.sections_of(impurity, chosen=True) if by_ratio else self._decrease(impurity, decides=True)

    def _decrease(self, impurity: int, decides: bool) -> list[Section]:
        symbol, spell, node_title, average_title, decrease_title, fields = MEASURES[impurity]
        work = partial(impurities.cached, spell)
        parts, order, unit = (
            self.split.parts,
            self.model.shown_order,
            in_unit if impurity == state.ENTROPY else float,
        )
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
        after = self._averaged(f.named(_(average_title)), each, unit(getattr(parts, fields[1])))
        result = unit(self.split.impurity_decrease if decides else parts.impurity_decrease(impurity))
        decrease = self._scaled(f.named(_(decrease_title)), before, after, result)
        uncorrected = impurity == state.ENTROPY and not self.split.penalty
        return [
            opening,
            Section(
                _(average_title),
                [fields[1]],
                [*lines, after],
                _("Each branch counts by its share of the rows."),
            ),
            Section(
                _(decrease_title),
                [fields[2], *["score"] * decides, *["corrected_gain"] * uncorrected],
                [decrease],
                self._about_missing(),
            ),
        ]

    def _variance(self) -> list[Section]:
        parts, node = self.split.parts, self.table.node
        rows: Sequence[Rows | None] = self.rows or [None for _set in range(len(self.branches) + 1)]
        whole = parts if parts.sizes.any() else node
        name, size = (
            _("known rows") if parts.unknown and whole is parts else _("node"),
            float(whole.sizes.sum()),
        )
        before = impurities.moments(
            name, size, whole.averaged(whole.means), whole.variance, rows[0] if whole is parts else None
        )
        opening = Section(
            _("Variance of the node"), ["variance"], before[self.anonymized and bool(parts.unknown) :]
        )
        if whole is node:
            return [opening]
        figures = zip(
            self.branches,
            parts.sizes.tolist(),
            parts.means.tolist(),
            parts.variances.tolist(),
            rows[1:],
            strict=False,
        )
        lines = [line for branch in figures for line in impurities.moments(*branch)[self.anonymized :]]
        after = self._averaged(
            f.named(_("Variance left")), parts.variances, parts.conditional_variance, tiny=True
        )
        squares = [f.times(f.count(size), f.figure(after.result, tiny=True))]
        decrease = self._scaled(
            f.named(_("Decrease in variance")), before[-1], after, self.split.impurity_decrease
        )
        return [
            opening,
            Section(
                _("Variance left"),
                ["conditional_variance"],
                [*lines, after],
                _("Each branch counts by its share of the rows."),
            ),
            Section(_("Decrease in variance"), ["score"], [decrease], self._about_missing()),
            Section(
                _("Squared error"),
                ["squared_error"],
                [Equation(f.named(_("Squared error")), [squares], parts.squared_error, True)],
            ),
        ]

    def _averaged(self, name: Formula, each: Floats, result: float, tiny: bool = False) -> Equation:
        sizes = self.split.parts.sizes
        shown = zip(sizes[:MOST_TERMS].tolist(), each.tolist(), strict=False)
        terms = [f.times(f.share(size, float(sizes.sum())), f.figure(value, tiny)) for size, value in shown]
        return Equation(
            name, [f.total(f.shortened(terms, (sizes / sizes.sum() * each).tolist(), tiny))], result, tiny
        )

    def _scaled(self, name: Formula, before: Equation, after: Equation, result: float) -> Equation:
        parts, tiny = self.split.parts, after.tiny
        step = [f.figure(before.result, tiny), f.minus(f.figure(after.result, tiny))]
        if parts.unknown:
            step = [
                f.times(
                    f.share(float(parts.sizes.sum()), float(self.table.node.sizes.sum())), f.bracket(step)
                )
            ]
        return Equation(name, [step], result, tiny)

    def _about_missing(self) -> str:
        return (
            _("Only some rows know this feature, so the result is scaled by their share.")
            if self.split.parts.unknown
            else ""
        )
