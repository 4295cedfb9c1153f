"""The width and the outline of a line of text, in fonts that come with the installation.

Noto Sans CJK has Latin, Greek, Cyrillic and the East Asian scripts, and DejaVu Sans many others. For the
rest, Last Resort has a sign that names the script. Sizes here are in ems.
"""

import re
from collections.abc import Iterable, Sequence
from functools import cache, lru_cache
from itertools import accumulate
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from numpy.typing import NDArray

from gaintree.engine.arrays import Floats

if TYPE_CHECKING:
    from matplotlib.ft2font import FT2Font

# What a browser or a viewer of SVG should look for: the same font, or one of like widths.
FAMILIES = ["Noto Sans CJK SC", "Noto Sans SC", "PingFang SC", "Segoe UI", "Arial", "sans-serif"]
_EM = 100
_SPACE = 0.27  # Noto's own is too narrow for small type
_SIMPLIFIED_CHINESE = 2  # its place in the font collection
_FIRST_CJK = "\u2e80"
# In these ranges a character is one glyph wherever it stands. Other text needs shaping, which is slow.
_NEEDS_SHAPING = re.compile(
    "[^\x20-\u02ff\u0370-\u0482\u2010-\u2027\u2030-\u205e\u20a0-\u20bf\u2100-\u22ff"
    "\u3000-\u3029\u3041-\u3096\u30a0-\u30ff\u3400-\u9fff\uac00-\ud7a3\uff01-\uff9d]"
)


class Outline(NamedTuple):
    advance: float
    vertices: Floats  # from the start of the baseline, with y upwards
    codes: NDArray[np.uint8]  # as in a matplotlib path


_BLANK = Outline(0, np.empty((0, 2)), np.empty(0, np.uint8))


def width(text: str) -> float:
    if _NEEDS_SHAPING.search(text):
        return _shaped(text).advance
    return sum(map(_advance, text))


def pieces(text: str) -> Iterable[tuple[str, float]]:
    """The parts of a line that can be drawn apart, and where each starts."""
    if _NEEDS_SHAPING.search(text):
        return [(text, 0)]
    return zip(text, accumulate(map(_advance, text), initial=0.0), strict=False)


def outline(piece: str) -> Outline:
    """Of one of a line's `pieces`."""
    return _shaped(piece) if _NEEDS_SHAPING.search(piece) else _character(piece)


@lru_cache(maxsize=20_000)
def _advance(character: str) -> float:
    return _SPACE if character == " " else _character(character).advance


@lru_cache(maxsize=5000)
def _character(character: str) -> Outline:
    noto, dejavu, last_resort = (_glyph(file, character) for file in files())
    # Noto gives signs such as ≤ and ’ the full width of a Chinese character.
    if noto and dejavu and noto.advance > 0.99 and character < _FIRST_CJK:
        return dejavu
    return noto or dejavu or last_resort or _BLANK


def _glyph(file: str, character: str) -> Outline | None:
    from matplotlib.ft2font import LoadFlags

    font = _font([file])
    if not (index := font.get_char_index(ord(character))):
        return None
    advance = font.load_glyph(index, LoadFlags.NO_HINTING).horiAdvance / 64
    vertices, codes = font.get_path()
    return Outline(advance / _EM, vertices / _EM, codes.astype(np.uint8))


@lru_cache(maxsize=1000)
def _shaped(text: str) -> Outline:
    """matplotlib tells where each glyph starts but not how far it advances, so the line ends with its ink."""
    from matplotlib.textpath import TextToPath

    places, glyphs, _ = TextToPath().get_glyphs_with_font(_font(files()), text)
    placed = [glyphs[name][0] + (x, y) for name, x, y, _ in places]
    vertices = np.concatenate([_BLANK.vertices, *placed]) / _EM
    codes = np.concatenate([_BLANK.codes, *(glyphs[name][1] for name, *_ in places)]).astype(np.uint8)
    return Outline(float(vertices[:, 0].max(initial=0)), vertices, codes)


def _font(fallbacks: Sequence[str]) -> "FT2Font":
    """A font shared between threads kills the process. `get_font` gives each thread its own."""
    from matplotlib.font_manager import get_font

    font = get_font(fallbacks)
    font.set_size(_EM, 72)
    return font


@cache
def files() -> tuple[str, ...]:
    """The three fonts, in the order in which a glyph is looked for."""
    from matplotlib import get_data_path
    from matplotlib.font_manager import FontPath
    from noto_cjk_sans_otc import FONT_PATH

    folder = Path(get_data_path(), "fonts", "ttf")
    fallbacks = [str(folder / name) for name in ("DejaVuSans.ttf", "LastResortHE-Regular.ttf")]
    return FontPath(str(FONT_PATH), _SIMPLIFIED_CHINESE), *fallbacks
