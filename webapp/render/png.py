"""A scene in pixels, drawn by matplotlib's Agg renderer."""

from collections import defaultdict
from functools import cache
from io import BytesIO
from math import sqrt

import numpy as np
from matplotlib.backends.backend_agg import RendererAgg
from matplotlib.path import Path
from PIL import Image

from webapp.render import fonts
from webapp.render.marks import Placed, Point
from webapp.render.painter import Painter
from webapp.render.scene import Scene

SHARPEST = 1.5  # pixels to each of the scene's
MOST_PIXELS = 16_000_000
LONGEST_SIDE = 30_000  # browsers refuse more than 32,767
BOLD = 0.028  # the stroke, in ems, that makes the font's one weight bold


def png(scene: Scene) -> bytes:
    scale = _scale(scene)
    size = max(round(scene.width * scale), 1), max(round(scene.height * scale), 1)
    renderer = RendererAgg(*size, 72)
    np.asarray(renderer.buffer_rgba()).fill(255)
    painter, faces = Painter(renderer, scale), list(scene.faces())
    painter.edges(box.edge for box in scene.boxes if box.edge)
    painter.shapes(faces)
    _write(painter, faces)
    image = Image.frombuffer("RGBA", size, renderer.buffer_rgba(), "raw", "RGBA", 0, 1)
    file = BytesIO()
    image.convert("RGB").save(file, "png", compress_level=1)
    return file.getvalue()


def _scale(scene: Scene) -> float:
    area = scene.width * scene.height
    return min(SHARPEST, sqrt(MOST_PIXELS / area), LONGEST_SIDE / max(scene.width, scene.height))


def _write(painter: Painter, faces: list[Placed]) -> None:
    """Trace each distinct line once, and stamp it wherever it stands."""
    places: dict[tuple[str, float, str, bool], list[Point]] = defaultdict(list)
    for face, left, top in faces:
        for text, x, y, width, size, colour, bold in face.texts:
            places[text, size, colour, bold].append((left + x - width / 2, top + y))
    pen = cache(painter.pen)
    for (text, size, colour, bold), points in places.items():
        _, vertices, codes = fonts.trace(text)
        if len(codes):
            painter.stamp(
                Path(vertices * (size, -size), codes), points, colour, pen(colour, BOLD * size * bold)
            )
