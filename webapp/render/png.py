"""A scene in pixels, drawn by matplotlib's Agg renderer."""

from io import BytesIO
from math import sqrt

import numpy as np
from matplotlib.backends.backend_agg import RendererAgg
from numpy.typing import NDArray
from PIL import Image

from webapp.render.painter import Painter
from webapp.render.palette import PAPER
from webapp.render.scene import Scene

# A small scene is enlarged, to stay sharp on a slide. A huge one is reduced, to bound time and memory.
LARGEST_SCALE = 2.5
ENLARGED_PIXELS = 800_000
MOST_PIXELS = 20_000_000
LONGEST_SIDE = 30_000  # browsers refuse more than 32,767
MOST_EXACT_COLOURS = 64
_WHITE = 0xFFFFFFFF


def png(scene: Scene) -> bytes:
    scale = _scale(scene)
    size = max(round(scene.width * scale), 1), max(round(scene.height * scale), 1)
    renderer = RendererAgg(*size, 72)
    pixels = np.asarray(renderer.buffer_rgba()).view(np.uint32).ravel()
    pixels.fill(_WHITE)
    Painter(renderer, scale).everything(scene)
    file = BytesIO()
    fills = sorted({form.fill for face, _, _ in scene.faces() for form, _, _ in face.shapes})
    _image(pixels, size, fills).save(file, "png", compress_level=1)
    return file.getvalue()


def _scale(scene: Scene) -> float:
    area = scene.width * scene.height
    wanted = max(sqrt(ENLARGED_PIXELS / area), 1)
    return min(wanted, LARGEST_SCALE, sqrt(MOST_PIXELS / area), LONGEST_SIDE / max(scene.width, scene.height))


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
