"""A scene's marks, sorted by their paint, so that a picture sets each pen and traces each shape once."""

from collections import defaultdict
from typing import NamedTuple

from gaintree.pictures.scene import Scene
from gaintree.pictures.shapes import Edge, Form, Point

Bar = tuple[float, float, float, float]  # left, top, width and height
Line = tuple[str, float, float, float]  # its text, the middle of its baseline, and its width
Type = tuple[float, str, bool]  # size, colour and whether it is bold


class Batches(NamedTuple):
    """In the order in which they are drawn."""

    edges: dict[tuple[float, str], list[Edge]]  # by the width and the colour of their line
    forms: dict[Form, list[Point]]
    bars: dict[str, list[Bar]]  # by colour, since hardly two have the same width
    lines: dict[Type, list[Line]]


def batches(scene: Scene) -> Batches:
    edges, forms, bars, lines = Batches(
        defaultdict(list), defaultdict(list), defaultdict(list), defaultdict(list)
    )
    for box in scene.boxes:
        if edge := box.edge:
            edges[edge.line, edge.colour].append(edge)
    for face, left, top in scene.faces():
        for form, x, y in face.shapes:
            if form.kind == "bar":
                bars[form.fill].append((left + x, top + y, form.width, form.height))
            else:
                forms[form].append((left + x, top + y))
        for text, x, y, width, size, colour, bold in face.texts:
            lines[size, colour, bold].append((text, left + x, top + y, width))
    layered = {form: forms[form] for form in sorted(forms, key=lambda form: form.layer)}
    return Batches(dict(sorted(edges.items())), layered, bars, lines)
