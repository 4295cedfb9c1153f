"""A scene in pixels, drawn by matplotlib's Agg renderer."""

from io import BytesIO
from math import sqrt

import numpy as np
from matplotlib.backends.backend_agg import RendererAgg
from PIL import Image

from gaintree.pictures.batches import batches
from gaintree.pictures.colours import PAPER
from gaintree.pictures.lettering import Pixels, rgba, write
from gaintree.pictures.painter import Painter
from gaintree.pictures.scene import Scene

# A small scene is enlarged, to stay sharp on a slide. A huge one is reduced, to bound time and memory.
LARGEST_SCALE = 2.5
SCALE_STEP = 1 / 16  # so that pictures share the pixels of their glyphs
ENLARGED_PIXELS = 800_000
MOST_PIXELS = 20_000_000
LONGEST_SIDE = 30_000  # browsers refuse more than 32,767
MOST_EXACT_COLOURS = 64


def png(scene: Scene) -> bytes:
    scale, marks = _scale(scene), batches(scene)
    renderer = RendererAgg(max(round(scene.width * scale), 1), max(round(scene.height * scale), 1), 72)
    pixels = np.asarray(renderer.buffer_rgba()).view(np.uint32)[..., 0]
    pixels.fill(rgba(PAPER))
    Painter(renderer, scale).shapes(marks)
    for style, lines in marks.lines.items():
        write(pixels, scale, style, lines)
    file = BytesIO()
    fills = sorted({PAPER, *marks.bars, *(form.fill for form in marks.forms)})
    _image(pixels, fills).save(file, "png", compress_level=1)
    return file.getvalue()


def _scale(scene: Scene) -> float:
    area = scene.width * scene.height
    wanted = max(round(sqrt(ENLARGED_PIXELS / area) / SCALE_STEP) * SCALE_STEP, 1)
    return min(wanted, LARGEST_SCALE, sqrt(MOST_PIXELS / area), LONGEST_SIDE / max(scene.width, scene.height))


def _image(pixels: Pixels, fills: list[str]) -> Image.Image:
    """The picture in 256 colours, which compresses seven times faster than RGB, into a third of the bytes.

    The fills keep their exact colours; only letters and the rims of shapes are quantised. Most of a picture
    is runs of one colour, and each run is looked at once.
    """
    size, flat = (pixels.shape[1], pixels.shape[0]), pixels.ravel()
    if len(fills) > MOST_EXACT_COLOURS:
        return Image.frombytes("RGB", size, flat.data, "raw", "RGBX")
    starts = np.append(0, np.flatnonzero(flat[1:] != flat[:-1]) + 1)
    runs = flat[starts]
    strip = Image.frombytes("RGB", (len(runs), 1), runs.data, "raw", "RGBX")
    quantised = strip.quantize(256 - len(fills), Image.Quantize.FASTOCTREE)
    numbers = np.frombuffer(quantised.tobytes(), np.uint8) + len(fills)
    for number, colour in enumerate(fills):
        numbers[runs == rgba(colour)] = number
    image = Image.frombuffer("P", size, numbers.repeat(np.diff(starts, append=len(flat))), "raw", "P", 0, 1)
    exact = bytes.fromhex("".join(colour[1:] for colour in fills))
    image.putpalette((exact + bytes(quantised.getpalette() or []))[: 3 * 256])
    return image
