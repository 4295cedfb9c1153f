"""A view of a tree with everything in its place: the one layout of the picture and the browser.

Each level is three bands: curves, labels and boxes. Curves keep to their own band, so they cross nothing.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import chain
from math import ceil
from typing import Any

from gaintree.engine.arrays import Mask
from gaintree.engine.tree import Tree
from gaintree.i18n import _, ngettext
from gaintree.pictures import colours, node_styles
from gaintree.pictures.boxes import Box, boxes, grown_until
from gaintree.pictures.fonts import FAMILIES
from gaintree.pictures.layout import centres
from gaintree.pictures.shapes import XY, Drawing, Edge, PlacedDrawing, Shape, corners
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
        """As `static/tree-view.js` takes it: ready to draw, with every word already translated."""
        return _scene_json(self)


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


def _scene_json(laid: Scene) -> dict[str, Any]:
    tree, view = laid.tree, laid.view
    shapes: dict[Shape, int] = {}

    def as_json(placed: PlacedDrawing | None) -> dict[str, Any] | None:
        if placed is None:
            return None
        drawing = placed.drawing
        return {
            "x": placed.x,
            "y": placed.y,
            "width": drawing.width,
            "height": drawing.height,
            "shapes": [
                {"shape": shapes.setdefault(shape, len(shapes)), "x": round(x, 1), "y": y}
                for shape, x, y in drawing.shapes
            ],
            "texts": [
                text._asdict() | {"x": round(text.x, 1), "width": round(text.width, 1)}
                for text in drawing.texts
            ],
        }

    nodes = [
        {
            "node": box.node,
            "parent": laid.boxes[box.entry.above].node if box.entry.level else None,
            "level": box.entry.level,
            "hidden": box.hidden,
            "lit": box.lit,
            **_state(tree, box),
            "box": as_json(PlacedDrawing(box.drawing, box.x, box.y)),
            "halo": as_json(box.placed_halo()),
            "label": as_json(box.placed_label()),
            "tag": as_json(box.placed_tag()),
            "edge": box.edge and _edge(box.edge),
        }
        for box in laid.boxes
    ]
    return {
        "width": laid.width,
        "height": laid.height,
        "hidden": laid.hidden,
        "root": view.root,
        "above": int(tree.parent[view.root]) if view.root else None,
        "chosen": view.chosen,
        "font": ", ".join(FAMILIES),
        "nodes": nodes,
        "headings": [as_json(heading) for heading in laid.headings],
        "shapes": [_shape(shape) for shape in shapes],
        "words": _words(tree),
    }


def _state(tree: Tree, box: Box) -> dict[str, str]:
    if bundle := box.entry.bundle:
        pattern = ngettext("{count} more branch: {span}", "{count} more branches: {span}", len(bundle))
        name = pattern.format(count=f"{len(bundle):,}", span=captions.span(tree, bundle))
        return {"state": "bundle", "name": name}
    if box.waits:
        name = _("{branch}: still to be decided").format(branch=captions.branch(tree, box.node))
        return {"state": "leaf", "name": name}
    name = captions.spoken(tree, box.node)
    if box.hidden:
        pattern = ngettext("{box}. {count} node is folded", "{box}. {count} nodes are folded", box.hidden)
        return {"state": "folded", "name": pattern.format(box=name, count=f"{box.hidden:,}")}
    return {"state": "leaf" if tree.is_leaf(box.node) else "open", "name": name}


def _words(tree: Tree) -> dict[str, str]:
    return {
        "tree": _("Decision tree for {target}").format(target=tree.model.target),
        "keys": _(
            "Arrow keys move between nodes. Enter chooses one, Space folds or unfolds it, and Shift+Enter "
            "starts the view there. Plus and minus zoom, and 0 fits the tree."
        ),
        "fold": _("Fold"),
        "unfold": _("Unfold"),
    }


def _shape(shape: Shape) -> dict[str, Any]:
    style = {name: getattr(shape, name) for name in ("fill", "stroke", "line", "dashed")}
    return {"path": _border(shape), **style}


def _edge(edge: Edge) -> dict[str, Any]:
    path = _path("M#,# #,#C#,# #,# #,#L#,#", edge.points())
    return {"path": path, "colour": edge.colour, "line": edge.line}


@lru_cache(maxsize=1000)
def _border(shape: Shape) -> str:
    points = corners(shape)
    return _path(f"M{' '.join(['#,#'] * len(points))}Z", points)


def _path(pattern: str, points: Sequence[XY]) -> str:
    """The `d` of an SVG path: the pattern with a number, to a tenth, for each `#`."""
    return (pattern.replace("#", "%.1f") % tuple(chain(*points))).replace(".0", "")
