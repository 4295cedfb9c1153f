"""Lines of text in pixels. Agg draws each glyph once, and its pixels are blended in wherever it stands."""

from functools import cache, lru_cache
from math import ceil, floor

import numpy as np
from matplotlib.backends.backend_agg import RendererAgg
from matplotlib.path import Path
from matplotlib.transforms import Affine2D
from numpy.typing import NDArray

from gaintree.pictures import fonts
from gaintree.pictures.batches import Line, Type
from gaintree.pictures.colours import INK
from gaintree.pictures.painter import BOLD, Painter

Pixels = NDArray[np.uint32]  # rows of RGBA
PHASES = 4  # a glyph stands at the nearest quarter of a pixel
_DOT = np.dtype([("down", np.int16), ("right", np.int16), ("cover", np.uint16)])
_EVEN_CHANNELS = np.uint32(0x00FF00FF)


def write(pixels: Pixels, scale: float, style: Type, lines: list[Line]) -> None:
    size, colour, bold = style
    em, stride = size * scale, pixels.shape[1]
    glyphs, origins, shaped = [], [], cache(_dots)
    for text, x, y, width in lines:
        left, row = (x - width / 2) * scale, round(y * scale) * stride
        for piece, start in fonts.pieces(text):
            column, phase = divmod(round((left + start * em) * PHASES), PHASES)
            glyphs.append((_character if len(piece) == 1 else shaped)(piece, em, bold)[phase])
            origins.append(row + column)
    for turn in (0, 1):  # neighbours may share a pixel, so they take turns
        dots = np.frombuffer(b"".join(glyphs[turn::2]), _DOT)
        counts = np.array([*map(len, glyphs[turn::2])], int) // _DOT.itemsize
        places = np.array(origins[turn::2], int).repeat(counts) + dots["right"]
        places += dots["down"].astype(int) * stride
        _blend(pixels.ravel(), places, dots["cover"].astype(np.uint32), colour)


def _blend(pixels: Pixels, places: NDArray[np.int64], cover: NDArray[np.uint32], colour: str) -> None:
    """Two channels at a time, with `cover` out of 256."""
    ink, paper = rgba(colour), pixels.take(places, mode="clip")
    even, odd = (
        ((paper >> shift) & _EVEN_CHANNELS) * (256 - cover) + ((ink >> shift) & _EVEN_CHANNELS) * cover
        for shift in (0, 8)
    )
    pixels.put(places, ((even >> 8) & _EVEN_CHANNELS) | (odd & ~_EVEN_CHANNELS), mode="clip")


def rgba(colour: str) -> np.uint32:
    return np.uint32(np.frombuffer(bytes.fromhex(colour[1:] + "ff"), np.uint32)[0])


def _dots(text: str, em: float, bold: bool) -> list[bytes]:
    """For each phase, the pixels that some text covers, from the start of its baseline."""
    _, vertices, codes = fonts.trace(text)
    if not len(codes):
        return [b""] * PHASES
    outline, margin = vertices * em, BOLD * em
    inked = outline[codes != Path.CLOSEPOLY]
    left, bottom = map(floor, inked.min(0) - margin)
    right, top = map(ceil, inked.max(0) + margin + (1, 0))
    renderer = RendererAgg(PHASES * (right - left), top - bottom, 72)
    pen, path = Painter(renderer, 1).pen(INK, margin * bold), Path(outline, codes)
    for phase in range(PHASES):
        move = Affine2D.from_values(1, 0, 0, 1, phase * (right - left + 1 / PHASES) - left, -bottom)
        renderer.draw_path(pen, path, move, (0, 0, 0))
    alpha = np.asarray(renderer.buffer_rgba())[..., 3].reshape(top - bottom, PHASES, -1).swapaxes(0, 1)
    phases, rows, columns = covered = alpha.nonzero()
    dots = np.empty(len(rows), _DOT)
    dots["down"], dots["right"], dots["cover"] = rows - top, columns + left, alpha[covered]
    dots["cover"] += dots["cover"] >> 7
    return [dots[phases == phase].tobytes() for phase in range(PHASES)]


_character = lru_cache(maxsize=4000)(_dots)
