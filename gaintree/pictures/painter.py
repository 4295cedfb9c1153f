"""Draws a scene's shapes and edges with any matplotlib renderer.

There is no figure and no artist for each part, which would cost far more than the drawing. Each distinct
shape is a marker, made once and stamped wherever it stands; edges, arrows and bars are one path a colour.
"""

from collections.abc import Sequence

import numpy as np
from matplotlib.backend_bases import GraphicsContextBase, RendererBase
from matplotlib.path import Path
from matplotlib.transforms import Affine2D
from numpy.typing import ArrayLike

from gaintree.pictures import fonts
from gaintree.pictures.batches import Batches
from gaintree.pictures.colours import channels
from gaintree.pictures.shapes import Form, Point, corners

_EDGE = [Path.MOVETO, Path.LINETO, Path.CURVE4, Path.CURVE4, Path.CURVE4, Path.LINETO]
_SQUARE = Path.unit_rectangle()
_DASHES = 4, 3  # the lengths of a dash and of a gap
BOLD = 0.028  # the stroke, in ems, that makes the font's one weight bold


class Painter:
    """Paints on a renderer of 72 dots to the inch, at `scale` dots to each of the scene's pixels."""

    def __init__(self, renderer: RendererBase, scale: float) -> None:
        self.renderer, self.scale = renderer, scale
        height = renderer.get_canvas_width_height()[1]
        self.upright = Affine2D.from_values(scale, 0, 0, -scale, 0, 0)
        self.to_canvas = Affine2D.from_values(scale, 0, 0, -scale, 0, height)

    def shapes(self, marks: Batches) -> None:
        """All but the text."""
        for (line, colour), edges in marks.edges.items():
            self._paths([edge.points() for edge in edges], _EDGE, self.pen(colour, line))
        for form, places in marks.forms.items():
            self._form(form, places)
        for colour, bars in marks.bars.items():
            bounds = np.array(bars)[:, None]
            self._paths(
                bounds[..., :2] + bounds[..., 2:] * _SQUARE.vertices, _SQUARE.codes, self.pen(), colour
            )

    def letters(self, text: str, size: float, colour: str, bold: bool, places: Sequence[Point]) -> None:
        """Some text as an outline. Its baseline starts at each of the places."""
        _, vertices, codes = fonts.trace(text)
        if len(codes):
            outline = Path(vertices * (size, -size), codes)
            self._stamp(outline, places, self.pen(colour, BOLD * size * bold), colour)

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

    def _form(self, form: Form, places: list[Point]) -> None:
        points = corners(form)
        outline = Path([*points, points[0]], closed=True)
        pen = self.pen(form.stroke, form.line, form.dashed)
        # Agg's stamps have no dashes, and fall on whole pixels, where an arrow would miss its edge.
        if form.dashed or form.kind == "arrow":
            self._paths(np.add(np.array(places)[:, None], outline.vertices), outline.codes, pen, form.fill)
        else:
            self._stamp(outline, places, pen, form.fill)

    def _stamp(self, outline: Path, places: Sequence[Point], pen: GraphicsContextBase, fill: str) -> None:
        self.renderer.draw_markers(pen, outline, self.upright, Path(places), self.to_canvas, channels(fill))

    def _paths(
        self, parts: ArrayLike, codes: ArrayLike | None, pen: GraphicsContextBase, fill: str | None = None
    ) -> None:
        """One path of many parts that have the same codes."""
        points = np.asarray(parts, float)
        path = Path(points.reshape(-1, 2), np.tile(np.asarray(codes), len(points)))
        self.renderer.draw_path(pen, path, self.to_canvas, channels(fill) if fill else None)
