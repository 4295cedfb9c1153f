"""What the three forms of a scikit-learn tree share."""

import re

from gaintree.engine.model import Feature, Model, Source
from gaintree.engine.recipe import Recipe
from gaintree.engine.tree import Tree
from gaintree.errors import Refusal
from gaintree.formats.given import LARGEST_FLOAT32, Node, preorder, tree_of
from gaintree.i18n import _

_NUMBERED = re.compile(r"(feature_|[xX]\[)(0|[1-9][0-9]{0,3})(\]?)")


def recipe_of(criterion: str | None) -> Recipe:
    return Recipe(preset="cart", criterion="gain" if criterion in ("entropy", "log_loss") else None)


def cut_of(text: str) -> float:
    """A split on whether a value is missing has an infinite threshold, and no number is above a float32."""
    return LARGEST_FLOAT32 if text == "inf" else float(text)


def truncated() -> Refusal:
    return Refusal(_("This tree was cut short when it was printed. Print it with a greater max_depth."))


def multi_output() -> Refusal:
    return Refusal(_("This tree predicts several targets at once. Fit a tree for each target."))


def printed_tree(
    root: Node, order: list[str | None], counted: bool, decimals: int | None, criterion: str | None = None
) -> Tree:
    source = Source("scikit-learn", counted, blends=False, decimals=decimals)
    classes = [name for name in order if name is not None]
    return tree_of(root, source, recipe_of(criterion), classes=classes, features=_numbered_features(root))


def _numbered_features(root: Node) -> list[Feature] | None:
    """If they are `feature_2` or `x[2]`, all up to the last that is asked, so that columns line up."""
    names = {node.feature for node in preorder(root) if node.feature is not None}
    found = [numbered for name in names if (numbered := _NUMBERED.fullmatch(name))]
    if len(found) < len(names) or len({(one[1], one[3]) for one in found}) != 1:
        return None
    last = max(int(one[2]) for one in found)
    return [Feature(f"{found[0][1]}{number}{found[0][3]}") for number in range(last + 1)]


def only_numbers_features(model: Model) -> bool:
    """Whether each feature is named after its position, as where scikit-learn was given no names."""
    return all(
        feature.name in (f"feature_{at}", f"x[{at}]", f"X[{at}]", f"x{at}")
        for at, feature in enumerate(model.features)
    )
