"""Draws a scene's shapes and edges with any matplotlib renderer.

There is no figure and no artist for each part, which would cost far more than the drawing. Each distinct
shape is a marker, made once and stamped wherever it stands; edges, arrows and bars are one path a colour.
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import cache

import numpy as np
from matplotlib.backend_bases import GraphicsContextBase, RendererBase
from matplotlib.path import Path
from matplotlib.transforms import Affine2D
from numpy.typing import ArrayLike

from webapp.engine.arrays import Floats
from webapp.render import fonts
from webapp.render.marks import Edge, Form, Placed, Point, corners
from webapp.render.palette import channels
from webapp.render.scene import Scene

_EDGE = np.array([Path.MOVETO, Path.LINETO, Path.CURVE4, Path.CURVE4, Path.CURVE4, Path.LINETO])
_BAR = np.array([Path.MOVETO, Path.LINETO, Path.LINETO, Path.LINETO, Path.CLOSEPOLY])
BOLD = 0.028  # the stroke, in ems, that makes the font's one weight bold
_DASHES = [4.0, 3.0]


class Painter:
    """Paints on a renderer of 72 dots to the inch, at `scale` dots to each of the scene's pixels."""

    def __init__(self, renderer: RendererBase, scale: float) -> None:
        self.renderer, self.scale = renderer, scale
        height = renderer.get_canvas_width_height()[1]
        self.upright = Affine2D.from_values(scale, 0, 0, -scale, 0, 0)
        self.to_canvas = Affine2D.from_values(scale, 0, 0, -scale, 0, height)

    def everything(self, scene: Scene) -> None:
        faces = list(scene.faces())
        self.edges(box.edge for box in scene.boxes if box.edge)
        self.shapes(faces)
        self.words(faces)

    def edges(self, edges: Iterable[Edge]) -> None:
        strokes: dict[tuple[float, str], list[Point]] = defaultdict(list)
        for edge in edges:
            strokes[edge.line, edge.colour] += edge.points()
        for (line, colour), points in sorted(strokes.items()):
            self.renderer.draw_path(self.pen(colour, line), _repeated(points, _EDGE), self.to_canvas)

    def shapes(self, faces: Iterable[Placed]) -> None:
        places: dict[Form, list[Point]] = defaultdict(list)
        bars: dict[str, list[Point]] = defaultdict(list)
        for face, left, top in faces:
            for form, x, y in face.shapes:
                x, y = x + left, y + top
                if form.kind == "bar":
                    right, bottom = x + form.width, y + form.height
                    bars[form.fill] += (x, y), (right, y), (right, bottom), (x, bottom), (x, y)
                else:
                    places[form].append((x, y))
        for form in sorted(places, key=lambda form: form.layer):
            points = corners(form)
            outline = Path([*points, points[0]], closed=True)
            pen = self.pen(form.stroke, form.line, form.dashed)
            if form.kind == "arrow":  # stamps fall on whole pixels, and an arrow must line up with its edge
                arrows = np.add(np.array(places[form])[:, None], outline.vertices).reshape(-1, 2)
                self.renderer.draw_path(
                    pen, _repeated(arrows, outline.codes), self.to_canvas, channels(form.fill)
                )
            else:
                self.stamp(outline, places[form], form.fill, pen)
        for fill, points in bars.items():
            self.renderer.draw_path(self.pen(), _repeated(points, _BAR), self.to_canvas, channels(fill))

    def words(self, faces: Iterable[Placed]) -> None:
        """Trace each distinct word once, and stamp it wherever it stands."""
        places: dict[tuple[str, float, str, bool], list[Point]] = defaultdict(list)
        words, pen = cache(fonts.words), cache(self.pen)
        for face, left, top in faces:
            for text, x, y, width, size, colour, bold in face.texts:
                for word, start in words(text):
                    places[word, size, colour, bold].append((left + x - width / 2 + start * size, top + y))
        for (word, size, colour, bold), points in places.items():
            _, vertices, codes = fonts.trace(word)
            if len(codes):
                outline = Path(vertices * (size, -size), codes)
                self.stamp(outline, points, colour, pen(colour, BOLD * size * bold))

    def stamp(self, outline: Path, places: Sequence[Point], fill: str, pen: GraphicsContextBase) -> None:
        self.renderer.draw_markers(pen, outline, self.upright, Path(places), self.to_canvas, channels(fill))

    def pen(self, colour: str | None = None, line: float = 0, dashed: bool = False) -> GraphicsContextBase:
        pen = self.renderer.new_gc()
        pen.set_snap(False)
        pen.set_joinstyle("bevel")
        pen.set_linewidth(line * self.scale if colour else 0)
        if colour:
            pen.set_foreground((*channels(colour), 1), isRGBA=True)
        if dashed:
            pen.set_dashes(0, [length * self.scale for length in _DASHES])
        return pen


def _repeated(points: list[Point] | Floats, codes: ArrayLike | None) -> Path:
    """One path of many parts that have the same codes."""
    return Path(points, np.resize(np.asarray(codes), len(points)))
