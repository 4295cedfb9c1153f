"""The matplotlib Artist that draws a tree.

A patch and a text for each node would cost far more than the drawing itself. So there is one Artist, which
calls the renderer as matplotlib's collections do: each distinct shape is a marker, traced once and stamped
wherever it stands, and edges, arrows and bars are one path for each colour.
"""

from collections import defaultdict
from math import hypot
from typing import cast

import numpy as np
from matplotlib import rcParams
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.backend_bases import GraphicsContextBase, RendererBase
from matplotlib.backends.backend_agg import RendererAgg
from matplotlib.backends.backend_svg import FigureCanvasSVG
from matplotlib.font_manager import FontProperties
from matplotlib.path import Path
from matplotlib.text import Text
from matplotlib.transforms import Affine2D, Bbox, TransformedPath
from numpy.typing import ArrayLike

from gaintree.pictures import fonts
from gaintree.pictures.colours import rgb
from gaintree.pictures.scene import Scene
from gaintree.pictures.shapes import XY, Edge, Shape, corners

BOLD = 0.028  # the stroke, in ems, that makes the font's one weight bold
SUBPIXELS = 3  # a glyph stands at the nearest third of a pixel
DASHES = 4, 3
_EDGE = [Path.MOVETO, Path.LINETO, Path.CURVE4, Path.CURVE4, Path.CURVE4, Path.LINETO]
_SQUARE = Path.unit_rectangle()

Bounds = tuple[float, float, float, float]  # left, top, width and height
TextStyle = tuple[float, str, bool]  # size, colour and whether it is bold
Label = tuple[str, float, float, float]  # its text, the middle of its baseline, and its width


def draw(scene: Scene, ax: Axes) -> "TreeArtist":
    """Fit a tree into an Axes, whose data coordinates become the scene's."""
    artist = TreeArtist(scene)
    ax.add_artist(artist)
    ax.set(xlim=(0, scene.width), ylim=(scene.height, 0), aspect="equal")
    ax.set_axis_off()
    return artist


class TreeArtist(Artist):
    """A scene under the artist's transform. Its text and its lines scale with its boxes."""

    def __init__(self, scene: Scene) -> None:
        super().__init__()
        self.scene = scene
        self.edges: dict[tuple[float, str], list[Edge]] = defaultdict(list)  # by width and colour
        self.shapes: dict[Shape, list[XY]] = defaultdict(list)
        self.bars: dict[str, list[Bounds]] = defaultdict(list)  # by colour: hardly two have the same width
        self.labels: dict[TextStyle, list[Label]] = defaultdict(list)
        for box in scene.boxes:
            if edge := box.edge:
                self.edges[edge.line, edge.colour].append(edge)
        for drawing, left, top in scene.drawings():
            for shape, x, y in drawing.shapes:
                if shape.kind == "bar":
                    self.bars[shape.fill].append((left + x, top + y, shape.width, shape.height))
                else:
                    self.shapes[shape].append((left + x, top + y))
            for text, x, y, width, size, colour, bold in drawing.texts:
                self.labels[size, colour, bold].append((text, left + x, top + y, width))

    def colours(self) -> set[str]:
        """Every colour of a shape, a bar or a text."""
        of_shapes = {colour for shape in self.shapes for colour in (shape.fill, shape.stroke) if colour}
        return {*of_shapes, *self.bars, *(colour for _size, colour, _bold in self.labels)}

    def get_window_extent(self, renderer: RendererBase | None = None) -> Bbox:
        ends = self.get_transform().transform([(0, 0), (self.scene.width, self.scene.height)])
        return Bbox(np.sort(ends, axis=0))

    def draw(self, renderer: RendererBase) -> None:
        if not self.get_visible():
            return
        renderer.open_group("tree", self.get_gid())
        painter = _Painter(self, renderer)
        for (line, colour), edges in sorted(self.edges.items()):
            painter.paths([edge.points() for edge in edges], _EDGE, painter.gc(colour, line))
        for shape in sorted(self.shapes, key=lambda shape: shape.layer):
            painter.shapes(shape, self.shapes[shape])
        for colour, bars in self.bars.items():
            bounds = np.array(bars)[:, None]
            squares = bounds[..., :2] + bounds[..., 2:] * _SQUARE.vertices
            painter.paths(squares, _SQUARE.codes, painter.gc(), colour)
        in_svg = self.figure is not None and isinstance(self.figure.canvas, FigureCanvasSVG)
        write = painter.texts if in_svg and rcParams["svg.fonttype"] == "none" else painter.outlines
        for style, labels in self.labels.items():
            write(style, labels)
        renderer.close_group("tree")
        self.stale = False


class _Painter:
    """Calls the renderer during one `draw`. Places and lengths are given in the scene's units."""

    def __init__(self, artist: Artist, renderer: RendererBase) -> None:
        self.renderer, self.raster = renderer, isinstance(renderer, RendererAgg)
        self.transform = Affine2D(artist.get_transform().get_affine().get_matrix())
        a, b, c, d, _x, _y = self.transform.to_values()
        # Agg puts a marker's origin in the middle of a pixel. Its corner keeps a baseline sharp.
        self.marker_transform = Affine2D.from_values(a, b, c, d, -0.5 * self.raster, 0.5 * self.raster)
        self.points = hypot(a, b) / cast(float, renderer.points_to_pixels(1))  # in one unit of the scene
        self.artist = artist

    def gc(self, colour: str | None = None, line: float = 0) -> GraphicsContextBase:
        gc, artist = self.renderer.new_gc(), self.artist
        if artist.get_clip_on():
            gc.set_clip_rectangle(artist.get_clip_box())
            gc.set_clip_path(cast(TransformedPath | None, artist.get_clip_path()))
        gc.set_snap(False)
        gc.set_joinstyle("bevel")
        gc.set_linewidth(line * self.points if colour else 0)
        if colour:
            gc.set_foreground((*rgb(colour), 1), isRGBA=True)
        return gc

    def shapes(self, shape: Shape, places: list[XY]) -> None:
        points = corners(shape)
        border, gc = Path([*points, points[0]], closed=True), self.gc(shape.stroke, shape.line)
        if shape.dashed:
            gc.set_dashes(0, [length * self.points for length in DASHES])
        # Agg's markers have no dashes, and fall on whole pixels, where an arrow would miss its edge.
        if shape.dashed or shape.kind == "arrow":
            self.paths(np.add(np.array(places)[:, None], border.vertices), border.codes, gc, shape.fill)
        else:
            at, fill = Path(places), rgb(shape.fill)
            self.renderer.draw_markers(gc, border, self.marker_transform, at, self.transform, fill)

    def outlines(self, style: TextStyle, labels: list[Label]) -> None:
        """Labels as the outlines of their glyphs, so that a file needs no font. Each glyph is a marker.

        Agg's markers fall on whole pixels, which would space letters unevenly. So there a glyph is traced at
        each of a few offsets within a pixel.
        """
        size, colour, bold = style
        starts = self.transform.transform([(x - width / 2, y) for _text, x, y, width in labels]).tolist()
        across, up = (self.transform.get_matrix()[:2, 0] * size).tolist()
        places: dict[str, dict[int, list[XY]]] = defaultdict(lambda: defaultdict(list))
        for (text, *_), (left, baseline) in zip(labels, starts, strict=True):
            for piece, ems in fonts.pieces(text):
                x, offset = left + ems * across, 0
                if self.raster:
                    x, offset = divmod(round(x * SUBPIXELS), SUBPIXELS)
                places[piece][offset].append((x, baseline + ems * up))
        gc, fill, unmoved = self.gc(colour, BOLD * size * bold), rgb(colour), Affine2D()
        sized = Affine2D().scale(size, -size) + self.marker_transform
        moves = [Affine2D(sized.get_matrix()).translate(offset / SUBPIXELS, 0) for offset in range(SUBPIXELS)]
        for piece, by_offset in places.items():
            _, vertices, codes = fonts.outline(piece)
            if len(codes):
                glyph = Path(vertices, codes)
                for offset, points in by_offset.items():
                    self.renderer.draw_markers(gc, glyph, moves[offset], Path(points), unmoved, fill)

    def texts(self, style: TextStyle, labels: list[Label]) -> None:
        """Labels as SVG text, anchored at their middles, since the viewer's font may have other widths."""
        size, colour, bold = style
        font = FontProperties(
            family=fonts.FAMILIES, style="normal", weight=600 if bold else 400, size=size * self.points
        )
        anchor, gc = Text(horizontalalignment="center"), self.gc(colour)
        height = self.renderer.get_canvas_width_height()[1]
        middles = self.transform.transform([(round(x), y) for _text, x, y, _width in labels]).tolist()
        for (text, *_), (x, y) in zip(labels, middles, strict=True):
            anchor.set_position((x, y))
            self.renderer.draw_text(gc, x, height - y, text, font, 0, ismath=False, mtext=anchor)

    def paths(
        self, parts: ArrayLike, codes: ArrayLike | None, gc: GraphicsContextBase, fill: str | None = None
    ) -> None:
        """One path of many parts that have the same codes."""
        points = np.asarray(parts, float)
        path = Path(points.reshape(-1, 2), np.tile(np.asarray(codes), len(points)))
        self.renderer.draw_path(gc, path, self.transform, rgb(fill) if fill else None)
