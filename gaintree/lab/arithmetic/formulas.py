"""Build formulas in MathML and LaTeX at once. Each has the value that its rounded digits give."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from typing import NamedTuple

from markupsafe import Markup

from gaintree import formatting
from gaintree.i18n import _
from gaintree.wording.latex import escape

MOST_TERMS = 8
LONGEST_NAME = 28


class Formula(NamedTuple):
    mathml: Markup
    latex: str
    value: float = math.nan  # from the digits as they are written, rounded ones too


Step = list[Formula]  # the terms of a sum, each with its sign, so that a line can break between them


@lru_cache(4096)
def _written(text: str) -> Formula:
    mathml = Markup("<mn>{}</mn>").format(text.replace("-", "−"))
    return Formula(mathml, re.sub(r"e([+-]\d+)", r"\\times 10^{\1}", text), float(text))


def figure(number: float, tiny: bool = False) -> Formula:
    """With the chosen decimals. A `tiny` one is in the user's own units, and keeps three digits."""
    return _figure(number, tiny, formatting.style.get())


@lru_cache(4096)
def _figure(number: float, tiny: bool, _style: formatting.Style) -> Formula:
    return _written(formatting.amount(number) if tiny else formatting.score(number))


def exact(number: float) -> Formula:
    return _written(formatting.shortest(number))


def count(weight: float) -> Formula:
    text = formatting.amount(weight, max(formatting.style.get().decimals, 3))
    return _written(text if "e" in text else text.rstrip("0").rstrip("."))


def words(text: str) -> Formula:
    text = text if len(text) <= LONGEST_NAME else text[: LONGEST_NAME - 1] + "…"
    return Formula(Markup("<mtext>{}</mtext>").format(text), f"\\text{{{escape(text)}}}")


@lru_cache(1024)
def named(name: str, of: str | None = None) -> Formula:
    """`H(Sunny)`."""
    letter = len(name) == 1 and name.isascii()
    symbol = Formula(Markup("<mi>{}</mi>").format(name), name) if letter else words(name)
    if of is None:
        return symbol
    inner = bracket([words(of)])
    return Formula(symbol.mathml + inner.mathml, symbol.latex + inner.latex)


def over(top: Formula, bottom: Formula) -> Formula:
    mathml = Markup("<mfrac><mrow>{}</mrow><mrow>{}</mrow></mfrac>").format(top.mathml, bottom.mathml)
    value = top.value / bottom.value if bottom.value else math.nan
    return Formula(mathml, f"\\frac{{{top.latex}}}{{{bottom.latex}}}", value)


def share(part: float, whole: float) -> Formula:
    return _share(part, whole, formatting.style.get())


@lru_cache(4096)
def _share(part: float, whole: float, _style: formatting.Style) -> Formula:
    return over(count(part), count(whole))


def log(inner: Formula) -> Formula:
    """In the chosen unit."""
    base = {"bit": "2", "nat": "", "hartley": "10"}[formatting.style.get().unit]
    name = Markup("<msub><mi>log</mi><mn>{}</mn></msub>").format(base) if base else Markup("<mi>ln</mi>")
    spaced = Markup('<mrow><mspace width="0.17em"/>{}<mspace width="0.17em"/>{}</mrow>')
    latex = (f"\\log_{{{base}}} " if base else "\\ln ") + inner.latex
    return Formula(spaced.format(name, inner.mathml), latex, formatting.in_unit(math.log2(inner.value)))


def beside(left: Formula, right: Formula) -> Formula:
    """A product without a sign."""
    mathml = Markup("{}<mo>&InvisibleTimes;</mo>{}").format(left.mathml, right.mathml)
    return Formula(mathml, f"{left.latex} {right.latex}", left.value * right.value)


def times(left: Formula, right: Formula) -> Formula:
    mathml = Markup("{}<mo>×</mo>{}").format(left.mathml, right.mathml)
    return Formula(mathml, f"{left.latex} \\times {right.latex}", left.value * right.value)


def squared(step: Step) -> Formula:
    inner = bracket(step)
    mathml = Markup("<msup>{}<mn>2</mn></msup>").format(inner.mathml)
    return Formula(mathml, f"{inner.latex}^2", inner.value**2)


def joined(step: Step) -> Formula:
    mathml, latex = Markup("".join(term.mathml for term in step)), " ".join(term.latex for term in step)
    return Formula(mathml, latex, sum(term.value for term in step))


def bracket(step: Step) -> Formula:
    inner = joined(step)
    mathml = Markup("<mrow><mo>(</mo>{}<mo>)</mo></mrow>").format(inner.mathml)
    return Formula(mathml, f"\\left({inner.latex}\\right)", inner.value)


def plus(term: Formula) -> Formula:
    return _signed("+", term, term.value)


def minus(term: Formula) -> Formula:
    return _signed("-", term, -term.value)


def _signed(sign: str, term: Formula, value: float) -> Formula:
    term = bracket([term]) if term.latex.startswith("-") else term
    mathml = Markup('<mo form="infix">{}</mo>{}').format(sign.replace("-", "−"), term.mathml)
    return Formula(mathml, f"{sign} {term.latex}", value)


def shortened(terms: Sequence[Formula], exact: Sequence[float], tiny: bool = False) -> list[Formula]:
    """A long sum keeps its first terms, and one figure for all the others. `exact` has the value of each."""
    if len(exact) <= MOST_TERMS:
        return list(terms)
    rest = figure(math.fsum(exact[MOST_TERMS - 2 :]), tiny)
    label = words(_("{count:,} more terms").format(count=len(exact) - MOST_TERMS + 2))
    mathml = Markup("<munder><mrow>{}</mrow>{}</munder>").format(rest.mathml, label.mathml)
    latex = f"\\underbrace{{{rest.latex}}}_{{{label.latex}}}"
    return [*terms[: MOST_TERMS - 2], Formula(mathml, latex, rest.value)]


def total(terms: Sequence[Formula]) -> Step:
    return [*terms[:1], *map(plus, terms[1:])]


@dataclass(frozen=True, eq=False)
class Equation:
    name: Formula
    steps: list[Step]
    result: float  # the engine's own figure
    tiny: bool = False

    @cached_property
    def sides(self) -> list[Step]:
        """All that follows an equals sign. A step that only repeats the result is left out."""
        last = [figure(self.result, self.tiny)]
        return [*(step for step in self.steps if joined(step).latex != last[0].latex), last]

    @property
    def latex(self) -> str:
        """The result is only about equal to rounded figures that do not add up to it."""
        *steps, result = (joined(step).latex for step in self.sides)
        last = f"\\approx {result}" if self.remark else f"= {result}"
        return " ".join([self.name.latex, "&" + " ".join([*(f"= {step}" for step in steps), last])])

    @cached_property
    def remark(self) -> str | None:
        """Where the rounded figures of the last step do not give the rounded result."""
        by_hand, shown = joined(self.steps[-1]).value, figure(self.result, self.tiny).latex
        if math.isnan(by_hand) or figure(by_hand, self.tiny).latex == shown:
            return None
        message = _("These rounded figures give {by_hand}. Without rounding it is {exact}.")
        write = formatting.amount if self.tiny else formatting.score
        unrounded = write(self.result, formatting.style.get().decimals + 2)
        return message.format(by_hand=write(by_hand), exact=unrounded)


@dataclass
class Section:
    """Its last equation gives the `fields` of the gain table that it explains."""

    title: str
    fields: list[str]
    equations: list[Equation] = field(default_factory=list)
    words: str = ""

    @property
    def latex(self) -> str:
        lines = " \\\\\n".join(line.latex for line in self.equations)
        return "\\begin{aligned}\n" + lines + "\n\\end{aligned}"


def section(
    title: str, fields: list[str], step: Step, result: float, words: str = "", tiny: bool = False
) -> Section:
    """One whose only equation is named after its title."""
    return Section(title, fields, [Equation(named(title), [step], result, tiny)], words)
