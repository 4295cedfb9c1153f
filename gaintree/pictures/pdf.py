"""A scene as a PDF of one page. Its letters are outlines, so it needs no font."""

from collections import defaultdict
from io import BytesIO

from matplotlib.backends.backend_pdf import PdfFile, RendererPdf

from gaintree.pictures import fonts
from gaintree.pictures.batches import Line, Type, batches
from gaintree.pictures.painter import Painter
from gaintree.pictures.scene import Scene
from gaintree.pictures.shapes import Point

POINTS_A_PIXEL = 0.75
LONGEST_SIDE = 14_400  # points; readers refuse more


def pdf(scene: Scene) -> bytes:
    scale = min(POINTS_A_PIXEL, LONGEST_SIDE / max(scene.width, scene.height))
    width, height = scene.width * scale / 72, scene.height * scale / 72
    content = BytesIO()
    file = PdfFile(content, metadata={"Creator": "gaintree", "CreationDate": None})
    file.newPage(width, height)
    renderer = RendererPdf(file, 72, height, width)
    painter, marks = Painter(renderer, scale), batches(scene)
    painter.shapes(marks)
    for style, lines in marks.lines.items():
        _write(painter, style, lines)
    renderer.finalize()
    file.finalize()
    file.close()
    return content.getvalue()


def _write(painter: Painter, style: Type, lines: list[Line]) -> None:
    """Trace each distinct glyph once, and stamp it wherever it stands."""
    places: dict[str, list[Point]] = defaultdict(list)
    for text, x, y, width in lines:
        for piece, start in fonts.pieces(text):
            places[piece].append((x - width / 2 + start * style[0], y))
    for piece, points in places.items():
        painter.letters(piece, *style, points)
