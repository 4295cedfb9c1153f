"""A scene as `static/tree-view.js` takes it: ready to draw, with every word already translated."""

from collections.abc import Sequence
from functools import lru_cache
from itertools import chain
from typing import Any

from gaintree.engine.tree import Tree
from gaintree.i18n import _, ngettext
from gaintree.pictures.boxes import Box
from gaintree.pictures.fonts import FAMILIES
from gaintree.pictures.shapes import XY, Edge, PlacedDrawing, Shape, corners
from gaintree.pictures.visible_nodes import View
from gaintree.wording import captions


def scene_json(tree: Tree, view: View, boxes: list[Box], headings: list[PlacedDrawing]) -> dict[str, Any]:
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
            "parent": boxes[box.entry.above].node if box.entry.level else None,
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
        for box in boxes
    ]
    return {
        "root": view.root,
        "above": int(tree.parent[view.root]) if view.root else None,
        "chosen": view.chosen,
        "font": ", ".join(FAMILIES),
        "nodes": nodes,
        "headings": [as_json(heading) for heading in headings],
        "shapes": [_shape(shape) for shape in shapes],
        "words": _words(tree),
    }


def _state(tree: Tree, box: Box) -> dict[str, str]:
    if bundle := box.entry.bundle:
        pattern = ngettext("{count} more branch: {span}", "{count} more branches: {span}", len(bundle))
        name = pattern.format(count=f"{len(bundle):,}", span=captions.span(tree, bundle))
        return {"state": "bundle", "name": name}
    if box.waits:
        return {
            "state": "leaf",
            "name": _("{branch}: still to be decided").format(branch=captions.branch(tree, box.node)),
        }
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
    return {
        "path": _border(shape),
        "fill": shape.fill,
        "stroke": shape.stroke,
        "line": shape.line,
        "dashed": shape.dashed,
    }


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
