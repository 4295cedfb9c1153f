"""Build a tree from the nodes that a reader found, filling in what their format lacks."""

import math
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Protocol, Self, TypeVar

import numpy as np

from gaintree.engine.model import Feature, Model, Notation, Source
from gaintree.engine.recipe import DEEPEST, Recipe
from gaintree.engine.tree import Reason, Tree
from gaintree.errors import Refusal
from gaintree.formats.json_reader import assemble, check_model, check_writable
from gaintree.formats.nested.keys import twice
from gaintree.formats.nested.parser import too_deep
from gaintree.i18n import _
from gaintree.tables.values.spelling import excerpt

MOST_CLASSES = 1000
MOST_COUNTS = 2_000_000
FLOAT32_DIGITS = 7  # a `float32_cut` is this near to where its maker's answer changes
LARGEST_FLOAT32 = 3.4028235e38
Fields = dict[str, Any]  # a node, as a saved tree has it


@dataclass(slots=True, eq=False)
class Node:
    """An inner node's rows and counts are always the sums of its children's."""

    answer: str | float | None = None  # by default the majority or the mean, or with no rows the parent's
    rows: float | None = None  # of a leaf without counts, all taken to have its answer; by default 1
    counts: Mapping[str, float] | None = None
    variance: float | None = None
    feature: str | None = None
    cut: float | None = None  # the first child is then `<=`
    values: Sequence[str] = ()  # the categories that take the branch into this node
    rest: bool = False  # this is the last branch, and takes every category that the others do not
    children: list["Node"] = field(default_factory=list)


def below(bound: float) -> float:
    """The cut that `< bound` is."""
    return math.nextafter(bound, -math.inf)


def float32_cut(bound: float, strict: bool = False) -> float:
    """The cut that `<= bound` is, or if strict `< bound`, where a number is first rounded to a float32.

    It is a short decimal. But where float32 skips integers, as in Unix times, many rows would lie between
    that and the point where the rounding turns, so there it is that very point.
    """
    last, down, up = np.float32(bound), np.float32("-inf"), np.float32("inf")
    if float(last) > bound:
        last = np.nextafter(last, down)
    strict = strict and float(last) == bound
    if not 2**24 <= abs(bound) < 2**63:
        shortest = float(np.format_float_scientific(last))
        return below(shortest) if strict else shortest
    last = np.nextafter(last, down) if strict else last
    middle = (float(last) + float(np.nextafter(last, up))) / 2
    return middle if np.float32(middle) == last else below(middle)


def tree_of(
    root: Node,
    source: Source | None,
    recipe: Recipe,
    target: str | None = None,
    classes: Sequence[str] = (),
    features: Sequence[Feature] | None = None,
    notation: Notation | None = None,
) -> Tree:
    """Classes that the nodes name follow `classes`; with none at all it is a regression tree.

    Without `features`, they are those that the nodes ask about, with the categories that they name.
    """
    nodes = preorder(root)
    features = _features(nodes) if features is None else features
    answers = (node.answer for node in nodes if isinstance(node.answer, str))
    classes = tuple(dict.fromkeys([*classes, *(name for n in nodes for name in n.counts or ()), *answers]))
    names = tuple(feature.name for feature in features)
    if "" in classes or "" in names:
        raise Refusal(_("Every question of the tree needs a name, and every leaf a class."))
    if len(classes) > MOST_CLASSES:
        raise Refusal(_("This tree has more than {limit:,} classes.").format(limit=MOST_CLASSES))
    if len(nodes) * len(classes) > MOST_COUNTS and _count_entries(nodes, len(classes)) > MOST_COUNTS:
        raise Refusal(_("This tree has too many nodes for so many classes."))
    if _is_one_against_rest(nodes):
        recipe = recipe.model_copy(update={"branching": "one-vs-rest"})
    columns = (*names, target) if target else names
    target = target or _unused("class" if classes else "value", set(names))
    model = Model(target, classes, tuple(features), columns, recipe, notation, source)
    try:
        check_model(model)
        tree = assemble(_saved(nodes, model), model)
        check_writable(tree)
    except (ValueError, LookupError, TypeError, OverflowError) as error:
        raise contradictory() from error
    return tree


def _count_entries(nodes: list[Node], classes: int) -> int:
    """At most so many counts are stored: a node has each class that some leaf below it has."""
    below: dict[Node, int] = {}
    for node in reversed(nodes):
        below[node] = min(sum(map(below.__getitem__, node.children)) or len(node.counts or ()) or 1, classes)
    return sum(below.values())


def contradictory() -> Refusal:
    return Refusal(_("The names, branches or numbers of this tree contradict each other."))


class _Branching(Protocol):
    @property
    def children(self) -> Sequence[Self]: ...


T = TypeVar("T", bound=_Branching)


def preorder(root: T) -> list[T]:
    nodes, todo = [], [(root, 0)]
    while todo:
        node, depth = todo.pop()
        if depth > DEEPEST:
            raise too_deep()
        nodes.append(node)
        todo += [(child, depth + 1) for child in reversed(node.children)]
    return nodes


def _unused(name: str, taken: set[str]) -> str:
    while name in taken:
        name += "′"
    return name


def _features(nodes: list[Node]) -> list[Feature]:
    found: dict[str, dict[str, None] | None] = {}
    for node in nodes:
        if node.feature is None:
            continue
        known = found.setdefault(node.feature, {} if node.cut is None else None)
        if (known is None) == (node.cut is None):
            message = _("This tree asks about “{name}” both as a number and as a category.")
            raise Refusal(message.format(name=excerpt(node.feature)))
        if known is not None:
            known |= dict.fromkeys(value for child in node.children for value in child.values)
    return [Feature(name, None if values is None else tuple(values)) for name, values in found.items()]


def _is_one_against_rest(nodes: list[Node]) -> bool:
    splits = [node.children for node in nodes if node.children and node.cut is None]
    return bool(splits) and all(len(two) == 2 and len(two[0].values) == 1 and two[1].rest for two in splits)


def _saved(nodes: list[Node], model: Model) -> Fields:
    order = {name: place for place, name in enumerate(model.classes)}
    saved: dict[Node, Fields] = {}
    for node in reversed(nodes):
        children = [saved[child] for child in node.children]
        fields = _amounts(node, children) if model.regression else _counts(node, children, order)
        reason = Reason.GIVEN if model.source else Reason.BEST if children else Reason.PURE
        split = {"feature": node.feature, "threshold": node.cut, "children": children}
        saved[node] = fields | split | {"values": node.values, "reason": reason.code}
        if children and node.cut is None:
            _settle_branches(node, children, model)
    for node in nodes:
        for child in saved[node]["children"]:
            if child["prediction"] is None:
                child["prediction"] = saved[node]["prediction"]
    return saved[nodes[0]]


def _settle_branches(node: Node, children: list[Fields], model: Model) -> None:
    """A tree has `rest` branches throughout or not at all, so one that stands alone lists its values."""
    name, last = node.feature or "", children[-1]
    taken = Counter(value for child in node.children for value in child.values)
    if repeated := [value for value, times in taken.items() if times > 1]:
        raise twice(name, repeated[0])
    if not node.children[-1].rest:
        return
    if model.recipe.branching == "one-vs-rest":
        last["rest"] = True
    elif not (last["rows"] or last["children"]):
        last["reason"] = Reason.OTHER.code
    else:
        known = model.features[model.positions[name]].values or ()
        last["values"] = [value for value in known if value not in taken]


def _rows(leaf: Node) -> float:
    return 1 if leaf.rows is None else leaf.rows


def _counts(node: Node, children: list[Fields], order: dict[str, int]) -> Fields:
    counts: dict[str, float] = {}
    own = {str(node.answer): _rows(node)} if node.counts is None else node.counts
    for part in [child["counts"] for child in children] or [own]:
        for name, count in part.items():
            if count:
                counts[name] = counts.get(name, 0) + count
    answer = node.answer
    if answer is None:
        answer = min(counts, key=lambda name: (-counts[name], order[name]), default=None)
    return {"rows": sum(counts.values()), "counts": counts, "prediction": answer}


def _amounts(node: Node, children: list[Fields]) -> Fields:
    rows = sum(child["rows"] for child in children) if children else _rows(node)
    mean, variance = node.answer, node.variance
    if reached := [child for child in children if child["rows"]]:
        if mean is None:
            mean = math.fsum(child["rows"] * child["prediction"] for child in reached) / rows
        if variance is None:
            spreads = (c["rows"] * (c["variance"] + (c["prediction"] - mean) ** 2) for c in reached)
            variance = math.fsum(spreads) / rows
    return {"rows": rows, "prediction": mean, "variance": variance or 0}
