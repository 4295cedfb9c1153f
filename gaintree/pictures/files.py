"""Saves a matplotlib Figure of a tree or of a chart as PNG, SVG or PDF."""

from io import BytesIO, StringIO
from math import isqrt, sqrt
from threading import Lock
from typing import Any

import numpy as np
from matplotlib import rc_context, style
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.layout_engine import ConstrainedLayoutEngine
from matplotlib.transforms import Affine2D
from numpy.typing import NDArray
from PIL import Image, ImageColor

from gaintree.pictures import fonts
from gaintree.pictures.artist import TreeArtist
from gaintree.pictures.chart_axes import draw_chart
from gaintree.pictures.charts import Chart
from gaintree.pictures.colours import PAPER
from gaintree.pictures.scene import Scene

# A small scene is enlarged, to stay sharp on a slide. A huge one is reduced, to bound time and memory.
LARGEST_SCALE = 2.5
ENLARGED_PIXELS = 800_000
MOST_PIXELS = 20_000_000
LONGEST_PNG_SIDE = 30_000  # browsers refuse more than 32,767
LONGEST_PDF_SIDE = 14_400  # points; readers refuse more
POINTS_A_PIXEL = 0.75
CHART_INCHES, CHART_DPI = (6.6, 4.8), 200  # without its legend
MOST_PALETTE_COLOURS = 64  # among more, some are so close that Pillow would take them for one
SAMPLED_PIXELS = 50_000
STRIP_PIXELS = 100_000

_SETTINGS: dict[Any, Any] = {
    "svg.fonttype": "none",  # labels stay text
    "svg.hashsalt": "gaintree",  # or its ids are random
    "font.sans-serif": fonts.FAMILIES,
    "savefig.bbox": "standard",
    "savefig.dpi": "figure",
    "savefig.facecolor": PAPER,
    "savefig.edgecolor": PAPER,
    "savefig.transparent": False,
}
_METADATA = {
    "png": {"Software": "gaintree"},
    "svg": dict.fromkeys(("Creator", "Date", "Format", "Type")),
    "pdf": {"Creator": "gaintree", "CreationDate": None},
}
Pixels = NDArray[np.uint8]  # rows of RGBA

_settings_lock = Lock()  # all threads share matplotlib's settings


def tree_file(scene: Scene, format: str) -> bytes:
    """The artist fills a Figure. An Axes would take longer to make than a small tree takes to draw."""
    scale, artist = _scale(scene, format), TreeArtist(scene)
    inches = [max(round(side * scale), 1) / 72 for side in (scene.width, scene.height)]
    figure = Figure((inches[0], inches[1]), 72, facecolor=PAPER, frameon=True)
    figure.set_layout_engine("none")
    to_figure = Affine2D().scale(1 / scene.width, -1 / scene.height).translate(0, 1)
    artist.set_transform(to_figure + figure.transFigure)
    figure.add_artist(artist)
    if format == "png" and len(colours := {PAPER, *artist.colours()}) <= MOST_PALETTE_COLOURS:
        return _palette_png(figure, colours)
    with _settings_lock, rc_context(_SETTINGS):
        return _saved(figure, format)


def chart_file(chart: Chart, format: str) -> bytes:
    with _settings_lock, style.context(["default", _SETTINGS]):
        figure = Figure(CHART_INCHES, CHART_DPI, layout=ConstrainedLayoutEngine(h_pad=0.15, w_pad=0.15))
        draw_chart(chart, ax := figure.subplots())
        if legend := ax.get_legend():
            figure.set_figheight(CHART_INCHES[1] + legend.get_window_extent().height / CHART_DPI)
        return _saved(figure, format)


def _scale(scene: Scene, format: str) -> float:
    """How many pixels or points one unit of the scene becomes."""
    area, side = scene.width * scene.height, max(scene.width, scene.height)
    if format == "png":
        wanted = max(sqrt(ENLARGED_PIXELS / area), 1)
        return min(wanted, LARGEST_SCALE, sqrt(MOST_PIXELS / area), LONGEST_PNG_SIDE / side)
    return min(POINTS_A_PIXEL, LONGEST_PDF_SIDE / side) if format == "pdf" else 1


def _saved(figure: Figure, format: str) -> bytes:
    file = StringIO() if format == "svg" else BytesIO()  # encoding an SVG as it is written is slow
    figure.savefig(file, format=format, metadata=_METADATA[format])
    content = file.getvalue()
    return content.encode() if isinstance(content, str) else content


def _palette_png(figure: Figure, colours: set[str]) -> bytes:
    """In 256 colours, which take a fifth of the time of `savefig`'s RGBA and under half of its bytes."""
    canvas, file = FigureCanvasAgg(figure), BytesIO()
    canvas.draw()
    pixels = np.asarray(canvas.buffer_rgba())
    image, palette = Image.new("P", canvas.get_width_height()), _palette(pixels, colours)
    image.putpalette(palette.getpalette() or [])
    rows = STRIP_PIXELS // image.width + 1  # in strips, since a second copy of all the pixels is costly
    for top in range(0, image.height, rows):
        strip = _rgb(pixels[top : top + rows]).quantize(palette=palette, dither=Image.Dither.NONE)
        image.paste(strip, (0, top))
    image.save(file, "png", compress_level=1)
    return file.getvalue()


def _palette(pixels: Pixels, colours: set[str]) -> Image.Image:
    """These colours exactly, and the blends at the rims of letters and shapes that a sample shows."""
    exact = np.array([ImageColor.getrgb(colour) for colour in sorted(colours)])
    step = isqrt(pixels[..., 0].size // SAMPLED_PIXELS) + 1
    sample = _rgb(pixels[::step, ::step].copy())
    palette = sample.quantize(256 - len(exact), Image.Quantize.FASTOCTREE)
    blends = np.reshape(palette.getpalette() or [], (-1, 3))
    distinct = np.abs(blends[:, None] - exact).max(axis=2).min(axis=1) > 8  # Pillow could mistake closer ones
    palette.putpalette(np.vstack([exact, blends[distinct]]).astype(np.uint8).tobytes())
    return palette


def _rgb(pixels: Pixels) -> Image.Image:
    return Image.frombytes("RGB", (pixels.shape[1], pixels.shape[0]), pixels.data, "raw", "RGBX")
