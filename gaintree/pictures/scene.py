"""A view of a tree with everything in its place: the one layout of the picture and the browser.

Each level is three bands: curves, labels and boxes. Curves keep to their own band, so they cross nothing.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from math import ceil
from typing import Any

from gaintree.engine.arrays import Mask
from gaintree.engine.tree import Tree
from gaintree.i18n import _
from gaintree.pictures import colours, node_styles
from gaintree.pictures.boxes import Box, boxes, grown_until
from gaintree.pictures.layout import centres
from gaintree.pictures.scene_json import scene_json
from gaintree.pictures.shapes import Drawing, Edge, PlacedDrawing
from gaintree.pictures.visible_nodes import View, visible_nodes
from gaintree.wording import captions

MARGIN = 14
HEADING_GAP = 12
HEADING_WIDTHS = 340, 760
CURVE_HEIGHTS = 20, 60


@dataclass(frozen=True, eq=False)
class Scene:
    tree: Tree
    view: View
    width: int
    height: int
    boxes: list[Box]  # in preorder
    headings: list[PlacedDrawing]  # where the view starts, and the legend

    @property
    def hidden(self) -> int:
        """How many nodes below the view's root are not shown."""
        return sum(box.hidden for box in self.boxes)

    def drawings(self) -> Iterator[PlacedDrawing]:
        """All that a picture shows, apart from the edges."""
        yield from self.headings
        for box in self.boxes:
            if box.node == self.view.chosen:
                yield box.placed_halo()
            yield PlacedDrawing(box.drawing, box.x, box.y)
            yield from filter(None, (box.placed_label(), box.placed_tag()))

    def as_json(self) -> dict[str, Any]:
        return {"width": self.width, "height": self.height, "hidden": self.hidden} | scene_json(
            self.tree, self.view, self.boxes, self.headings
        )


def scene(tree: Tree, view: View, cut: Mask | None = None) -> Scene:
    """The nodes in `cut` are greyed."""
    shown = boxes(tree, view, visible_nodes(tree, view), cut)
    widths = [box.full_width() for box in shown]
    middles = centres([box.entry.above for box in shown], widths)
    left = min(middle - width / 2 for middle, width in zip(middles, widths, strict=True))
    right = max(middle + width / 2 for middle, width in zip(middles, widths, strict=True))
    titles = _headings(tree, view, _clamp(right - left, *HEADING_WIDTHS))
    width = ceil(max([right - left, *(drawing.width for drawing in titles)])) + 2 * MARGIN
    middles = [round(middle + (width - left - right) / 2) for middle in middles]
    top: float = MARGIN
    headings = []
    for drawing in titles:
        x = _clamp(middles[0] - drawing.width / 2, MARGIN, width - MARGIN - drawing.width)
        headings.append(PlacedDrawing(drawing, x, top))
        top += drawing.height + HEADING_GAP
    height = ceil(_place(shown, middles, top)) + MARGIN
    if view.until is not None:
        shown, view = grown_until(tree, shown, view.until), replace(view, chosen=view.until)
    return Scene(tree, view, width, height, shown, headings)


def _place(shown: list[Box], middles: list[float], top: float) -> float:
    """Give the boxes and their edges their places, level by level, and return where the last level ends."""
    levels: dict[int, list[tuple[Box, float]]] = {}
    for box, middle in zip(shown, middles, strict=True):
        levels.setdefault(box.entry.level, []).append((box, middle))
    bottom = top
    for level, row in levels.items():
        arrive = bottom
        if level:
            sweep = max([abs(middle - middles[box.entry.above]) for box, middle in row])
            arrive += round(_clamp(14 + sweep / 10, *CURVE_HEIGHTS))
            top = arrive + max([box.label.height for box, _middle in row if box.label])
        for box, middle in row:
            box.x, box.y = middle - box.drawing.width / 2, top
            if box.label:
                parent = shown[box.entry.above]
                start = middles[box.entry.above], parent.y + parent.drawing.height - 2
                end = middle, top - box.label.height
                box.edge = Edge(*start, bottom, arrive, *end, *node_styles.stroke(box.lit, box.cut))
        bottom = top + max([box.full_height() for box, _middle in row])
    return bottom


def _headings(tree: Tree, view: View, room: float) -> list[Drawing]:
    found = [node_styles.caption(captions.start(tree, view.root), room)] if view.root else []
    if classes := colours.legend(tree, view.root):
        found.append(node_styles.legend(_("{target}:").format(target=tree.model.target), classes, room))
    return found


def _clamp(number: float, least: float, most: float) -> float:
    return max(least, min(number, most))
