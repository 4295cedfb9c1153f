"""Which colour of the palette a class or a number gets in a tree."""

from collections.abc import Callable

from gaintree.engine.model import Model
from gaintree.engine.notation import show_amount
from gaintree.engine.tree import Tree
from gaintree.i18n import _
from gaintree.render.palette import colour, level

MOST_IN_LEGEND = 20


def of_class(model: Model, name: object) -> str:
    """A class that the model does not have gets the colour after its last."""
    return colour(model.hues[model.classes.index(name)] if name in model.classes else len(model.classes))


def of_answers(tree: Tree) -> Callable[[float], str]:
    """By a class's position, or by a number."""
    if not tree.model.regression:
        return lambda label: colour(tree.model.hues[int(label)])
    least, most = tree.mean_range
    return lambda number: level(min(max((number - least) / (most - least), 0), 1) if most > least else 0.5)


def of_leaves(tree: Tree) -> Callable[[int], str]:
    paint, answers = of_answers(tree), tree.mean if tree.model.regression else tree.prediction
    return lambda node: paint(float(answers[node]))


def mix(tree: Tree, node: int) -> tuple[tuple[int, float], ...]:
    """A node's weight by colour. In regression it is all of one."""
    if tree.model.regression:
        return ((0, float(tree.weight[node])),) if tree.weight[node] else ()
    hues = tree.model.hues
    return tuple(sorted([(hues[label], weight) for label, weight in tree.counts(node).items()]))


def legend(tree: Tree, node: int) -> list[tuple[str | None, str]]:
    """Colours and what they stand for, in the subtree of a node. Empty where there is one answer only."""
    model = tree.model
    if model.regression:
        ends = [(level(end), show_amount(mean, model.notation)) for end, mean in enumerate(tree.mean_range)]
        return [] if tree.is_leaf(node) else [ends[0], (None, _("to")), ends[1]]
    counts = mix(tree, node)
    largest = sorted(hue for hue, _weight in sorted(counts, key=lambda part: -part[1])[:MOST_IN_LEGEND])
    found: list[tuple[str | None, str]] = [
        (colour(hue), model.classes[model.shown_order[hue]]) for hue in largest
    ]
    if rest := len(counts) - len(largest):
        found.append((None, _("and {count:,} more").format(count=rest)))
    return found if len(found) > 1 else []
