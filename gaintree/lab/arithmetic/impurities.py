"""The equations for the impurity of a set of rows: entropy, Gini, error rate and variance."""

from collections.abc import Callable
from functools import lru_cache

import numpy as np

from gaintree.engine.arrays import Floats
from gaintree.engine.splits import impurities as engine
from gaintree.formatting import Style, in_unit, style
from gaintree.i18n import _, language
from gaintree.lab.arithmetic import formulas as f
from gaintree.lab.arithmetic.formulas import MOST_TERMS, Equation, Formula

Impurity = Callable[[Formula, Floats], Equation]


def cached(work: Impurity, name: Formula, counts: Floats) -> Equation:
    """`work(name, counts)`, cached: the same few counts recur in the answer keys of a whole class."""
    if len(counts) > MOST_TERMS:
        return work(name, counts)
    return _cached(work, name, tuple(counts.tolist()), style.get(), language.get())


@lru_cache(2048)
def _cached(
    work: Impurity, name: Formula, counts: tuple[float, ...], _style: Style, _language: str
) -> Equation:
    return work(name, np.array(counts))


def entropy(name: Formula, counts: Floats) -> Equation:
    """A class that no row has adds nothing, and is left out."""
    counts, whole = counts[counts > 0], float(counts.sum())
    exact = [in_unit(bits) for bits in (-counts / whole * np.log2(counts / whole)).tolist()]
    shares = [f.share(part, whole) for part in counts[:MOST_TERMS].tolist()]
    figures = f.shortened([f.figure(term) for term in exact[:MOST_TERMS]], exact)
    spelt = [f.minus(f.beside(share, f.log(share))) for share in shares]
    if len(exact) > MOST_TERMS:
        spelt = [*spelt[: len(figures) - 1], f.plus(figures[-1])]
    return Equation(name, [spelt, f.total(figures)], in_unit(float(engine.entropy(counts))))


def gini(name: Formula, counts: Floats) -> Equation:
    counts, whole = counts[counts > 0], float(counts.sum())
    squares = [f.squared([f.share(part, whole)]) for part in counts[:MOST_TERMS].tolist()]
    terms = f.shortened(squares, ((counts / whole) ** 2).tolist())
    return Equation(name, [[f.count(1), *map(f.minus, terms)]], float(engine.gini(counts)))


def error(name: Formula, counts: Floats) -> Equation:
    step = [f.count(1), f.minus(f.share(float(counts.max()), float(counts.sum())))]
    return Equation(name, [step], float(engine.error(counts)))


def moments(
    of: str, size: float, mean: float, variance: float, rows: tuple[Floats, Floats] | None
) -> list[Equation]:
    """The mean and the variance: from the targets and weights, for one who may see them, or from sums."""
    total, squares = f.figure(size * mean, tiny=True), f.figure(size * variance, tiny=True)
    steps: tuple[list[f.Step], list[f.Step]] = ([], [])
    if rows is not None and len(rows[0]) <= MOST_TERMS + 2:
        numbers, weights = [f.exact(number) for number in rows[0].tolist()], rows[1].tolist()
        distances = [f.squared([number, f.minus(f.figure(mean, tiny=True))]) for number in numbers]
        for found, terms in zip(steps, (numbers, distances), strict=True):
            weighed = [
                term if weight == 1 else f.times(f.count(weight), f.bracket([term]))
                for term, weight in zip(terms, weights, strict=True)
            ]
            found.append([f.times(f.share(1, size), f.bracket(f.total(weighed)))])
    return [
        Equation(f.named(_("mean"), of), [*steps[0], [f.over(total, f.count(size))]], mean, tiny=True),
        Equation(f.named(_("Var"), of), [*steps[1], [f.over(squares, f.count(size))]], variance, tiny=True),
    ]
