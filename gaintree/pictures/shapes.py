"""What a scene is made of. Lengths are in CSS pixels, and y grows downwards."""

from math import cos, pi, sin
from typing import Literal, NamedTuple

TOOTH = 3  # how deep a sawtooth is
ARROWHEAD = 8

Point = tuple[float, float]


class Form(NamedTuple):
    """A shape and its paint, wherever it stands."""

    kind: Literal["sawtooth", "round", "bar", "arrow"]
    width: float
    height: float
    fill: str
    stroke: str | None = None
    line: float = 0  # the width of the stroke; for an arrow, of its shaft
    dashed: bool = False
    layer: int = 0  # higher layers cover lower ones


class Shape(NamedTuple):
    form: Form
    x: float
    y: float


class Text(NamedTuple):
    """One line, placed by the middle of its baseline."""

    text: str
    x: float
    y: float
    width: float
    size: float
    colour: str
    bold: bool = False


class Face(NamedTuple):
    """Shapes and lines that belong together, placed from their own top left corner."""

    width: float
    height: float
    shapes: tuple[Shape, ...]
    texts: tuple[Text, ...]


class Placed(NamedTuple):
    face: Face
    x: float
    y: float


class Edge(NamedTuple):
    """Straight down from a box to `leave`, a curve across to `arrive`, and straight down to a label."""

    from_x: float
    from_y: float
    leave: float
    arrive: float
    to_x: float
    to_y: float
    colour: str
    line: float

    def points(self) -> tuple[Point, ...]:
        """The start, the four points of a cubic Bézier curve, and the end."""
        from_x, from_y, leave, arrive, to_x, to_y = self[:6]
        drop = arrive - leave
        curve = (from_x, leave), (from_x, leave + 0.6 * drop), (to_x, leave + 0.2 * drop), (to_x, arrive)
        return (from_x, from_y), *curve, (to_x, to_y)


def corners(form: Form) -> list[Point]:
    """A form as a polygon, from the top left corner of its bounds."""
    width, height = form.width, form.height
    if form.kind == "sawtooth":
        return _sawtooth(width, height)
    if form.kind == "round":
        return _round(width, height)
    if form.kind == "arrow":
        left, right, neck = (width - form.line) / 2, (width + form.line) / 2, height - ARROWHEAD
        head = [(width, neck - 1), (width / 2, height), (0, neck - 1)]
        return [(left, 0), (right, 0), (right, neck), *head, (left, neck)]
    return [(0, 0), (width, 0), (width, height), (0, height)]


def _sawtooth(width: float, height: float) -> list[Point]:
    def side(length: float) -> list[Point]:
        """Along one side and in from it, between two corners that lie at a tooth's depth."""
        steps = 2 * max(round((length - 2 * TOOTH) / 9), 1)
        return [(TOOTH + (length - 2 * TOOTH) * at / steps, 0 if at % 2 else TOOTH) for at in range(steps)]

    across, down = side(width), side(height)
    return [
        *across,
        *[(width - inset, along) for along, inset in down],
        *[(width - along, height - inset) for along, inset in across],
        *[(inset, height - along) for along, inset in down],
    ]


_QUARTER = [(1 - cos(step * pi / 16), 1 - sin(step * pi / 16)) for step in range(9)]


def _round(width: float, height: float) -> list[Point]:
    radius = min(width / 2, height / 2, 16)
    arc = [(radius * x, radius * y) for x, y in _QUARTER]
    return [
        *arc,
        *[(width - y, x) for x, y in arc],
        *[(width - x, height - y) for x, y in arc],
        *[(y, height - x) for x, y in arc],
    ]
