"""The colours of a tree. A class has the same one in every picture and on every page."""

from collections.abc import Callable
from colorsys import hls_to_rgb
from functools import cache

from gaintree.engine.model import Model
from gaintree.engine.notation import show_amount
from gaintree.engine.tree import Tree
from gaintree.i18n import _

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
    return _hex(*(1 - 0.22 * (1 - channel) for channel in rgb(hex_colour)))


def gradient(share: float) -> str:
    """The colour of a number, from blue at 0 through grey to orange at 1."""
    end, far = rgb(_SAFE[1] if share < 0.5 else _SAFE[5]), round(abs(2 * share - 1), 1)
    return _hex(*(grey + far * (hue - grey) for grey, hue in zip(rgb("#b4b9c0"), end, strict=True)))


@cache
def rgb(hex_colour: str) -> tuple[float, float, float]:
    """Red, green and blue, from 0 to 1."""
    red, green, blue = bytes.fromhex(hex_colour[1:])
    return red / 255, green / 255, blue / 255


def _hex(*shares: float) -> str:
    return "#" + bytes(round(255 * share) for share in shares).hex()


MOST_IN_LEGEND = 20


def of_class(model: Model, name: object) -> str:
    """A class that the model does not have gets the colour after its last."""
    return colour(model.hues[model.classes.index(name)] if name in model.classes else len(model.classes))


def of_answers(tree: Tree) -> Callable[[float], str]:
    """By a class's position, or by a number."""
    if not tree.model.regression:
        return lambda label: colour(tree.model.hues[int(label)])
    least, most = tree.mean_range
    return lambda number: gradient(min(max((number - least) / (most - least), 0), 1) if most > least else 0.5)


def of_leaves(tree: Tree) -> Callable[[int], str]:
    of_answer, answers = of_answers(tree), tree.mean if tree.model.regression else tree.prediction
    return lambda node: of_answer(float(answers[node]))


def class_weights(tree: Tree, node: int) -> tuple[tuple[int, float], ...]:
    """A node's weight by colour. In regression it is all of one."""
    if tree.model.regression:
        return ((0, float(tree.weight[node])),) if tree.weight[node] else ()
    hues = tree.model.hues
    return tuple(sorted([(hues[label], weight) for label, weight in tree.counts(node).items()]))


def legend(tree: Tree, node: int) -> list[tuple[str | None, str]]:
    """Colours and what they stand for, in the subtree of a node. Empty where there is one answer only."""
    model = tree.model
    if model.regression:
        least, most = (show_amount(mean, model.notation) for mean in tree.mean_range)
        return [] if tree.is_leaf(node) else [(gradient(0), least), (None, _("to")), (gradient(1), most)]
    counts = class_weights(tree, node)
    largest = sorted(hue for hue, _weight in sorted(counts, key=lambda part: -part[1])[:MOST_IN_LEGEND])
    found: list[tuple[str | None, str]] = [
        (colour(hue), model.classes[model.shown_order[hue]]) for hue in largest
    ]
    if rest := len(counts) - len(largest):
        found.append((None, _("and {count:,} more").format(count=rest)))
    return found if len(found) > 1 else []
