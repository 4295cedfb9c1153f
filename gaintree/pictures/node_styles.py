"""The drawing of each kind of node, of a branch's label and of the legend, sized from its text."""

from collections.abc import Sequence
from math import ceil
from typing import Literal

from gaintree.pictures import colours, fonts
from gaintree.pictures.colours import ACCENT, FADED, FADED_INK, GLOW, INK, LINE, MUTED, PAPER, QUESTION
from gaintree.pictures.shapes import Drawing, PlacedShape, Shape, TextLine
from gaintree.pictures.wrapping import shorten, wrap

TITLE, LABEL, SMALL = 18, 16, 12.5  # sizes of type
LEADING = 1.2
LONGEST_LINE = 170
PADDING = 10
BAR = 5
ARROW = 15
TAG_HEIGHT, TAG_OVERLAP = 20, 5
HALO = 4
LEGEND_ROW = 22

ClassWeights = tuple[tuple[int, float], ...]  # classes and their weights


def question(name: str, detail: str, weights: ClassWeights, lit: bool) -> Drawing:
    return _box("sawtooth", name, detail, weights, QUESTION, ACCENT if lit else MUTED, 2.2 if lit else 1.2)


def answer(name: str, detail: str, weights: ClassWeights, colour: str, lit: bool) -> Drawing:
    """A leaf in its class's colour. One that no row reaches is hollow and dashed."""
    fill = colours.tint(colour) if weights else PAPER
    stroke, line = (ACCENT, 3) if lit else (colour, 1.8)
    return _box("round", name, detail, weights, fill, stroke, line)


def bundle(count: str, detail: str) -> Drawing:
    return _box("round", count, detail, (), QUESTION, MUTED, 1.2)


def faded(drawing: Drawing) -> Drawing:
    """In grey and dashed, for what pruning has cut away."""

    def grey(shape: Shape) -> Shape:
        if shape.stroke:
            return shape._replace(fill=PAPER, stroke=FADED_INK, line=1, dashed=True)
        return shape._replace(fill=FADED)

    shapes = tuple(PlacedShape(grey(shape), x, y) for shape, x, y in drawing.shapes)
    texts = tuple(text._replace(colour=FADED_INK, bold=False) for text in drawing.texts)
    return drawing._replace(shapes=shapes, texts=texts)


def stroke(lit: bool, cut: bool = False) -> tuple[str, float]:
    """The colour and the width of a branch."""
    return (ACCENT, 3) if lit else (FADED if cut else LINE, 1.5)


def branch(label: str, lit: bool) -> Drawing:
    """A branch's label, over the arrow that ends the branch."""
    lines = _measured(wrap(label, LONGEST_LINE / LABEL), LABEL)
    width = _even(max(12, *(length for _, length in lines)) + 6)
    texts = _stack(lines, width / 2, 1, LABEL, ACCENT if lit else INK, lit)
    top = ceil(len(lines) * LABEL * LEADING) + 2
    colour, line = stroke(lit)
    head = 12 if lit else 8
    arrow = PlacedShape(Shape("arrow", head, ARROW - 1, colour, line=line), (width - head) / 2, top)
    return Drawing(width, top + ARROW, (arrow,), texts)


def tag(label: str) -> Drawing:
    """What hangs from a folded box."""
    lines = _measured([label], SMALL)
    width = _even(lines[0][1] + 16)
    pill = PlacedShape(Shape("round", width, TAG_HEIGHT, MUTED, layer=1), 0, 0)
    return Drawing(width, TAG_HEIGHT, (pill,), _stack(lines, width / 2, 2, SMALL, PAPER, True))


def halo(box: Drawing) -> Drawing:
    """What lies behind the chosen box."""
    shape = Shape("round", box.width + 2 * HALO, box.height + 2 * HALO, GLOW, ACCENT, 1.5, layer=-1)
    return Drawing(shape.width, shape.height, (PlacedShape(shape, 0, 0),), ())


def caption(text: str, room: float) -> Drawing:
    lines = _measured(wrap(text, room / LABEL), LABEL)
    width = _even(max(length for _, length in lines))
    return Drawing(width, ceil(len(lines) * LABEL * LEADING), (), _stack(lines, width / 2, 0, LABEL, MUTED))


def legend(title: str, classes: Sequence[tuple[str | None, str]], room: float) -> Drawing:
    """The classes in rows, each after its colour if it has one."""
    size = SMALL + 1.5
    shapes: list[PlacedShape] = []
    texts: list[TextLine] = []
    x = y = width = 0.0
    for colour, name in [(None, title), *classes]:
        lines = _measured([shorten(name, 1.5 * LONGEST_LINE / size)], size)
        indent, length = (0 if colour is None else 17), lines[0][1]
        if x and x + indent + length > room:
            x, y = 0, y + LEGEND_ROW
        if colour is not None:
            shapes.append(PlacedShape(Shape("round", 12, 12, colour), x, y + 3))
        texts += _stack(lines, x + indent + length / 2, y, size, MUTED if colour is None else INK)
        width = max(width, x + indent + length)
        x += ceil(indent + length) + 14
    return Drawing(_even(width), y + LEGEND_ROW - 4, tuple(shapes), tuple(texts))


def _box(
    kind: Literal["sawtooth", "round"],
    name: str,
    detail: str,
    weights: ClassWeights,
    fill: str,
    edge: str,
    line: float,
) -> Drawing:
    title = _measured(wrap(name, LONGEST_LINE / TITLE), TITLE)
    small = _measured([detail] if detail else [], SMALL)
    inset = PADDING + 2 * (kind == "sawtooth")
    width = 4 * ceil((max(length for _, length in title + small) + 2 * inset) / 4)
    top = inset - 5
    middle = top + len(title) * TITLE * LEADING
    bottom = ceil(middle + len(small) * SMALL * LEADING)
    texts = _stack(title, width / 2, top, TITLE, INK if weights else MUTED, bool(weights))
    texts += _stack(small, width / 2, middle, SMALL, INK if kind == "round" and weights else MUTED)
    bar = _bar(weights, inset, bottom + 2, width - 2 * inset) if len(weights) > 1 and detail else ()
    height = bottom + top + (BAR + 4 if bar else 1)
    border = PlacedShape(Shape(kind, width, height, fill, edge, line, not weights), 0, 0)
    return Drawing(width, height, (border, *bar), texts)


def _bar(weights: ClassWeights, left: float, top: float, width: float) -> tuple[PlacedShape, ...]:
    """The classes side by side in their own order. Those too thin to see are left out."""
    least = sum([count for _, count in weights]) / width / 2
    visible = [(position, count) for position, count in weights if count >= least]
    if not visible:
        return (PlacedShape(Shape("bar", width, BAR, LINE, layer=1), left, top),)
    gap = 1 if len(visible) <= 6 else 0
    scale = (width - gap * (len(visible) - 1)) / sum([count for _, count in visible])
    shapes = []
    for position, count in visible:
        part = Shape("bar", count * scale, BAR, colours.colour(position), layer=1)
        shapes.append(PlacedShape(part, left, top))
        left += count * scale + gap
    return tuple(shapes)


def _measured(lines: list[str], size: float) -> list[tuple[str, float]]:
    return [(line, fonts.width(line) * size) for line in lines]


def _stack(
    lines: list[tuple[str, float]], middle: float, top: float, size: float, colour: str, bold: bool = False
) -> tuple[TextLine, ...]:
    return tuple(
        TextLine(line, middle, round(top + size * (0.95 + number * LEADING)), length, size, colour, bold)
        for number, (line, length) in enumerate(lines)
    )


def _even(length: float) -> int:
    return 2 * ceil(length / 2)
