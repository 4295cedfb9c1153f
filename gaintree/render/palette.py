"""The colours of a tree. A class has the same one in every picture and on every page."""

from colorsys import hls_to_rgb
from functools import cache

INK = "#1c2430"
MUTED = "#5b6675"
LINE = "#8a94a3"
ACCENT = "#1f5fbf"
GLOW = "#cfe0fa"
PAPER = "#ffffff"
QUESTION = "#f3f5f8"
FADED, FADED_INK = "#d3d8df", "#8a94a3"

# Okabe and Ito's colour-blind-safe set, without its black, and then five of Paul Tol's "muted" set.
_SAFE = (
    *("#e69f00", "#0072b2", "#009e73", "#cc79a7", "#56b4e9", "#d55e00", "#d9c81e"),
    *("#332288", "#882255", "#999933", "#44aa99", "#aa4499"),
)
_GOLDEN_TURN = 0.381966011250105


def colour(class_position: int) -> str:
    """A class's colour. Beyond the safe set, each differs from its neighbours in both hue and lightness."""
    if class_position < len(_SAFE):
        return _SAFE[class_position]
    lightness = (0.34, 0.62, 0.47)[class_position % 3]
    saturation = 0.45 + 0.05 * (class_position % 7)
    return _hex(*hls_to_rgb(class_position * _GOLDEN_TURN % 1, lightness, saturation))


@cache
def tint(hex_colour: str) -> str:
    """A pale form of a colour, on which ink is easy to read."""
    return _hex(*(1 - 0.22 * (1 - channel) for channel in channels(hex_colour)))


def level(share: float) -> str:
    """The colour of a number, from blue at 0 through grey to orange at 1."""
    end, far = channels(_SAFE[1] if share < 0.5 else _SAFE[5]), round(abs(2 * share - 1), 1)
    return _hex(*(grey + far * (hue - grey) for grey, hue in zip(channels("#b4b9c0"), end, strict=True)))


@cache
def channels(hex_colour: str) -> tuple[float, float, float]:
    """Red, green and blue, from 0 to 1."""
    red, green, blue = bytes.fromhex(hex_colour[1:])
    return red / 255, green / 255, blue / 255


def _hex(*shares: float) -> str:
    return "#" + bytes(round(255 * share) for share in shares).hex()
