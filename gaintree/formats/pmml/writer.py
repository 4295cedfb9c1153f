"""Export a tree as a PMML 4.4 TreeModel."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import asdict
from itertools import pairwise
from xml.sax.saxutils import escape, quoteattr

from gaintree.engine.model import Feature, Notation, Source
from gaintree.engine.tree import Reason, Tree
from gaintree.errors import Refusal
from gaintree.formats import routing
from gaintree.formats.json_writer import to_json
from gaintree.i18n import _
from gaintree.tables.values.spelling import excerpt
from gaintree.wording import labels

EXTENDER = "gaintree"
MOST_ZERO_COUNTS = 20  # with more classes than this, a node lists only those that it has
_NOT_XML = re.compile("[^\t\n\r\x20-\ud7ff\ue000-\ufffd\U00010000-\U0010ffff]")
_PLAIN_NUMBER = re.compile(r"-?[0-9]{1,15}(\.[0-9]+)?")


def pmml(tree: Tree) -> str:
    return "\n".join(_Document(tree).lines()) + "\n"


def _text(value: str | float) -> str:
    if not isinstance(value, str):
        return repr(float(value)).removesuffix(".0")
    if found := _NOT_XML.search(value):
        message = _("XML cannot hold the character {character}, which is in “{text}”. JSON holds any tree.")
        shown = excerpt(_NOT_XML.sub("\ufffd", value))
        raise Refusal(message.format(character=f"U+{ord(found[0]):04X}", text=shown))
    return value


def _open(tag: str, /, **attributes: str | float) -> str:
    return f"<{tag}{''.join(f' {name}={quoteattr(_text(value))}' for name, value in attributes.items())}>"


def _element(tag: str, content: Iterable[str] = (), /, **attributes: str | float) -> str:
    start, inside = _open(tag, **attributes), "".join(content)
    return f"{start}{inside}</{tag}>" if inside else f"{start[:-1]}/>"


def _extension(name: str, value: Notation | Source | str | float) -> str:
    """What gaintree reads back, and no other program needs."""
    text = to_json(asdict(value)) if isinstance(value, Notation | Source) else value
    return _element("Extension", extender=EXTENDER, name=name, value=text)


def _notation(notation: Notation | None) -> list[str]:
    return [_extension("notation", notation)] if notation and notation != Notation() else []


def _data_type(feature: Feature) -> str:
    """Categories that are numbers are declared so, which makes 1.0 the same as 1.

    A date is a plain number too, since readers disagree about PMML's own types for dates.
    """
    if not routing.categorical(feature):
        return "double"
    values = feature.values or ()
    numbers = feature.notation and all(map(_PLAIN_NUMBER.fullmatch, values))
    return "double" if numbers and len(set(map(float, values))) == len(values) else "string"


def _data_field(feature: Feature) -> str:
    notation, data_type = routing.notation(feature), _data_type(feature)
    optype = "categorical" if data_type == "string" else "continuous"
    values = (feature.values or ()) if routing.categorical(feature) else ()
    marks = {*routing.missing_marks(feature), *notation.missing, "NaN"}
    marks |= {mark.upper() for mark in marks}
    if data_type != "string":
        marks = set(filter(_PLAIN_NUMBER.fullmatch, marks))
    spelled = {value.lower() for value in values}
    content = [
        *_notation(feature.notation),
        # Some readers take a value that is not among those declared valid for a missing one, despite asIs.
        *([_extension("values", to_json([*map(_text, values)]))] if values else []),
        *(_element("Value", value=m, property="missing") for m in sorted(marks) if m.lower() not in spelled),
    ]
    return _element("DataField", content, name=feature.name, optype=optype, dataType=data_type)


def _bins(feature: Feature, name: str) -> str:
    bins = []
    edges = [None, *(feature.edges or ()), None]
    for label, (low, high) in zip(feature.values or (), pairwise(edges), strict=True):
        margins = {side: end for side, end in (("leftMargin", low), ("rightMargin", high)) if end is not None}
        interval = _element("Interval", closure="openClosed", **margins)
        bins.append(_element("DiscretizeBin", [interval], binValue=label))
    discretize = _element("Discretize", bins, field=feature.name)
    return _element("DerivedField", [discretize], name=name, optype="categorical", dataType="string")


def _compare(field: str, operator: str, value: str | float) -> str:
    return _element("SimplePredicate", field=field, operator=operator, value=value)


def _one_of(field: str, values: list[str], data_type: str) -> str:
    # Readers disagree about what stands for a quotation mark or a backslash in an Array.
    if len(values) < 2 or any(re.search(r'["\\]|[^\S ]|^ | $|  |^$', value) for value in values):
        tests = [_compare(field, "equal", value) for value in values] or ["<False/>"]
        return tests[0] if len(tests) == 1 else _element("CompoundPredicate", tests, booleanOperator="or")
    if data_type == "string":
        array = _element("Array", [escape(" ".join(f'"{value}"' for value in values))], type="string")
    else:
        array = _element("Array", [" ".join(values)], type="real")
    return _element("SimpleSetPredicate", [array], field=field, booleanOperator="isIn")


class _Document:
    def __init__(self, tree: Tree) -> None:
        self.tree, self.model = tree, tree.model
        self.asked = {f.name: f for f in map(tree.model.features.__getitem__, tree.used_features)}
        self.names = set(self.model.columns) - ({self.model.target} - set(self.asked))
        self.target = self._new_name(self.model.target)
        self.types = {
            name: "string" if f.edges is not None else _data_type(f) for name, f in self.asked.items()
        }
        self.fields = {  # what a predicate names
            name: name if feature.edges is None else self._new_name(f"bin({name})")
            for name, feature in self.asked.items()
        }

    def _new_name(self, name: str) -> str:
        while name in self.names:
            name += "′"
        self.names.add(name)
        return name

    def lines(self) -> Iterator[str]:
        regression = self.model.regression
        yield '<?xml version="1.0" encoding="UTF-8"?>'
        yield _open("PMML", xmlns="http://www.dmg.org/PMML-4_4", version="4.4")
        yield _element("Header", [_element("Application", name="gaintree")])
        yield from self._dictionary()
        # PMML blends only classes. An amount gets no answer for a missing value: see `_last_children`.
        yield _open(
            "TreeModel",
            functionName="regression" if regression else "classification",
            missingValueStrategy="nullPrediction" if regression else "weightedConfidence",
            noTrueChildStrategy="returnNullPrediction" if regression else "returnLastPrediction",
        )
        grown = Source("gaintree") if labels.counted(self.tree) else Source("nested", counted=False)
        yield _extension("source", self.model.source or grown)
        yield from self._schema()
        yield from self._output()
        if bins := [_bins(f, self.fields[name]) for name, f in self.asked.items() if f.edges is not None]:
            yield from ("<LocalTransformations>", *bins, "</LocalTransformations>")
        yield from self._nodes()
        yield "</TreeModel>\n</PMML>"

    def _dictionary(self) -> Iterator[str]:
        """A column that the tree never asks about has only its name and place."""
        yield "<DataDictionary>"
        for name in dict.fromkeys([*self.model.columns, self.target]):
            if name in self.asked:
                yield _data_field(self.asked[name])
            elif name == self.target and self.model.regression:
                content = _notation(self.model.notation)
                yield _element("DataField", content, name=name, optype="continuous", dataType="double")
            else:
                values = (_element("Value", value=c) for c in self.model.classes if name == self.target)
                yield _element("DataField", values, name=name, optype="categorical", dataType="string")
        yield "</DataDictionary>"

    def _schema(self) -> Iterator[str]:
        yield "<MiningSchema>"
        for name, feature in self.asked.items():
            treatment = "asIs" if _data_type(feature) == "string" else "returnInvalid"
            yield _element("MiningField", name=name, invalidValueTreatment=treatment)
        yield _element("MiningField", name=self.target, usageType="target")
        yield "</MiningSchema>"

    def _output(self) -> Iterator[str]:
        amount = {"optype": "continuous", "dataType": "double"}
        answer = amount if self.model.regression else {"optype": "categorical", "dataType": "string"}
        yield "<Output>"
        yield _element("OutputField", name=self._new_name("prediction"), feature="predictedValue", **answer)
        for label in self.model.classes:
            name = self._new_name(f"P({label})")
            yield _element("OutputField", name=name, feature="probability", value=label, **amount)
        yield "</Output>"

    def _nodes(self) -> Iterator[str]:
        """A line for each node."""
        tree = self.tree
        todo: list[tuple[int, str] | str] = [(0, "<True/>")]
        while todo:
            if isinstance(next_up := todo.pop(), str):
                yield next_up
                continue
            node, predicate = next_up
            head = self._head(node, predicate, str(node), tree.weight[node])
            if tree.is_leaf(node):
                yield f"{head}</Node>"
                continue
            yield head
            if not tree.weight[node]:  # with nothing to blend by, a missing value stops here
                yield self._stop(node, "isMissing")
            todo += ["</Node>", *self._last_children(node), *reversed(self._branches(node))]

    def _last_children(self, node: int) -> list[str]:
        """In regression, a value with no branch has a leaf that answers as its node does.

        Some readers would take `returnLastPrediction` to hold for a missing value too.
        """
        needed = self.model.regression and not self.tree.split_feature(node).numeric
        return [self._stop(node, "isNotMissing")] if needed else []

    def _stop(self, node: int, operator: str) -> str:
        field = self.fields[self.tree.split_feature(node).name]
        predicate = _element("SimplePredicate", field=field, operator=operator)
        head = self._head(node, predicate, f"{node}-{operator}", 0)
        return f"{head}</Node>"

    def _head(self, node: int, predicate: str, name: str, rows: float) -> str:
        tree = self.tree
        start = _open("Node", id=name, recordCount=rows, score=tree.answer(node))
        if self.model.regression:
            return start + _extension("variance", tree.variance[node]) + predicate
        counted, parts = int(tree.counted_at[node]), [start, predicate]
        classes = len(self.model.classes)
        zeros = dict.fromkeys(range(classes), 0.0) if classes <= MOST_ZERO_COUNTS else {}
        for label, count in sorted((zeros | tree.counts(counted)).items()):
            share = min(count / tree.weight[counted], 1)
            amounts = {"recordCount": count if rows else 0}
            amounts |= {"confidence": share, "probability": share}
            parts.append(_element("ScoreDistribution", value=self.model.classes[label], **amounts))
        return "".join(parts)

    def _branches(self, node: int) -> list[tuple[int, str]]:
        tree, feature = self.tree, self.tree.split_feature(node)
        field, children = self.fields[feature.name], tree.children(node)
        if feature.numeric:
            cut = tree.threshold[node]
            tests = [_compare(field, operator, cut) for operator in ("lessOrEqual", "greaterThan")]
            return list(zip(children, tests, strict=True))
        last = children[-1]
        if labels.takes_any_other(tree, last):
            (value,) = labels.values(tree, node + 1)
            tests = [_compare(field, operator, value) for operator in ("equal", "notEqual")]
            return list(zip(children, tests, strict=True))
        if tree.reason[last] != Reason.OTHER.value:
            codes = {child: tree.codes(child) for child in children}
        elif tree.weight[last] or tree.answer(last) != tree.answer(node):
            codes = routing.taken(tree, node)
        else:  # folded empty leaves answer as a value with no branch does
            codes = {child: tree.codes(child) for child in children[:-1]}
        values, data_type = feature.values or (), self.types[feature.name]
        return [
            (c, _one_of(field, [values[code] for code in taken], data_type)) for c, taken in codes.items()
        ]
