"""A scene as SVG, with its labels kept as text. It has the same paths as the browser draws."""

from collections.abc import Iterator
from html import escape
from itertools import chain

from webapp.render import path_data
from webapp.render.batches import Batches, Line, batches
from webapp.render.fonts import FAMILIES
from webapp.render.marks import DASHES, Form
from webapp.render.palette import PAPER
from webapp.render.scene import Scene

_SHORT = 50  # a line up to this long fits its box in any font; a longer one is held to its measured width
_BOLDER = 4


def svg(scene: Scene) -> bytes:
    marks, width, height = batches(scene), scene.width, scene.height
    return (
        '<?xml version="1.0" encoding="utf-8"?>\n'
        '<svg xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink" '
        f'width="{width}pt" height="{height}pt" viewBox="0 0 {width} {height}" stroke-linejoin="bevel">\n'
        f'<rect width="{width}" height="{height}" fill="{PAPER}"/>\n{"".join(_shapes(marks))}'
        f'<g font-family="{FAMILIES}" text-anchor="middle">\n{"".join(_texts(marks))}</g>\n</svg>\n'
    ).encode()


def _shapes(marks: Batches) -> Iterator[str]:
    for (line, colour), edges in marks.edges.items():
        yield f'<path d="{path_data.of_edges(edges)}" fill="none" stroke="{colour}" stroke-width="{line}"/>\n'
    for number, (form, places) in enumerate(marks.forms.items()):
        yield f'<defs><path id="form{number}" d="{path_data.of_form(form)}" {_paint(form)}/></defs>\n'
        use = f'<use xlink:href="#form{number}" x="%.7g" y="%.7g"/>\n'
        yield from [use % place for place in places]
    for colour, bars in marks.bars.items():
        numbers = chain(*[(x, y, width, height, x) for x, y, width, height in bars])
        yield f'<path d="{path_data.written("M#,#h#v#H#Z" * len(bars), *numbers)}" fill="{colour}"/>\n'


def _paint(form: Form) -> str:
    stroke = f' stroke="{form.stroke}" stroke-width="{form.line}"' if form.stroke else ""
    dashes = f' stroke-dasharray="{DASHES[0]} {DASHES[1]}"' if form.dashed else ""
    return f'fill="{form.fill}"{stroke}{dashes}'


def _texts(marks: Batches) -> Iterator[str]:
    for (size, colour, bold), lines in marks.lines.items():
        yield f'<g font-size="{size}" fill="{colour}" font-weight="{600 if bold else 400}">\n'
        yield from [_text(line, bold) for line in lines]
        yield "</g>\n"


def _text(line: Line, bold: bool) -> str:
    text, x, y, width = line
    length = round(width + _BOLDER * bold)
    held = f' textLength="{length}" lengthAdjust="spacingAndGlyphs"' if width > _SHORT else ""
    return f'<text x="{round(x)}" y="{round(y)}"{held}>{escape(text, False)}</text>\n'
