"""The shapes, lines of text and edges of a scene. Lengths are in CSS pixels, and y grows downwards."""

from math import cos, pi, sin
from typing import Literal, NamedTuple

TOOTH = 3  # how deep a sawtooth is
ARROWHEAD = 8

XY = tuple[float, float]


class Shape(NamedTuple):
    """Its size and colours, wherever it stands."""

    kind: Literal["sawtooth", "round", "bar", "arrow"]
    width: float
    height: float
    fill: str
    stroke: str | None = None
    line: float = 0  # the width of the stroke; for an arrow, of its shaft
    dashed: bool = False
    layer: int = 0  # higher layers cover lower ones


class PlacedShape(NamedTuple):
    shape: Shape
    x: float
    y: float


class TextLine(NamedTuple):
    """One line, placed by the middle of its baseline."""

    text: str
    x: float
    y: float
    width: float
    size: float
    colour: str
    bold: bool = False


class Drawing(NamedTuple):
    """Shapes and text that belong together, placed from their own top left corner."""

    width: float
    height: float
    shapes: tuple[PlacedShape, ...]
    texts: tuple[TextLine, ...]


class PlacedDrawing(NamedTuple):
    drawing: Drawing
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

    def points(self) -> tuple[XY, ...]:
        """The start, the four points of a cubic Bézier curve, and the end."""
        from_x, from_y, leave, arrive, to_x, to_y = self[:6]
        drop = arrive - leave
        curve = (from_x, leave), (from_x, leave + 0.6 * drop), (to_x, leave + 0.2 * drop), (to_x, arrive)
        return (from_x, from_y), *curve, (to_x, to_y)


def corners(shape: Shape) -> list[XY]:
    """A shape as a polygon, from the top left corner of its bounds."""
    width, height = shape.width, shape.height
    if shape.kind == "sawtooth":
        return _sawtooth(width, height)
    if shape.kind == "round":
        return _round(width, height)
    if shape.kind == "arrow":
        left, right, neck = (width - shape.line) / 2, (width + shape.line) / 2, height - ARROWHEAD
        head = [(width, neck - 1), (width / 2, height), (0, neck - 1)]
        return [(left, 0), (right, 0), (right, neck), *head, (left, neck)]
    return [(0, 0), (width, 0), (width, height), (0, height)]


def _sawtooth(width: float, height: float) -> list[XY]:
    def side(length: float) -> list[XY]:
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


def _round(width: float, height: float) -> list[XY]:
    radius = min(width / 2, height / 2, 16)
    arc = [(radius * x, radius * y) for x, y in _QUARTER]
    return [
        *arc,
        *[(width - y, x) for x, y in arc],
        *[(width - x, height - y) for x, y in arc],
        *[(y, height - x) for x, y in arc],
    ]
