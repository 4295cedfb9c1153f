"""The width and the outline of a line of text, in fonts that come with the installation.

Noto Sans CJK has Latin, Greek, Cyrillic and the East Asian scripts, and DejaVu Sans many others. For the
rest, Last Resort has a sign that names the script. Sizes here are in ems.
"""

import re
from collections.abc import Iterable
from functools import cache, lru_cache
from itertools import accumulate
from pathlib import Path
from threading import RLock
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from numpy.typing import NDArray

from gaintree.engine.arrays import Floats

if TYPE_CHECKING:
    from matplotlib.ft2font import FT2Font

FAMILIES = "'Noto Sans CJK SC', 'Noto Sans SC', 'PingFang SC', 'Segoe UI', Arial, sans-serif"  # for viewers
_EM = 100
_SPACE = 0.27  # Noto's own is too narrow for small type
_SIMPLIFIED_CHINESE = 2  # its place in the font collection
_FIRST_CJK = "\u2e80"
# In these ranges a character is one glyph wherever it stands. Other text needs shaping, which is slow.
_NEEDS_SHAPING = re.compile(
    "[^\x20-\u02ff\u0370-\u0482\u2010-\u2027\u2030-\u205e\u20a0-\u20bf\u2100-\u22ff"
    "\u3000-\u3029\u3041-\u3096\u30a0-\u30ff\u3400-\u9fff\uac00-\ud7a3\uff01-\uff9d]"
)
_lock = RLock()  # a font holds the glyph last loaded, so only one thread may use it at a time


class Glyph(NamedTuple):
    advance: float
    vertices: Floats  # from the start of the baseline, with y upwards
    codes: NDArray[np.uint8]  # as in a matplotlib path


def width(text: str) -> float:
    if _NEEDS_SHAPING.search(text):
        return _shaped(text).advance
    return sum(map(_advance, text))


def pieces(text: str) -> Iterable[tuple[str, float]]:
    """The parts of a line that can be drawn apart, and where each starts."""
    if _NEEDS_SHAPING.search(text):
        return [(text, 0)]
    return zip(text, accumulate(map(_advance, text), initial=0.0), strict=False)


def trace(text: str) -> Glyph:
    """A line of text as one outline."""
    if _NEEDS_SHAPING.search(text):
        return _shaped(text)
    return _joined([(_character(character), x, 0.0) for character, x in pieces(text)])


@lru_cache(maxsize=20_000)
def _advance(character: str) -> float:
    return _SPACE if character == " " else _character(character).advance


@lru_cache(maxsize=5000)
def _character(character: str) -> Glyph:
    with _lock:
        noto, dejavu, last_resort = ((font, font.get_char_index(ord(character))) for font in _fonts())
        if noto[1]:
            glyph = _glyph(*noto)
            # Noto gives signs such as ≤ and ’ the full width of a Chinese character.
            if not (dejavu[1] and glyph.advance > 0.99 and character < _FIRST_CJK):
                return glyph
        return _glyph(*(dejavu if dejavu[1] else last_resort))


@lru_cache(maxsize=1000)
def _shaped(text: str) -> Glyph:
    from matplotlib.ft2font import LoadFlags

    with _lock:
        items = _fonts()[0]._layout(text, LoadFlags.NO_HINTING)
        return _joined(
            [(_glyph(item.ft_object, item.glyph_index), item.x / _EM, item.y / _EM) for item in items]
        )


def _joined(placed: list[tuple[Glyph, float, float]]) -> Glyph:
    if not placed:
        return Glyph(0, np.empty((0, 2)), np.empty(0, np.uint8))
    vertices = np.concatenate([glyph.vertices for glyph, _, _ in placed])
    vertices += np.repeat([place[1:] for place in placed], [len(place[0].codes) for place in placed], axis=0)
    codes = np.concatenate([glyph.codes for glyph, _, _ in placed])
    return Glyph(max(x + glyph.advance for glyph, x, _ in placed), vertices, codes)


def _glyph(font: "FT2Font", index: int) -> Glyph:
    from matplotlib.ft2font import LoadFlags

    advance = font.load_glyph(index, LoadFlags.NO_HINTING).horiAdvance / 64  # type: ignore[arg-type]
    vertices, codes = font.get_path()
    return Glyph(advance / _EM, vertices / _EM, codes.astype(np.uint8))


@cache
def _fonts() -> "tuple[FT2Font, ...]":
    from matplotlib import get_data_path
    from matplotlib.ft2font import FT2Font
    from noto_cjk_sans_otc import FONT_PATH

    folder = Path(get_data_path(), "fonts", "ttf")
    fallbacks = [FT2Font(folder / name) for name in ("DejaVuSans.ttf", "LastResortHE-Regular.ttf")]
    fonts = (FT2Font(str(FONT_PATH), face_index=_SIMPLIFIED_CHINESE, _fallback_list=fallbacks), *fallbacks)
    for font in fonts:
        font.set_size(_EM, 72)
    return fonts
