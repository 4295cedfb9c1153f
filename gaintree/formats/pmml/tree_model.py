"""Build a tree from the TreeModel of a PMML document, refusing all that would change its answers."""

import math
from collections import defaultdict
from dataclasses import replace
from xml.etree.ElementTree import Element

from pydantic import FiniteFloat, TypeAdapter

from gaintree.engine.model import Source
from gaintree.engine.recipe import Recipe
from gaintree.engine.tree import Tree
from gaintree.errors import Refusal
from gaintree.formats import given
from gaintree.formats.given import FLOAT32_DIGITS, Node
from gaintree.formats.pmml.branches import Branch, split
from gaintree.formats.pmml.elements import (
    amount,
    attribute,
    child,
    extension,
    lacks,
    number,
    parts,
    unsupported,
)
from gaintree.formats.pmml.fields import NOTATION, Categories, Fields, categories_of
from gaintree.formats.pmml.predicates import TAGS, Predicates, Test, predicate_of
from gaintree.i18n import _

NOT_MODELS = {"Header", "MiningBuildTask", "DataDictionary", "TransformationDictionary"}
IN_A_NODE = {*TAGS, "Node", "ScoreDistribution", "Partition"}
_SOURCE, _VARIANCE = TypeAdapter(Source), TypeAdapter[float](FiniteFloat)


def tree_of(root: Element, size: int) -> Tree:
    """`size` is that of the file, in bytes."""
    model = _tree_model(root)
    fields = Fields(root, model)
    target = _target(fields)
    declared = Element("DataField") if target is None else fields.data_field(target)
    classes = categories_of(declared) if model.get("functionName") == "classification" else None
    tests = Predicates(fields, size)
    nodes = _Nodes(model, classes, tests)
    top = nodes.read(child(model, "Node"))

    used = {node.feature for node in given.preorder(top) if node.children}
    features = [tests.asked[name].feature for name in fields.data if name in used]
    if target in used:
        raise given.contradictory()
    source = Source("pmml", nodes.counted, blends=False, digits=FLOAT32_DIGITS if tests.single else None)
    if ours := extension(model, "source", _SOURCE):
        # Other programs do not agree on what weightedConfidence does, so only our own is taken on trust.
        blends = ours.blends and model.get("missingValueStrategy") in ("weightedConfidence", "nullPrediction")
        blends &= not any("missingValueReplacement" in field.attrib for field in fields.mining.values())
        source = replace(ours, blends=blends, digits=source.digits or ours.digits)
    binary = all(len(node.children) in (0, 2) for node in given.preorder(top))
    recipe = Recipe(preset="cart" if binary or not classes else "c45")
    labels = [*classes.spelling.values()] if classes else []
    notation = extension(declared, "notation", NOTATION)
    tree = given.tree_of(top, source, recipe, target, labels, features, notation)
    return replace(tree, model=replace(tree.model, columns=tuple(fields.data)))


def _tree_model(root: Element) -> Element:
    models = [part for part in parts(root) if part.tag not in NOT_MODELS]
    if root.tag != "PMML" or not models:
        raise lacks(root, "TreeModel")
    if [model.tag for model in models] != ["TreeModel"]:
        names = ", ".join(model.tag[:40] for model in models[:3])
        raise Refusal(
            _("This PMML holds {names}. Only a single TreeModel can be opened.").format(names=names)
        )
    (model,) = models
    if (function := attribute(model, "functionName")) not in ("classification", "regression"):
        raise unsupported(f'functionName="{function}"')
    if model.get("isScorable") in ("false", "0"):
        raise unsupported('isScorable="false"')
    for target in model.findall("Targets/Target"):
        for name, neutral in (("rescaleFactor", 1), ("rescaleConstant", 0)):
            if number(target.get(name, str(neutral))) != neutral:
                raise unsupported(f"Target {name}")
        if limits := {"min", "max", "castInteger"} & set(target.attrib):
            raise unsupported(f"Target {min(limits)}")
    return model


def _target(fields: Fields) -> str | None:
    names = [name for name, f in fields.mining.items() if f.get("usageType") in ("target", "predicted")]
    if len(names) > 1:
        raise Refusal(_("This PMML predicts more than one field."))
    return names[0] if names else None


def _rows(node: Element) -> float | None:
    if (rows := amount(node, "recordCount")) is None and (shares := node.findall("ScoreDistribution")):
        return sum(amount(share, "recordCount") or 0 for share in shares)
    return rows


class _Nodes:
    def __init__(self, model: Element, classes: Categories | None, tests: Predicates) -> None:
        self._classes, self._tests = classes, tests
        self._falls_back = model.get("noTrueChildStrategy") == "returnLastPrediction"
        self._all_counted, self._only_shares = True, "recordCount" not in child(model, "Node").attrib

    @property
    def counted(self) -> bool:
        """Some writers give each leaf shares that add up to 1, and call them counts."""
        return self._all_counted and not self._only_shares

    def read(self, root: Element) -> Node:
        if self._tests.read(predicate_of(root)) is not True:
            raise Refusal(_("The root of this PMML tree has a condition, so some rows have no answer."))
        elements = [root]
        for element in elements:
            elements += element.findall("Node")
        built: dict[Element, Node] = {}
        for element in reversed(elements):
            for part in parts(element):
                if part.tag not in IN_A_NODE:
                    raise unsupported(part.tag)
            children = {one: built.pop(one) for one in element.findall("Node")}
            built[element] = self._inner(element, children) if children else self._leaf(element)
        return built[root]

    def _answer(self, element: Element) -> str | float | None:
        if (score := element.get("score")) is None:
            return None
        return self._classes.add(score) if self._classes else number(score)

    def _shares(self, element: Element, name: str) -> dict[str, float]:
        if not self._classes:
            return {}
        shares = element.findall("ScoreDistribution")
        return {self._classes.add(attribute(one, "value")): amount(one, name) or 0 for one in shares}

    def _leaf(self, element: Element) -> Node:
        answer, rows = self._answer(element), _rows(element)
        counts, chances = self._shares(element, "recordCount"), self._shares(element, "probability")
        weight = 1 if rows is None else rows
        if total := sum((shares := chances if any(chances.values()) else counts).values()):
            scaled = {name: share / total * weight for name, share in shares.items()}
            if not all(math.isclose(scaled[name], counts[name], rel_tol=1e-4) for name in counts):
                self._all_counted &= all(abs(count - round(count)) < 1e-6 for count in scaled.values())
                counts = {name: round(count, 9) for name, count in scaled.items()}
            answer = max(shares, key=shares.__getitem__) if answer is None else answer
        if answer is None:
            raise lacks(element, "score")
        self._all_counted &= rows is not None and bool(total or not rows or not self._classes)
        self._only_shares &= math.isclose(weight, 1)
        return Node(answer, weight, counts if total else None, extension(element, "variance", _VARIANCE))

    def _inner(self, element: Element, children: dict[Element, Node]) -> Node:
        answer, rest = self._answer(element), None
        branches: list[Branch] = []
        for one, node in children.items():
            test = self._tests.read(predicate_of(one))
            if test is True:
                rest = node
                break
            if isinstance(test, Test):
                branches.append((test, node))
        if rest and rest.rows == 0 and rest.answer == answer:  # as for a value with no branch
            rest = None
        elif not rest and self._falls_back and self._holds_last_leaf(element, branches):
            rest, answer = self._leaf(element), None
        return split(branches, rest, answer, self._tests)

    def _holds_last_leaf(self, element: Element, branches: list[Branch]) -> bool:
        """Whether the node's score and counts are those of the rows that fit no child, and not of all.

        JPMML's compact form moves the last leaf up into its parent so.
        """
        if "score" not in element.attrib and element.find("ScoreDistribution") is None:
            return False
        fields, children = (
            {test.field.column: test.field for test, _node in branches},
            element.findall("Node"),
        )
        if len(fields) != 1:
            return True
        (field,) = fields.values()
        if field.categories and not field.categories.declared:
            return False
        if predicate_of(children[0]).get("booleanOperator") == "surrogate":  # rpart drops rows on the way
            return False
        below: dict[str, float] = defaultdict(float)
        for one in children:
            for name, count in self._shares(one, "recordCount").items():
                below[name] += count
        sums = [(count, below[name]) for name, count in self._shares(element, "recordCount").items()]
        rows = _rows(element)
        sums.append((rows or 0, sum(_rows(one) or 0 for one in children)))
        return rows is None or not all(math.isclose(*pair, rel_tol=1e-4) for pair in sums)
