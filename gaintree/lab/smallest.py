"""Search exactly for the smallest tree that fits a small nominal table.

Rows with the same features are one case, whose class is their majority. A set of cases is a bit mask. The
search is branch and bound over those sets, and remembers for each a lower bound and the best tree so far.
"""

import math
import time
from collections import Counter
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np

from gaintree.engine.dataset import Dataset, Sample
from gaintree.engine.progress import Progress
from gaintree.engine.splits.gains import gain_table
from gaintree.engine.tree import Tree
from gaintree.errors import Refusal
from gaintree.i18n import _

Goal = Literal["questions", "leaves"]
MOST_CASES, MOST_FEATURES, MOST_VALUES = 300, 40, 12
SECONDS = 10.0


@dataclass(frozen=True)
class Finding:
    goal: Goal
    proven: bool


class _OutOfTime(Exception):
    pass


def obstacle(dataset: Dataset) -> str | None:
    """Why this table cannot be searched, if it cannot."""
    features = dataset.model.features
    if dataset.model.regression:
        return _("The search needs a target of classes.")
    for feature, cells in zip(features, dataset.columns, strict=True):
        if feature.numeric or len(feature.values or ()) > MOST_VALUES or (cells < 0).any():
            message = _("The search needs up to {limit} categories and no missing value, unlike “{name}”.")
            return message.format(limit=MOST_VALUES, name=feature.name)
    if (
        len(features) > MOST_FEATURES
        or len(dataset) > 100 * MOST_CASES
        or len(np.unique(dataset.columns, axis=1).T) > MOST_CASES
    ):
        message = _("The search takes up to {cases} different rows and {features} features.")
        return message.format(cases=MOST_CASES, features=MOST_FEATURES)
    return None


class Search:
    """`run` searches, and `choices` then gives the best tree as splits for a recipe."""

    def __init__(self, dataset: Dataset, goal: Goal) -> None:
        if cause := obstacle(dataset):
            raise Refusal(cause)
        self.dataset, self.goal = dataset, goal
        cases, self.case_of = np.unique(np.transpose(dataset.columns), axis=0, return_inverse=True)
        counts = np.zeros((len(cases), len(dataset.model.classes)), int)
        np.add.at(counts, (self.case_of, dataset.target), 1)
        self.weights, self.labels = counts.sum(axis=1).tolist(), counts.argmax(axis=1).tolist()
        # By feature, then by the code of a value: the cases that have it.
        self.having = [
            {
                int(code): sum(1 << int(case) for case in np.flatnonzero(column == code))
                for code in np.unique(column)
            }
            for column in cases.T
        ]
        self.all_rows, self.widest = (1 << len(cases)) - 1, max(2, *map(len, self.having))
        self.own: dict[int, int] = {}  # what splitting a set costs; it is not there for one that is a leaf
        self.lower: dict[int, int] = {}
        self.best: dict[int, tuple[int, int]] = {}  # the cost of the best tree so far, and its feature

    def run(self, greedy: Tree, progress: Progress, seconds: float = SECONDS) -> bool:
        """Improve the greedy tree, its smallest subtrees first. Say whether the result is proven best."""
        self.progress, self.seconds, self.started = progress, seconds, time.monotonic()
        sets: list[int] = []
        self._adopt(greedy, 0, self.all_rows, sets)
        try:
            for cases in sorted(sets, key=int.bit_count):
                self._solve(cases, math.inf)
        except _OutOfTime:
            return False
        return True

    def choices(self, cases: int | None = None, path: tuple[str, ...] = ()) -> list[dict[str, Any]]:
        """The splits that must be chosen by hand for ID3 to grow the best tree."""
        cases = cases or self.all_rows
        rows = np.flatnonzero([cases >> case & 1 for case in self.case_of.tolist()])
        mixed = len(set(self.dataset.target[rows].tolist())) > 1
        usual = gain_table(self.dataset, Sample(rows, np.ones(len(rows)))).best[:1] if mixed else ()
        if cases not in self.own:
            return [{"path": list(path), "feature": None}] if usual else []
        position = self.best[cases][1]
        feature = self.dataset.model.features[position]
        found = [] if usual == (position,) else [{"path": list(path), "feature": feature.name}]
        for code, part in self._parts(cases, position).items():
            found += self.choices(part, (*path, (feature.values or ())[code]))
        return found

    def _parts(self, cases: int, feature: int) -> dict[int, int]:
        return {code: part for code, having in self.having[feature].items() if (part := cases & having)}

    def _bound(self, cases: int) -> int:
        """Each class needs a leaf, and no question gives more bits than the widest has branches for."""
        if cases not in self.lower:
            counts, rest = Counter[int](), cases
            while rest:
                case = rest.bit_length() - 1
                counts[self.labels[case]] += self.weights[case]
                rest ^= 1 << case
            weight = counts.total()
            if len(counts) > 1:
                self.own[cases] = weight if self.goal == "questions" else 0
            needed = math.ceil(sum(n * math.log(weight / n, self.widest) for n in counts.values()) - 1e-9)
            self.lower[cases] = len(counts) if self.goal == "leaves" else max(needed, self.own.get(cases, 0))
        return self.lower[cases]

    def _adopt(self, tree: Tree, node: int, cases: int, sets: list[int]) -> int:
        cost = self._bound(cases)
        if cases in self.own:
            parts = self._parts(cases, int(tree.feature[node]))
            children = [
                (child, parts[tree.codes(child)[0]]) for child in tree.children(node) if tree.weight[child]
            ]
            cost = self.own[cases] + sum(self._adopt(tree, child, part, sets) for child, part in children)
            self.best[cases] = cost, int(tree.feature[node])
            sets.append(cases)
        return cost

    def _solve(self, cases: int, limit: float) -> int:
        """The least cost if that is under the limit; otherwise a lower bound that is not."""
        known = self.best[cases][0] if cases in self.best else math.inf
        if (lower := self._bound(cases)) >= min(limit, known) or cases not in self.own:
            return lower
        if (share := (time.monotonic() - self.started) / self.seconds) >= 1:
            raise _OutOfTime
        self.progress.report(share)
        splits = {
            frozenset(self._parts(cases, feature).values()): feature
            for feature in reversed(range(len(self.having)))
        }
        ranked = sorted(
            (sum(map(self._bound, parts)), feature, parts)
            for parts, feature in splits.items()
            if len(parts) > 1
        )
        for _first, feature, parts in ranked:
            bounds = {part: self._bound(part) for part in sorted(parts, key=int.bit_count)}
            total = self.own[cases] + sum(bounds.values())
            for part, bound in bounds.items():
                if total < min(limit, known):
                    total += self._solve(part, min(limit, known) - total + bound) - bound
            if total < min(limit, known):
                known, self.best[cases] = total, (total, feature)
        self.lower[cases] = int(min(limit, known))
        return self.lower[cases]
