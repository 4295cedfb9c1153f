"""Settle what a given tree leaves open about a table, by trying which reading makes it fit the rows.

A printout may not name its target, its features or its classes, nor say which number stood for which
category. The usual reading comes first, and gives way only to one that fits clearly better.
"""

from collections.abc import Iterator, Sequence
from itertools import permutations
from typing import NamedTuple

import numpy as np

from gaintree.attaching.columns import Columns, Match, codes_in
from gaintree.engine.arrays import AnyArray, Floats
from gaintree.engine.model import Feature, in_sorted_order
from gaintree.engine.predict import predictions
from gaintree.engine.progress import Progress
from gaintree.engine.tree import Tree
from gaintree.errors import Refusal
from gaintree.i18n import _, listed
from gaintree.tables.datasets.conversion import as_nominal, as_numeric
from gaintree.tables.table import Column, NumericColumn, Table

TRIED_ROWS = 2000
MOST_TARGETS = 12
MOST_PERMUTED_VALUES, MOST_PERMUTED_CLASSES = 4, 3  # of more, only the sorted and the table's order are tried
TOP_LEVELS = 2  # where any table like the tree's own has rows on both sides of a cut


class Alignment(NamedTuple):
    matches: dict[int, Match]  # by the position of each feature that the tree asks about
    target: Column
    answers: tuple[str, ...] = ()  # the table's name for each class of the tree
    renamed: bool = False  # those were not found by their names
    fit: float = 0  # 1 if every row is right, and 0 if no more are than by one answer for all


class Aligner:
    def __init__(self, tree: Tree, table: Table, progress: Progress) -> None:
        self.tree, self.columns, self.progress = tree, Columns(tree, table), progress
        self.rows = np.arange(0, table.rows, table.rows // TRIED_ROWS + 1)

    def align(self, wanted: str | None) -> Alignment:
        found, refusals = [], []
        for target in self._targets(wanted):
            try:
                found += [self._ordered(alignment) for alignment in self._alignments(target)]
            except Refusal as refusal:
                refusals.append(refusal)
        if not found:
            raise refusals[0]
        best = found[0]
        for other in found[1:]:
            best = self._better(best, other) if other.fit > 0 else best
        if refusals and wanted is None and best.fit <= 0 and best.target is not self._targets(None)[0]:
            raise refusals[0]
        self._check_guesses(best)
        return best

    def _better(self, usual: Alignment, other: Alignment) -> Alignment:
        """One row more is no reason to leave the usual reading, unless all are then right."""
        clearly = other.fit > usual.fit + 3 / len(self.rows) or other.fit == 1 > usual.fit
        return other if clearly else usual

    def _targets(self, wanted: str | None) -> list[Column]:
        """The one that is named; or else those that could be, with the likeliest first."""
        if named := self.columns.named_target(wanted):
            return [named]
        classes, last = self.tree.model.classes, self.columns.all[-1]
        free = [column for column in self.columns.all[::-1] if column.name not in self.columns.asked]
        if classes:
            likeness = {column.name: _likeness(column, classes) for column in free}
            free = [column for column in free if likeness[column.name] or column is last]
            free.sort(key=lambda column: -likeness[column.name])
        else:
            free = [column for column in free if isinstance(column, NumericColumn) or column is last]
        return free[:MOST_TARGETS] or [last]

    def _alignments(self, target: Column) -> Iterator[Alignment]:
        if target.name in self.columns.asked:
            message = _("The tree asks about “{name}”, so that cannot be its target. Say which column is.")
            raise Refusal(message.format(name=target.name), "target")
        if self.tree.model.regression and not isinstance(target, NumericColumn):
            message = _("The tree predicts numbers, and “{name}” holds none. Say which column is the target.")
            raise Refusal(message.format(name=target.name), "target")
        for matches in self.columns.placements(target):
            for answers, renamed in self._answers(target):
                yield Alignment(matches, target, answers, renamed)

    def _answers(self, target: Column) -> list[tuple[tuple[str, ...], bool]]:
        """The ways to name the tree's classes in the table."""
        own = self.tree.model.classes
        if not own:
            return [((), False)]
        values = as_nominal(target).values
        codes = codes_in(Feature(target.name, values), own).tolist()
        places = [name.removeprefix("y[").removesuffix("]") for name in own]  # as export_graphviz has them
        numbers = codes_in(Feature(target.name, tuple(map(str, range(len(values))))), places).tolist()
        if max(codes) < 0 > min(numbers) and self.columns.encodes and len(own) == len(values):
            numbers = list(range(len(own)))  # scikit-learn's `class_names` stand for its sorted classes
        named = tuple(values[code] if code >= 0 else name for code, name in zip(codes, own, strict=True))
        ways = [(named, False)] if min(codes) >= 0 or max(codes) >= 0 > min(numbers) else []
        if min(codes) < 0 <= min(numbers):
            orders = _orders(values, MOST_PERMUTED_CLASSES)
            ways = [(tuple(order[number] for number in numbers), True) for order in orders]
        if not ways:
            message = _("“{name}” has none of the tree's classes, {names}. Say which column is the target.")
            raise Refusal(message.format(name=target.name, names=listed(own)), "target")
        return ways

    def _ordered(self, alignment: Alignment) -> Alignment:
        """With the order of each numbered column's categories that fits, from the root down."""
        matrix = np.full((len(self.rows), len(self.tree.model.features)), np.nan)
        for position, match in alignment.matches.items():
            matrix[:, position] = self._cells(position, match)
        right = self._right_answers(alignment)
        best = alignment._replace(fit=self._fit(alignment, matrix, right))
        by_use = np.bincount(self.tree.feature + 1, self.tree.weight)[1:]
        for position in sorted(alignment.matches, key=lambda position: -by_use[position]):
            if (match := alignment.matches[position]).encoding == "ordinal":
                for order in _orders(as_nominal(match.column).values, MOST_PERMUTED_VALUES)[1:]:
                    other = best._replace(matches=best.matches | {position: match._replace(values=order)})
                    matrix[:, position] = self._cells(position, other.matches[position])
                    best = self._better(best, other._replace(fit=self._fit(other, matrix, right)))
                matrix[:, position] = self._cells(position, best.matches[position])
        return best

    def _cells(self, position: int, match: Match) -> Floats:
        """As the tree's maker had them."""
        feature = self.tree.model.unbinned.features[position]
        if feature.numeric and not match.encoding:
            return as_numeric(match.column).numbers[self.rows]
        column = as_nominal(match.column)
        by_code: Sequence[float]
        if match.encoding == "one-hot":
            by_code = [*(value in match.values for value in column.values), 0]
        elif match.encoding == "ordinal":
            number = {value: at for at, value in enumerate(match.values)}
            by_code = [*(number[value] for value in column.values), np.nan]
        else:
            by_code = [*codes_in(feature, column.values), np.nan]
        return np.array(by_code, float)[column.codes[self.rows]]

    def _right_answers(self, alignment: Alignment) -> Floats:
        """Amounts, or the codes of the target's values; NaN where it is missing."""
        if self.tree.model.regression:
            return as_numeric(alignment.target).numbers[self.rows]
        codes = as_nominal(alignment.target).codes[self.rows]
        return np.where(codes < 0, np.nan, codes)

    def _fit(self, alignment: Alignment, matrix: Floats, right: Floats) -> float:
        self.progress.report(0)
        known = ~np.isnan(right)
        if not known.any():
            return 0
        predicted: AnyArray = predictions(self.tree, matrix[known])
        if self.tree.model.regression:
            with np.errstate(over="ignore"):
                errors, baseline = np.mean((predicted - right[known]) ** 2), right[known].var()
        else:
            code = {value: at for at, value in enumerate(as_nominal(alignment.target).values)}
            codes = np.array([code.get(answer, -1) for answer in alignment.answers])
            errors = np.sum(codes[predicted] != right[known])
            baseline = known.sum() - np.bincount(right[known].astype(int)).max()
        return float(1 - errors / baseline) if 0 < baseline < np.inf else 0

    def _check_guesses(self, alignment: Alignment) -> None:
        """A wrong guess would give wrong answers, so one that does not fit is refused."""
        guessed = {at: match for at, match in alignment.matches.items() if match.guessed}
        unfit = columns_beyond_cuts(self.tree, guessed, TOP_LEVELS)
        if not unfit and alignment.fit < 0:
            unfit = [match.column.name for match in guessed.values()]
            unfit += [alignment.target.name] * alignment.renamed
        if unfit:
            message = _(
                "The tree does not fit {names} as the table has them, so it had other columns or other "
                "numbers. Attach the very table that it was grown from, or print it with its columns' names."
            )
            raise Refusal(message.format(names=listed(unfit)), "table")


def columns_beyond_cuts(tree: Tree, matches: dict[int, Match], depth: int) -> list[str]:
    """Those that the tree, down to a depth, cuts beyond all their numbers, as if they had been scaled."""
    found = []
    for position, match in matches.items():
        cuts = tree.threshold[(tree.feature == position) & (tree.depth <= depth)]
        if isinstance(match.column, NumericColumn) and not match.encoding:
            known = match.column.numbers[~np.isnan(match.column.numbers)]
            if len(known) and ((cuts < known.min()) | (cuts >= known.max())).any():
                found.append(match.column.name)
    return found


def _orders(values: tuple[str, ...], most_permuted: int) -> list[tuple[str, ...]]:
    """Sorted, as by LabelEncoder; as the table has them, as by `factorize`; and then any, as by `map`."""
    others = permutations(values) if len(values) <= most_permuted else ()
    return list(dict.fromkeys([tuple(sorted(values, key=in_sorted_order)), values, *others]))


def _likeness(column: Column, classes: tuple[str, ...]) -> float:
    """The share of the classes and of the column's values that are both; a little if they are as many."""
    if isinstance(column, NumericColumn) and len(np.unique(column.numbers)) > 2 * len(classes) + 1:
        return 0
    values = as_nominal(column).values
    shared = int(np.count_nonzero(codes_in(Feature(column.name, values), classes) >= 0))
    return max(shared, 0.5 * (len(values) == len(classes))) / (len(values) + len(classes) - shared)
