"""Format numbers for people: rounded half up as by hand, in the chosen unit and decimals."""

import math
from contextvars import ContextVar
from datetime import datetime
from decimal import ROUND_HALF_UP, Context, Decimal
from typing import Literal, NamedTuple

_BY_HAND = Context(prec=400, rounding=ROUND_HALF_UP)
_NOISE = 1e-12  # what binary arithmetic may leave of a 0


Unit = Literal["bit", "nat", "hartley"]
PER_BIT: dict[Unit, float] = {"bit": 1.0, "nat": math.log(2), "hartley": math.log10(2)}
DECIMALS = range(1, 10)


class Style(NamedTuple):
    unit: Unit = "bit"
    decimals: int = 3


style: ContextVar[Style] = ContextVar("style", default=Style())  # noqa: B039  a tuple does not change


def in_unit(bits: float) -> float:
    """An entropy in the chosen unit."""
    return bits * PER_BIT[style.get().unit]


def rounded(number: float, decimals: int | None = None) -> str:
    """Round half up, as by hand: 0.3125 is 0.313, also when binary arithmetic made it 0.31249999999999994."""
    decimals = style.get().decimals if decimals is None else decimals
    trusted = Decimal(f"{number:.12f}" if 1e-4 <= abs(number) < 1000 else f"{number:.14e}")
    return f"{trusted.quantize(Decimal(1).scaleb(-decimals), context=_BY_HAND):zf}"


def score(number: float, decimals: int | None = None) -> str:
    """A gain or an impurity. One that is not 0, but would be rounded to it, keeps two significant digits."""
    text = rounded(number, decimals)
    if float(text) or abs(number) < _NOISE:
        return text
    return rounded(number, 1 - math.floor(math.log10(abs(number))))


def amount(number: float, decimals: int | None = None) -> str:
    """A quantity in the user's own units, which may be tiny: it keeps at least three significant digits."""
    if number and abs(number) < 1e-9:
        return f"{number:.2e}"
    return rounded(
        number, max(decimals or style.get().decimals, 2 - math.floor(math.log10(abs(number) or 1)))
    )


def weight(number: float) -> str:
    """A count of rows. It has decimals only where rows with missing values were shared among branches."""
    if number % 1 == 0 and number < 1e15:
        return f"{int(number):,}"
    figure = Decimal(rounded(number, 3))
    return "<0.001" if figure == 0 < number else f"{figure.normalize():,f}"


def percent(share: float) -> str:
    """A share to a tenth of a percent, never rounded to none or all."""
    text = rounded(100 * share, 1).removesuffix(".0")
    if text == "100" and share < 1 - 1e-12:
        return ">99.9%"
    return "<0.1%" if text == "0" and share > 1e-12 else f"{text}%"


def shortest(number: float) -> str:
    """The shortest decimal that reads back as the same number: 2, 0.3815, 0.00001."""
    number = float(number) + 0.0
    text = repr(number)
    if "e" in text and 1e-9 <= abs(number) < 1e21:
        return f"{Decimal(text).normalize():f}"
    return text.removesuffix(".0")


def moment(seconds: float) -> str:
    return datetime.fromtimestamp(seconds).strftime("%Y-%m-%d %H:%M")


def plain(number: float) -> float:
    """A number for JSON or Python source: 5 for 5.0."""
    return int(number) if float(number).is_integer() and abs(number) < 2**53 else float(number)
