"""The description of a chart: its axes, series and patches.

A template writes it into a page as SVG, so that its points can be links, and `chart_axes` draws it with
matplotlib.
"""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal, NamedTuple

from gaintree.engine.model import Notation
from gaintree.engine.notation import holds_dates, show_amount
from gaintree.formatting import percent
from gaintree.pictures.wrapping import shorten

WIDTH, HEIGHT = 560, 380
LEFT, RIGHT, TOP, BOTTOM = 72, 536, 14, 322
INSET = 10  # between the frame and the first and last tick
# A circle, a square, a triangle and a diamond, as paths from their middle.
DOTS = ("m-4 0a4 4 0 1 0 8 0a4 4 0 1 0-8 0", "m-3.5-3.5h7v7h-7z", "m0-5l4.5 8h-9z", "m0-5l5 5-5 5-5-5z")
SHORT_TICK, LONG_TICK = 5, 7  # characters
CHARACTER = 9  # the width of a digit on a page


class Point(NamedTuple):
    x: float
    y: float
    title: str = ""
    link: str = ""
    marked: bool = False


class Patch(NamedTuple):
    left: float
    bottom: float
    right: float
    top: float
    colour: str


@dataclass(frozen=True)
class Series:
    name: str  # for the legend; may be empty
    colour: str
    points: Sequence[Point]
    line: Literal["solid", "dashed"] | None = None
    dots: int | None = None  # the shape of its dots, by number


@dataclass(frozen=True)
class Axis:
    title: str
    low: float
    high: float
    ticks: dict[float, str]
    logarithmic: bool = False

    def share(self, value: float) -> float:
        scale = math.log if self.logarithmic else lambda number: number / 2  # halves cannot overflow
        return (scale(value) - scale(self.low)) / (scale(self.high) - scale(self.low))


@dataclass(frozen=True)
class Chart:
    title: str
    x: Axis
    y: Axis
    series: list[Series] = field(default_factory=list)
    patches: list[Patch] = field(default_factory=list)  # behind the series

    @property
    def x_title(self) -> str:
        return shorten(self.x.title, 28)

    @property
    def y_title(self) -> str:
        return shorten(self.y.title, 19)

    @cached_property
    def left(self) -> int:
        """Where the frame starts on a page: further in for long ticks, such as dates."""
        return LEFT + CHARACTER * max(max(map(len, self.y.ticks.values()), default=0) - SHORT_TICK, 0)

    def page_x(self, value: float) -> float:
        return round(self.left + INSET + self.x.share(value) * (RIGHT - self.left - 2 * INSET), 1)

    def page_y(self, value: float) -> float:
        return round(BOTTOM - INSET - self.y.share(value) * (BOTTOM - TOP - 2 * INSET), 1)


def axis(
    title: str,
    values: Iterable[float],
    kind: Literal["amount", "share", "count"] = "amount",
    notation: Notation | None = None,
) -> Axis:
    """One that spans these values, between round ticks. Counts that differ greatly get a logarithmic one."""
    from matplotlib.ticker import MaxNLocator

    low, high = min(values := list(map(float, values))), max(values)
    if kind == "count" and high > 40 * low > 0:
        return Axis(title, low, high, {10**n: f"{10**n:,}" for n in range(9) if low <= 10**n <= high}, True)
    dates = holds_dates(notation)
    steps = 3 if dates or max(abs(low), abs(high)) >= 1e6 else 6
    locator = MaxNLocator(steps, steps=[1, 2, 5, 10], integer=kind == "count" or dates)
    top = high if high > low else low + abs(low) / 10 + 1
    ticks = (
        [float(f"{tick:.12g}") for tick in locator.tick_values(low, top)] if top - low < 1e300 else [low, low]
    )
    if len(set(ticks)) < len(ticks) or not ticks[0] <= low <= high <= ticks[-1]:  # too close to round
        ticks = [low, high if high > low else low + max(abs(low), 1)]
    shown = {tick: percent(tick) if kind == "share" else _short(tick, notation) for tick in ticks}
    return Axis(title, ticks[0], ticks[-1], shown)


def _short(tick: float, notation: Notation | None) -> str:
    text = show_amount(tick, notation)
    return f"{tick:.3g}" if len(text) > LONG_TICK and not holds_dates(notation) else text[:10]
