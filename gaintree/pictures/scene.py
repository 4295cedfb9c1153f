"""A view of a tree with everything in its place: the one layout of the picture and the browser.

Each level is three bands: curves, labels and boxes. Curves keep to their own band, so they cross nothing.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from math import ceil
from typing import Any

from gaintree.engine.assembly import Mask
from gaintree.engine.tree import Tree
from gaintree.i18n import _
from gaintree.pictures import colours
from gaintree.pictures import node_styles as faces
from gaintree.pictures.boxes import Box, boxes, so_far
from gaintree.pictures.layout import centres
from gaintree.pictures.scene_json import scene_json
from gaintree.pictures.shapes import Edge, Face, Placed
from gaintree.pictures.visible_nodes import View, outline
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
    headings: list[Placed]  # where the view starts, and the legend

    @property
    def hidden(self) -> int:
        """How many nodes below the view's root are not shown."""
        return sum(box.hidden for box in self.boxes)

    def faces(self) -> Iterator[Placed]:
        """All that a picture shows, apart from the edges."""
        yield from self.headings
        for box in self.boxes:
            if box.node == self.view.chosen:
                yield box.placed_halo()
            yield Placed(box.face, box.x, box.y)
            yield from filter(None, (box.placed_label(), box.placed_tag()))

    def as_json(self) -> dict[str, Any]:
        return {"width": self.width, "height": self.height, "hidden": self.hidden} | scene_json(
            self.tree, self.view, self.boxes, self.headings
        )


def scene(tree: Tree, view: View, cut: Mask | None = None) -> Scene:
    """The nodes in `cut` are greyed."""
    shown = boxes(tree, view, outline(tree, view), cut)
    breadths = [box.breadth() for box in shown]
    middles = centres([box.entry.above for box in shown], breadths)
    left = min(middle - breadth / 2 for middle, breadth in zip(middles, breadths, strict=True))
    right = max(middle + breadth / 2 for middle, breadth in zip(middles, breadths, strict=True))
    titles = _headings(tree, view, _between(right - left, *HEADING_WIDTHS))
    width = ceil(max([right - left, *(face.width for face in titles)])) + 2 * MARGIN
    middles = [round(middle + (width - left - right) / 2) for middle in middles]
    top: float = MARGIN
    headings = []
    for face in titles:
        x = _between(middles[0] - face.width / 2, MARGIN, width - MARGIN - face.width)
        headings.append(Placed(face, x, top))
        top += face.height + HEADING_GAP
    height = ceil(_place(shown, middles, top)) + MARGIN
    if view.until is not None:
        shown, view = so_far(tree, shown, view.until), replace(view, chosen=view.until)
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
            arrive += round(_between(14 + sweep / 10, *CURVE_HEIGHTS))
            top = arrive + max([box.label.height for box, _middle in row if box.label])
        for box, middle in row:
            box.x, box.y = middle - box.face.width / 2, top
            if box.label:
                parent = shown[box.entry.above]
                start = middles[box.entry.above], parent.y + parent.face.height - 2
                box.edge = Edge(
                    *start, bottom, arrive, middle, top - box.label.height, *faces.stroke(box.lit, box.cut)
                )
        bottom = top + max([box.reach() for box, _middle in row])
    return bottom


def _headings(tree: Tree, view: View, room: float) -> list[Face]:
    found = [faces.caption(captions.start(tree, view.root), room)] if view.root else []
    if classes := colours.legend(tree, view.root):
        found.append(faces.legend(_("{target}:").format(target=tree.model.target), classes, room))
    return found


def _between(number: float, least: float, most: float) -> float:
    return max(least, min(number, most))
