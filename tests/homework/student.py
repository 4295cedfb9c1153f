"""A student with a pencil, written without the product's arithmetic."""

import math
import random
from collections import Counter
from dataclasses import dataclass
from decimal import ROUND_DOWN, ROUND_HALF_UP, Decimal
from functools import cache
from itertools import combinations, pairwise

from tests.support import example, made_from
from webapp.homework.marking.answers import StudentAnswer
from webapp.homework.setup import as_exercise
from webapp.homework.sheets import text_rows
from webapp.homework.variants import VariantGenerator

TABLES = ("tennis", "loans", "lenses", "weather", "watermelon-2", "watermelon-3", "watermelon-2-alpha")
RECIPES = {
    "gain": {},
    "ratio": {"criterion": "gain-ratio"},
    "c45": {"preset": "c45"},
    "gini": {"criterion": "gini"},
    "cart": {"preset": "cart"},
}
STAGES = ("share", "log", "term", "impurity", "weight", "product", "row")
# How each usual method takes a logarithm, what it shortens, and how.
METHODS = {
    "calculator": (2, ("impurity",), ROUND_HALF_UP),
    "every step": (2, STAGES, ROUND_HALF_UP),
    "ln x / ln 2": (math.e, STAGES, ROUND_HALF_UP),
    "log x / log 2": (10, STAGES, ROUND_HALF_UP),
    "truncated": (2, STAGES, ROUND_DOWN),
}


@cache
def dealer(table, recipe="gain", depth=None):
    return VariantGenerator(as_exercise(made_from(example(table), **RECIPES[recipe]).dataset, depth), "seed")


def rows_at(node):
    texts = text_rows(node.dataset)
    return [
        (texts[row], weight) for row, weight in zip(*(part.tolist() for part in node.sample), strict=True)
    ]


@dataclass
class Pencil:
    """Rows are pairs of cells and a weight."""

    model: object
    decimals: int = 3
    stages: tuple = ()
    rounding: str = ROUND_HALF_UP
    base: float = 2
    weighted: bool = True
    log_key: float | None = None  # the base of the calculator's key, where that is not `base`

    @classmethod
    def by_method(cls, model, decimals, method):
        log_key, stages, rounding = METHODS[method]
        return cls(model, decimals, stages, rounding, log_key=log_key)

    @classmethod
    def at_random(cls, model, dice: random.Random):
        stages = tuple(stage for stage in STAGES if dice.random() < 0.6)
        return cls(model, dice.choice([2, 3, 3, 4]), stages, dice.choice([ROUND_HALF_UP, ROUND_DOWN]))

    def write(self, number, stage=None):
        if stage and stage not in self.stages:
            return number
        return float(Decimal(f"{number:.11f}").quantize(Decimal(1).scaleb(-self.decimals), self.rounding))

    def log(self, number):
        key = self.log_key or self.base
        return self.write(math.log(number, key), "log") / self.write(math.log(self.base, key), "log")

    def spread(self, sizes, gini=False):
        shares = [self.write(size / sum(sizes), "share") for size in sizes]
        if gini:
            return self.write(1 - sum(self.write(p * p, "term") for p in shares), "impurity")
        terms = (p * self.write(-self.log(p), "log") for p in shares if p > 0)
        return self.write(sum(self.write(term, "term") for term in terms), "impurity")

    def impurity(self, rows):
        counts = Counter()
        for cells, weight in rows:
            counts[cells[-1]] += weight
        return self.spread(list(counts.values()), self.model.recipe.criterion == "gini")

    def children_impurity(self, parts):
        sizes = [size_of(part) if self.weighted else 1 for part in parts]
        weights = [self.write(size / sum(sizes), "weight") for size in sizes]
        return sum(self.write(w * self.impurity(p), "product") for w, p in zip(weights, parts, strict=True))

    def splits(self, rows, at):
        """Each as the fields of an answer, with its parts."""
        known = [row for row in rows if row[0][at]]
        values = sorted({cells[at] for cells, _ in known})
        if self.model.features[at].numeric:
            for low, high in pairwise(sorted(map(float, values))):
                sides = [[r for r in known if (float(r[0][at]) <= low) == side] for side in (True, False)]
                yield {"threshold": f"{(low + high) / 2:.4f}"}, sides
        elif self.model.recipe.branching == "subsets":
            for first in (c for size in range(1, len(values)) for c in combinations(values, size)):
                yield {"values": first}, [[r for r in known if (r[0][at] in first) == s] for s in (1, 0)]
        elif len(values) > 1:
            yield {}, [[row for row in known if row[0][at] == value] for value in values]

    def scored(self, rows):
        """By feature: the score, the fall, the conditional impurity, and how it is split."""
        found = {}
        for at, feature in enumerate(self.model.features):
            for how, parts in sorted(
                self.splits(rows, at), key=lambda s: round(self.children_impurity(s[1]), 9)
            )[:1]:
                known = [row for part in parts for row in part]
                after = self.children_impurity(parts)
                score = impurity_decrease = (self.impurity(known) - after) * size_of(known) / size_of(rows)
                if self.model.recipe.criterion == "gain-ratio":
                    impurity_decrease = self.write(impurity_decrease, "impurity")
                    score = impurity_decrease / self.spread(
                        [*map(size_of, parts), size_of(rows) - size_of(known)]
                    )
                found[feature.name] = (self.write(score), self.write(impurity_decrease), after, how)
        return found

    def answer(self, rows):
        rows = [(cells, self.write(weight, "row") or weight) for cells, weight in rows]
        scored = self.scored(rows)
        average = sum(each[1] for each in scored.values()) / len(scored)
        allowed = [n for n in scored if not self.model.recipe.average_gain or scored[n][1] >= average - 1e-9]
        best = max(reversed(allowed), key=lambda name: scored[name][0])
        gains = {name: str(each[0]) for name, each in scored.items()}
        return StudentAnswer(
            entropy=str(self.write(self.impurity(rows))), gains=gains, feature=best, **scored[best][3]
        )


def size_of(rows):
    return sum(weight for _, weight in rows)
