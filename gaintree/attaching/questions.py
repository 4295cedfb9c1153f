"""Put a given tree's questions in the terms of a table: its columns, and their values."""

from dataclasses import replace
from typing import NamedTuple

from gaintree.attaching.columns import Match, codes_in
from gaintree.engine.model import Feature, in_sorted_order
from gaintree.engine.tree import NONE, Tree
from gaintree.errors import Refusal
from gaintree.formats import routing
from gaintree.i18n import _
from gaintree.tables.datasets.conversion import as_nominal


class Question(NamedTuple):
    feature: str
    cut: float | None
    children: list[int]  # nodes of the given tree; NONE stands for a leaf that is added
    values: list[list[str]]  # that take each branch; none under a cut


def questions_of(tree: Tree, matches: dict[int, Match]) -> dict[int, Question]:
    """By inner node."""
    names = {at: _table_values(tree.model.features[at], match) for at, match in matches.items()}
    found = {}
    for node, position in enumerate(tree.feature.tolist()):
        if position != NONE:
            found[node] = _question(tree, node, matches[position], names[position])
    return found


def _table_values(feature: Feature, match: Match) -> list[list[str]]:
    """For each value of the given feature, those of the column that mean it; and last, those that mean none.

    A value that the column lacks stands for itself, so that the tree stays whole.
    """
    if feature.edges is not None:
        return [*([value] for value in feature.values or ()), []]
    if feature.numeric:
        return [sorted(as_nominal(match.column).values, key=in_sorted_order)] if match.encoding else []
    own, values = feature.values or (), as_nominal(match.column).values
    meant: list[list[str]] = [[] for _code in range(len(own) + 1)]
    for value, code in zip(values, codes_in(feature, values).tolist(), strict=True):
        meant[max(code, -1)].append(value)
    if len(meant[-1]) == len(values) > 0:
        message = _("The tree's branches of “{name}” have none of that column's values, such as “{value}”.")
        raise Refusal(message.format(name=match.column.name, value=values[0]), "table")
    return [*(texts or [value] for texts, value in zip(meant, own, strict=False)), meant[-1]]


def _question(tree: Tree, node: int, match: Match, names: list[list[str]]) -> Question:
    name, cut, children = match.column.name, float(tree.threshold[node]), tree.children(node)
    if match.encoding == "one-hot":
        sides = [[match.value], [value for value in names[0] if value != match.value]]
        return _encoded(Question(name, None, children[::-1], sides), 0 <= cut < 1)
    if match.encoding == "ordinal":
        below = int(cut) + 1
        return _encoded(Question(name, None, children, [names[0][:below], names[0][below:]]), cut >= 0)
    if tree.split_feature(node).numeric:
        return Question(name, cut, children, [[], []])
    taken = routing.taken(tree, node)
    values = [[text for code in taken[child] for text in names[code]] for child in children]
    listed = {code for codes in taken.values() for code in codes}
    left = [text for code, texts in enumerate(names) if code not in listed for text in texts]
    if tree.is_rest(children[-1]):
        return Question(name, None, children, [values[0], values[1] + left])
    branches = [
        (child, texts) for child, texts in zip([*children, NONE], [*values, left], strict=True) if texts
    ]
    return Question(name, None, [child for child, _texts in branches], [texts for _child, texts in branches])


def _encoded(question: Question, in_range: bool) -> Question:
    if not in_range or not all(question.values):
        message = _(
            "The tree cuts “{name}” at a number that fits no encoding of that column's categories. "
            "Attach the table with the numbers that the tree was grown from."
        )
        raise Refusal(message.format(name=question.feature), "table")
    return question


def features_for(
    tree: Tree, matches: dict[int, Match], questions: dict[int, Question], features: tuple[Feature, ...]
) -> tuple[Feature, ...]:
    """The table's features, with the tree's bins, and with any value that only the tree has."""
    by_name = {feature.name: feature for feature in features}
    values = {feature.name: dict.fromkeys(feature.values or ()) for feature in features}
    for question in questions.values():
        values[question.feature] |= dict.fromkeys(text for texts in question.values for text in texts)
    for position, match in matches.items():
        name, own = match.column.name, tree.model.features[position]
        if own.edges is not None:
            by_name[name] = replace(by_name[name], values=own.values, edges=own.edges)
        elif not by_name[name].numeric:
            by_name[name] = replace(by_name[name], values=tuple(values[name]))
    return tuple(by_name.values())
