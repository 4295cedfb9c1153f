"""Put a given tree's questions in the terms of a table: its columns, and their values."""

from dataclasses import replace
from itertools import pairwise
from typing import NamedTuple

from gaintree.attaching.columns import Match, codes_in
from gaintree.engine.model import Feature, in_sorted_order
from gaintree.engine.progress import Progress
from gaintree.engine.tree import NONE, Tree
from gaintree.errors import Refusal
from gaintree.i18n import _
from gaintree.tables.datasets.conversion import as_nominal


class Question(NamedTuple):
    feature: str
    cut: float | None
    children: list[int]  # nodes of the given tree
    # The values that take each branch: none under a cut, and none for a last branch that takes the rest.
    values: list[list[str]]


def questions_of(tree: Tree, matches: dict[int, Match], progress: Progress) -> dict[int, Question]:
    """By inner node."""
    names = {at: _table_values(tree.model.features[at], match) for at, match in matches.items()}
    found = {}
    for node, position in enumerate(tree.feature.tolist()):
        if position != NONE:
            progress.report(0)
            found[node] = _question(tree, node, matches[position], names[position])
    return found


def _table_values(feature: Feature, match: Match) -> list[list[str]]:
    """For each value of the given feature, those of the column that mean it.

    A value that the column lacks stands for itself, so that the tree stays whole.
    """
    if feature.edges is not None:
        return [[value] for value in feature.values or ()]
    if feature.numeric:
        return []
    own, values = feature.values or (), as_nominal(match.column).values
    meant: list[list[str]] = [[] for _code in range(len(own) + 1)]  # the last has those that mean none
    for value, code in zip(values, codes_in(feature, values).tolist(), strict=True):
        meant[max(code, -1)].append(value)
    if len(meant[-1]) == len(values) > 0:
        message = _("The tree's branches of “{name}” have none of that column's values, such as “{value}”.")
        raise Refusal(message.format(name=match.column.name, value=values[0]), "table")
    return [texts or [value] for texts, value in zip(meant, own, strict=False)]


def _question(tree: Tree, node: int, match: Match, names: list[list[str]]) -> Question:
    name, cut, children = match.column.name, float(tree.threshold[node]), tree.children(node)
    if match.encoding == "one-hot":
        _check_encoded(name, 0 <= cut < 1)
        return Question(name, None, children[::-1], [[*match.values], []])
    if match.encoding == "ordinal":
        _check_encoded(name, 0 <= cut < len(match.values) - 1)
        first, middle, end = 0, int(cut) + 1, len(match.values)
        for above, below in pairwise(tree.path(node)):  # values that left further up are not listed
            if tree.feature[above] == tree.feature[node]:
                bound = int(tree.threshold[above]) + 1
                first, end = (first, min(end, bound)) if below == above + 1 else (max(first, bound), end)
        _check_encoded(name, first < middle < end)
        return Question(name, None, children, [[*match.values[first:middle]], [*match.values[middle:end]]])
    if tree.split_feature(node).numeric:
        return Question(name, cut, children, [[], []])
    codes = [[] if tree.is_rest(child) else tree.codes(child) for child in children]
    return Question(name, None, children, [[text for code in own for text in names[code]] for own in codes])


def _check_encoded(name: str, in_range: bool) -> None:
    if not in_range:
        message = _(
            "The tree cuts “{name}” at a number that fits no encoding of that column's categories. "
            "Attach the table with the numbers that the tree was grown from."
        )
        raise Refusal(message.format(name=name), "table")


def features_for(
    tree: Tree, matches: dict[int, Match], questions: dict[int, Question], features: tuple[Feature, ...]
) -> tuple[Feature, ...]:
    """The table's features, with the tree's bins, and with any value that only the tree has.

    Where the tree had numbers for categories, all categories are put in the order of their numbers.
    """
    orders = {match.column.name: match.values for match in matches.values() if match.encoding == "ordinal"}
    values = {}
    for feature in features:
        known = sorted(feature.values or (), key=in_sorted_order) if orders else feature.values or ()
        values[feature.name] = dict.fromkeys(orders.get(feature.name, known))
    for question in questions.values():
        values[question.feature] |= dict.fromkeys(text for texts in question.values for text in texts)
    own = {match.column.name: tree.model.features[position] for position, match in matches.items()}

    def merged(feature: Feature) -> Feature:
        if (given := own.get(feature.name)) and given.edges is not None:
            return replace(feature, values=given.values, edges=given.edges)
        return feature if feature.numeric else replace(feature, values=tuple(values[feature.name]))

    return tuple(map(merged, features))
