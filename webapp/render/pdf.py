"""A scene as a PDF of one page. Its letters are outlines, so it needs no font."""

from io import BytesIO

from matplotlib.backends.backend_pdf import PdfFile, RendererPdf

from webapp.render.painter import Painter
from webapp.render.scene import Scene

POINTS_A_PIXEL = 0.75
LONGEST_SIDE = 14_400  # points; readers refuse more


def pdf(scene: Scene) -> bytes:
    scale = min(POINTS_A_PIXEL, LONGEST_SIDE / max(scene.width, scene.height))
    width, height = scene.width * scale / 72, scene.height * scale / 72
    content = BytesIO()
    file = PdfFile(content, metadata={"Creator": "gaintree", "CreationDate": None})
    file.newPage(width, height)
    renderer = RendererPdf(file, 72, height, width)
    Painter(renderer, scale).everything(scene)
    renderer.finalize()
    file.finalize()
    file.close()
    return content.getvalue()
