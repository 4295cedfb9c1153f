"""A table for each student: the teacher's rows, dealt again, with the same rule behind their classes."""

import random
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from gaintree.engine.arrays import AnyArray
from gaintree.engine.dataset import Dataset, is_missing
from gaintree.engine.growing.grow import grow
from gaintree.engine.splits.samples import child_sample
from gaintree.engine.tree import NONE, Tree
from gaintree.errors import Refusal
from gaintree.i18n import _
from gaintree.tables.values import spelling
from webapp.homework.marking.nodes import Node
from webapp.homework.setup import MOST_SPLITS, count_splits, with_depth

FEWEST_ROWS, AMPLE_ROWS = 8, 30
REDRAWN = 0.3  # of the cells
RULE_DEPTH = 6
TRIES, MOST_TRIES = 25, 500
PROBES = 20
LEAST_SCORE = 0.02  # of the root's split


def name_key(name: str) -> str:
    """Case, width and spaces do not make another student."""
    return "".join(spelling.narrow(spelling.tidy(name)).casefold().split())


def root_figures(dataset: Dataset) -> tuple[float, ...]:
    return tuple(round(split.score, 3) for split in Node.root(dataset).table.splits)


@dataclass(frozen=True, eq=False)
class VariantGenerator:
    original: Dataset
    seed: str

    def check(self) -> None:
        """Deal to an imagined class, and see whether its figures differ."""
        size = len(self.original)
        probes = PROBES if size < AMPLE_ROWS else 2
        dealt = (self._search(f" {number}") for number in range(probes) if size >= FEWEST_ROWS)
        if len({root_figures(each) for each in dealt if each}) < 0.75 * probes:
            raise _too_small()

    def deal(self, name: str) -> Dataset:
        if (found := self._search(name_key(name))) is None:
            raise _too_small()
        return found

    def _search(self, key: str) -> Dataset | None:
        """The first table whose tree has about as many splits. What counts as that widens as tries fail."""
        dice, wanted = random.Random(f"{self.seed}:{key}"), self._splits
        for tried in range(MOST_TRIES):
            dealt, leeway = self._dealt(dice), wanted // 4 + tried // TRIES
            if self._is_fair(dealt):
                splits = count_splits(dealt, wanted + leeway)
                if abs(splits - wanted) <= leeway and splits >= min(wanted, 2):
                    return dealt
        return None

    @cached_property
    def _splits(self) -> int:
        return count_splits(self.original, MOST_SPLITS)

    @cached_property
    def _figures(self) -> tuple[float, ...]:
        return root_figures(self.original)

    @cached_property
    def _rule(self) -> Tree:
        return grow(with_depth(self.original, RULE_DEPTH))

    def _dealt(self, dice: random.Random) -> Dataset:
        """As many cells stay missing. A row that changed gets its class from the teacher's tree."""
        size = len(self.original)
        order = np.argsort([dice.random() for _row in range(size)])
        columns = tuple(_redrawn(column[order], dice) for column in self.original.columns)
        dealt = replace(self.original, columns=columns, target=self.original.target[order])
        votes = np.zeros((size, len(dealt.model.classes)))
        rule, samples = self._rule, [dealt.all_rows()]
        for node in range(1, len(rule)):
            samples.append(child_sample(dealt, rule, samples[rule.parent[node]], node))
        for leaf in np.flatnonzero(rule.feature == NONE).tolist():
            votes[samples[leaf].rows, rule.prediction[leaf]] += samples[leaf].weights
        pairs = zip(columns, self.original.columns, strict=True)
        changed = np.any([(new != old[order]) & ~is_missing(new) for new, old in pairs], axis=0)
        return replace(
            dealt, target=np.where(changed & votes.any(axis=1), votes.argmax(axis=1), dealt.target)
        )

    def _is_fair(self, dealt: Dataset) -> bool:
        """No class or category is lost, the root has a split worth making, and its figures are new."""
        nominal = [at for at, feature in enumerate(dealt.model.features) if not feature.numeric]
        pairs = [(dealt.columns[at], self.original.columns[at]) for at in nominal]
        if any(
            set(new.tolist()) != set(old.tolist())
            for new, old in [*pairs, (dealt.target, self.original.target)]
        ):
            return False
        figures = root_figures(dealt)
        return figures != self._figures and max(figures) >= LEAST_SCORE


def _redrawn(column: AnyArray, dice: random.Random) -> AnyArray:
    """A category that names its row is left alone. Only `random()` is the same in every Python."""
    known, drawn = np.flatnonzero(~is_missing(column)), column.copy()
    if column.dtype.kind == "f" or 2 * len(set(column.tolist())) <= len(column):
        for row in known:
            if dice.random() < REDRAWN:
                drawn[row] = column[known[int(dice.random() * len(known))]]
    return drawn


def _too_small() -> Refusal:
    message = _("This table is too small to vary. Add rows or features, or give everyone the same table.")
    return Refusal(message, "variants")
