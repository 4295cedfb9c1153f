"""The labels of a tree's nodes and branches, the same in every view and export."""

import math
from collections.abc import Sequence

from gaintree.engine.model import Feature
from gaintree.engine.notation import show_amount, show_number
from gaintree.engine.tree import CLASS_TIE, Reason, Tree
from gaintree.formatting import plain, shortest
from gaintree.i18n import _

Signs = dict[str, str]
TYPED: Signs = {"<=": "<=", ">=": ">=", "!=": "!=", "in": "in"}
PRINTED: Signs = {"<=": "≤", ">=": "≥", "!=": "≠", "in": "∈"}  # for pages and pictures
MOST_PRINTED_VALUES = 12
_NOISE = 3  # neighbouring numbers differ by up to this many digits, unless one of them is round


def counted(tree: Tree) -> bool:
    """Whether its weights are rows. A nested dict has no recipe and no target, and counts its leaves."""
    if tree.model.source:
        return tree.model.source.counted
    return tree.model.recipe.preset is not None or tree.model.target in tree.model.columns


def answer(tree: Tree, node: int) -> str:
    found = tree.answer(node)
    return found if isinstance(found, str) else show_amount(found, tree.model.notation)


def answers_majority(tree: Tree, node: int) -> bool:
    """A given tree's answer need not be the commonest class among an attached table's rows."""
    counts = tree.counts(node)
    return counts.get(int(tree.prediction[node]), 0) >= max(counts.values(), default=0) - CLASS_TIE


def name(tree: Tree, node: int) -> str:
    """The question of an inner node, or the answer of a leaf."""
    return answer(tree, node) if tree.is_leaf(node) else tree.split_feature(node).name


def values(tree: Tree, node: int) -> list[str]:
    """The categories that take the branch into a node."""
    known = tree.split_feature(int(tree.parent[node])).values or ()
    return [known[code] for code in tree.codes(node)]


def is_negated(tree: Tree, node: int) -> bool:
    """Whether the branch into a node is named by the one value that does not take it."""
    if not tree.is_rest(node):
        return False
    return tree.model.source is not None or len(tree.split_feature(int(tree.parent[node])).values or ()) > 2


def takes_any_other(tree: Tree, node: int) -> bool:
    """Whether the branch into a node also takes values that the tree does not know.

    A given tree knows only those that its file names, so its `!=` must take the others.
    """
    return tree.model.source is not None and tree.is_rest(node)


def branch(tree: Tree, node: int, signs: Signs = TYPED) -> str:
    """The label of the branch into a node: `Sunny`, `Sunny, Rain`, `!= Sunny` or `<= 77.5`."""
    sign, text = _test(tree, node, signs)
    return text if sign in ("=", signs["in"]) else f"{sign} {text}"


def condition(tree: Tree, node: int, signs: Signs = TYPED) -> str:
    """What holds on the branch into a node: `Outlook = Sunny`, or `humidity <= 77.5`."""
    feature, (sign, text) = tree.split_feature(int(tree.parent[node])), _test(tree, node, signs)
    several = sign == signs["in"] and len(tree.codes(node)) > 1
    return f"{feature.name} {sign} {_braced(text) if several else text}"


def conditions(tree: Tree, node: int, signs: Signs = TYPED) -> list[str]:
    """Those from the root down to a node."""
    return [condition(tree, step, signs) for step in tree.path(node)[1:]]


def subset(feature: Feature, codes: Sequence[int], signs: Signs) -> str:
    """The test for some of a feature's values: `= Sunny`, or `in {Sunny, Rain}`."""
    sign, text = _among(feature, codes, signs)
    return f"{sign} {_braced(text) if len(codes) > 1 else text}"


def _braced(text: str) -> str:
    return f"{{{text}}}"


def _test(tree: Tree, node: int, signs: Signs) -> tuple[str, str]:
    parent = int(tree.parent[node])
    feature = tree.split_feature(parent)
    if feature.numeric:
        *sides, bound = cut_signs(float(tree.threshold[parent]), signs, _is_given(tree))
        return sides[node > parent + 1], show_number(bound, feature.notation)
    if tree.reason[node] == Reason.OTHER.value:
        return "=", _("any other value")
    if is_negated(tree, node):
        return signs["!="], values(tree, parent + 1)[0]
    return _among(feature, tree.codes(node), signs)


def _is_given(tree: Tree) -> bool:
    return bool(tree.model.source) or not counted(tree)


def cut_signs(cut: float, signs: Signs, given: bool) -> tuple[str, str, float]:
    """Its signs and its bound. A given tree's `< 0.38` is held as a cut at the last number before 0.38."""
    if given:
        above = math.nextafter(cut, math.inf)
        if len(shortest(above)) + _NOISE < len(shortest(cut)):
            return "<", signs[">="], above
    return signs["<="], ">", cut


def _among(feature: Feature, codes: Sequence[int], signs: Signs) -> tuple[str, str]:
    names = [(feature.values or ())[code] for code in codes]
    if len(names) > 1:
        shortened = signs is PRINTED and len(names) > MOST_PRINTED_VALUES
        return signs["in"], ", ".join([*names[:MOST_PRINTED_VALUES], "…"] if shortened else names)
    if not feature.edges:
        return "=", names[0]
    sign, _space, edge = names[0].partition(" ")
    return (signs.get(sign, sign), edge) if sign in ("<=", ">") else (signs["in"], names[0])


def counts(tree: Tree, node: int) -> dict[str, float]:
    found, model = tree.counts(node), tree.model
    return {model.classes[label]: plain(found[label]) for label in sorted(found, key=model.hues.__getitem__)}
