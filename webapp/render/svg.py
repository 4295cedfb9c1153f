"""A scene as SVG, drawn by matplotlib's SVG renderer, with its labels kept as text."""

from collections import defaultdict
from html import escape
from io import StringIO

from matplotlib.backends.backend_svg import RendererSVG
from matplotlib.path import Path

from webapp.render.fonts import FAMILIES
from webapp.render.marks import Form, Placed, corners
from webapp.render.painter import Painter
from webapp.render.palette import PAPER, channels
from webapp.render.scene import Scene

_NO_METADATA = dict.fromkeys(("Creator", "Date", "Format", "Type"))
_SHORT = 50  # a line up to this long fits its box in any font; a longer one is held to its measured width
_BOLDER = 4


class _Renderer(RendererSVG):
    """Numbers its markers. matplotlib's ids are random, unless a process-wide setting is changed."""

    def __init__(self, file: StringIO, scene: Scene) -> None:
        super().__init__(scene.width, scene.height, file, metadata=_NO_METADATA)  # type: ignore[no-untyped-call]
        self.markers = 0

    def _make_id(self, type: str, content: object) -> str:
        self.markers += 1
        return f"{type}{self.markers}"


def svg(scene: Scene) -> bytes:
    file = StringIO()
    renderer: RendererSVG = _Renderer(file, scene)
    painter, faces = Painter(renderer, 1), list(scene.faces())
    paper = Path(corners(Form("bar", scene.width, scene.height, PAPER)))
    renderer.draw_path(painter.pen(), paper, painter.to_canvas, channels(PAPER))
    painter.edges(box.edge for box in scene.boxes if box.edge)
    painter.shapes(faces)
    file.write(_texts(faces))
    renderer.finalize()
    return file.getvalue().encode()


def _texts(faces: list[Placed]) -> str:
    """The lines, grouped by style. `draw_text` is ten times slower, and cannot hold a line to a width."""
    styles: dict[tuple[float, str, bool], list[str]] = defaultdict(list)
    for face, left, top in faces:
        for text, x, y, width, size, colour, bold in face.texts:
            length = width + _BOLDER * bold
            held = f' textLength="{length:.0f}" lengthAdjust="spacingAndGlyphs"' if width > _SHORT else ""
            styles[size, colour, bold].append(
                f'<text x="{left + x:.0f}" y="{top + y:.0f}"{held}>{escape(text, False)}</text>\n'
            )
    groups = [
        f'<g font-size="{size}" fill="{colour}" font-weight="{600 if bold else 400}">\n{"".join(lines)}</g>\n'
        for (size, colour, bold), lines in styles.items()
    ]
    return f'<g font-family="{FAMILIES}" text-anchor="middle">\n{"".join(groups)}</g>\n'
