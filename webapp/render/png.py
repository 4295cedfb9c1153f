"""A scene in pixels, drawn by matplotlib's Agg renderer."""

from collections import defaultdict
from functools import cache
from io import BytesIO
from math import sqrt

import numpy as np
from matplotlib.backends.backend_agg import RendererAgg
from matplotlib.path import Path
from numpy.typing import NDArray
from PIL import Image

from webapp.render import fonts
from webapp.render.marks import Placed, Point
from webapp.render.painter import Painter
from webapp.render.palette import PAPER
from webapp.render.scene import Scene

# A small scene is enlarged, to stay sharp on a slide. A huge one is reduced, to bound time and memory.
LARGEST_SCALE = 2.5
ENLARGED_PIXELS = 800_000
MOST_PIXELS = 20_000_000
LONGEST_SIDE = 30_000  # browsers refuse more than 32,767
BOLD = 0.028  # the stroke, in ems, that makes the font's one weight bold
MOST_EXACT_COLOURS = 64
_WHITE = 0xFFFFFFFF


def png(scene: Scene) -> bytes:
    scale = _scale(scene)
    size = max(round(scene.width * scale), 1), max(round(scene.height * scale), 1)
    renderer = RendererAgg(*size, 72)
    pixels = np.asarray(renderer.buffer_rgba()).view(np.uint32).ravel()
    pixels.fill(_WHITE)
    painter, faces = Painter(renderer, scale), list(scene.faces())
    painter.edges(box.edge for box in scene.boxes if box.edge)
    painter.shapes(faces)
    _write(painter, faces)
    file = BytesIO()
    fills = sorted({form.fill for face, _, _ in faces for form, _, _ in face.shapes})
    _image(pixels, size, fills).save(file, "png", compress_level=1)
    return file.getvalue()


def _scale(scene: Scene) -> float:
    area = scene.width * scene.height
    wanted = max(sqrt(ENLARGED_PIXELS / area), 1)
    return min(wanted, LARGEST_SCALE, sqrt(MOST_PIXELS / area), LONGEST_SIDE / max(scene.width, scene.height))


def _write(painter: Painter, faces: list[Placed]) -> None:
    """Trace each distinct word once, and stamp it wherever it stands."""
    places: dict[tuple[str, float, str, bool], list[Point]] = defaultdict(list)
    words, pen = cache(fonts.words), cache(painter.pen)
    for face, left, top in faces:
        for text, x, y, width, size, colour, bold in face.texts:
            for word, start in words(text):
                places[word, size, colour, bold].append((left + x - width / 2 + start * size, top + y))
    for (word, size, colour, bold), points in places.items():
        _, vertices, codes = fonts.trace(word)
        if len(codes):
            outline = Path(vertices * (size, -size), codes)
            painter.stamp(outline, points, colour, pen(colour, BOLD * size * bold))


def _image(pixels: NDArray[np.uint32], size: tuple[int, int], fills: list[str]) -> Image.Image:
    """The picture in 256 colours, which compresses seven times faster than RGB, into a third of the bytes.

    The paper and the fills keep their exact colours; only letters and the rims of shapes are quantised.
    """
    if len(fills) > MOST_EXACT_COLOURS:
        return Image.frombytes("RGB", size, pixels.data, "raw", "RGBX")
    exact = [bytes.fromhex(colour[1:]) for colour in (PAPER, *fills)]
    inked = pixels != _WHITE
    ink = pixels[inked]
    strip = Image.frombytes("RGB", (len(ink), 1), ink.data, "raw", "RGBX")
    quantised = strip.quantize(256 - len(exact), Image.Quantize.FASTOCTREE)
    numbers = np.frombuffer(quantised.tobytes(), np.uint8) + len(exact)
    for number, colour in enumerate(exact):
        numbers[ink == np.frombuffer(colour + b"\xff", np.uint32)] = number
    indices = np.zeros(len(pixels), np.uint8)
    indices[inked] = numbers
    image = Image.frombuffer("P", size, indices, "raw", "P", 0, 1)
    image.putpalette((b"".join(exact) + bytes(quantised.getpalette() or []))[: 3 * 256])
    return image
