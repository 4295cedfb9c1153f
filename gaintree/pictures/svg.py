"""A scene as SVG, drawn by matplotlib's SVG renderer, with its labels kept as text."""

from collections.abc import Iterator
from html import escape
from io import StringIO

from matplotlib.backends.backend_svg import RendererSVG
from matplotlib.path import Path

from gaintree.pictures.batches import Batches, Line, batches
from gaintree.pictures.colours import PAPER, channels
from gaintree.pictures.fonts import FAMILIES
from gaintree.pictures.painter import Painter
from gaintree.pictures.scene import Scene
from gaintree.pictures.shapes import Form, corners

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
    file, marks = StringIO(), batches(scene)
    renderer: RendererSVG = _Renderer(file, scene)
    painter, paper = Painter(renderer, 1), Path(corners(Form("bar", scene.width, scene.height, PAPER)))
    renderer.draw_path(painter.pen(), paper, painter.to_canvas, channels(PAPER))
    painter.shapes(marks)
    file.write(f'<g font-family="{FAMILIES}" text-anchor="middle">\n{"".join(_texts(marks))}</g>\n')
    renderer.finalize()
    return file.getvalue().encode()


def _texts(marks: Batches) -> Iterator[str]:
    """The renderer's `draw_text` is ten times slower, and cannot hold a line to a width."""
    for (size, colour, bold), lines in marks.lines.items():
        yield f'<g font-size="{size}" fill="{colour}" font-weight="{600 if bold else 400}">\n'
        yield from [_text(line, bold) for line in lines]
        yield "</g>\n"


def _text(line: Line, bold: bool) -> str:
    text, x, y, width = line
    length = round(width + _BOLDER * bold)
    held = f' textLength="{length}" lengthAdjust="spacingAndGlyphs"' if width > _SHORT else ""
    return f'<text x="{round(x)}" y="{round(y)}"{held}>{escape(text, False)}</text>\n'
