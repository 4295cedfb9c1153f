"""The fields of a PMML document: its columns, and the casts and bins that are derived from them."""

import math
from dataclasses import dataclass, field, replace
from xml.etree.ElementTree import Element

import numpy as np
from pydantic import TypeAdapter

from gaintree.engine.model import Feature, Notation
from gaintree.errors import Refusal
from gaintree.formats.given import LARGEST_FLOAT32, below, contradictory, float32_cut
from gaintree.formats.pmml.elements import attribute, child, extension, lacks, number, parts, unsupported
from gaintree.i18n import _
from gaintree.tables.values.spelling import excerpt, is_missing_mark

MOST_CASTS = 8  # of one field, one upon another
NOTATION, _VALUES = TypeAdapter(Notation), TypeAdapter(list[str])
DATES = {"dateDaysSince[1970]": Notation("date"), "dateTimeSecondsSince[1970]": Notation("datetime")}
WHOLE = {"integer", *DATES}
NUMBERS = {"float", "double", *WHOLE}


@dataclass(eq=False)
class Categories:
    """A column's values, as the document first spells them."""

    data_type: str
    spelling: dict[str | float, str] = field(default_factory=dict)
    declared: bool = False  # the document lists them all

    def key(self, text: str) -> str | float:
        if self.data_type in NUMBERS:
            return number(text)
        truth = {"1": "true", "0": "false"}
        return truth.get(text, text.lower()) if self.data_type == "boolean" else text

    def add(self, text: str) -> str:
        return self.spelling.setdefault(self.key(text), text)


@dataclass(frozen=True, eq=False)
class Field:
    """What a predicate asks about."""

    column: str
    data_type: str
    categories: Categories | None = None
    notation: Notation | None = None
    edges: tuple[float, ...] | None = None
    ordinal: bool = False
    as_is: bool = False  # a value that is not declared is still compared
    single: bool = False  # numbers are rounded to single precision before they are compared

    @property
    def feature(self) -> Feature:
        values = tuple(self.categories.spelling.values()) if self.categories else None
        return Feature(self.column, values, self.notation, self.edges)

    def cut(self, bound: float, strict: bool) -> float:
        """The cut that `< bound` is, if strict, or else `<= bound`."""
        if self.data_type in WHOLE and strict:
            return math.ceil(bound) - 1.0
        if not self.single or abs(bound) >= LARGEST_FLOAT32:
            return below(bound) if strict else bound
        # A float field rounds the bound too. A double that was cast from one does not.
        return float32_cut(float(np.float32(bound)) if self.data_type == "float" else bound, strict)


def categories_of(data_field: Element) -> Categories:
    found = Categories(data_field.get("dataType", "string"))
    for text in extension(data_field, "values", _VALUES) or ():
        found.add(text)
    for value in data_field.findall("Value"):
        if value.get("property", "valid") == "valid":
            found.add(attribute(value, "value"))
    found.declared = bool(found.spelling)
    return found


def _by_name(elements: list[Element]) -> dict[str, Element]:
    found = {attribute(element, "name"): element for element in elements}
    if len(found) < len(elements):
        raise contradictory()
    return found


class Fields:
    """A field is read when a predicate first names it, so one that the tree ignores may be of any kind."""

    def __init__(self, root: Element, model: Element) -> None:
        self.data = _by_name(child(root, "DataDictionary").findall("DataField"))
        self.mining = _by_name(child(model, "MiningSchema").findall("MiningField"))
        shared = root.findall("TransformationDictionary/DerivedField")
        self._derived = _by_name(shared + model.findall("LocalTransformations/DerivedField"))
        self._read: dict[str, Field] = {}

    def find(self, name: str, casts: int = 0) -> Field:
        if name not in self._read:
            if casts > MOST_CASTS or (name in self._derived and name in self.data):
                raise contradictory()
            if name in self._derived:
                self._read[name] = self._derive(self._derived[name], casts)
            else:
                self._read[name] = _column(
                    self.data_field(name), self.mining.get(name, Element("MiningField"))
                )
        return self._read[name]

    def data_field(self, name: str) -> Element:
        if name not in self.data:
            raise Refusal(_("This PMML uses “{name}”, but has no such field.").format(name=excerpt(name)))
        return self.data[name]

    def _derive(self, derived: Element, casts: int) -> Field:
        if not (expressions := parts(derived)):
            raise lacks(derived, "FieldRef")
        expression = expressions[0]
        if expression.tag not in ("FieldRef", "Discretize"):
            raise unsupported(f"{expression.tag} {expression.get('function', '')} ({derived.get('name')})")
        source = self.find(attribute(expression, "field"), casts + 1)
        data_type = derived.get("dataType", source.data_type)
        if expression.tag == "Discretize":
            return _bins(expression, source, data_type)
        if data_type == source.data_type:
            return source
        if data_type not in ("float", "double") or source.data_type not in ("integer", "float", "double"):
            raise unsupported(f"{data_type}({source.column})")
        return replace(source, data_type=data_type, single=source.single or data_type == "float")


def _column(data: Element, mining: Element) -> Field:
    name, data_type = attribute(data, "name"), data.get("dataType", "string")
    optype, treatment = mining.get("optype", data.get("optype")), mining.get("invalidValueTreatment")
    if data_type not in (*NUMBERS, "string", "boolean"):
        raise unsupported(f'dataType="{data_type}" ({name})')
    if (outliers := mining.get("outliers", "asIs")) != "asIs":
        raise unsupported(f'outliers="{outliers}" ({name})')
    notation, categories = extension(data, "notation", NOTATION), categories_of(data)
    marks = [attribute(value, "value") for value in data.findall("Value[@property='missing']")]
    if data_type in NUMBERS and notation is None:
        own = tuple(mark for mark in marks if not is_missing_mark(mark))
        notation = replace(DATES.get(data_type, Notation()), missing=own)
    ours = extension(data, "values", _VALUES)
    listed = categories.declared and (optype == "ordinal" or ours is not None)
    if data_type in NUMBERS and optype != "categorical" and not listed:
        if treatment in ("asMissing", "asValue") and len(parts(data)) > len(marks):
            raise unsupported(f'invalidValueTreatment="{treatment}" ({name})')
        return Field(name, data_type, None, notation, single=data_type == "float")
    if data_type in DATES:
        raise unsupported(f'dataType="{data_type}" optype="{optype}" ({name})')
    if data_type == "boolean" and not categories.declared:
        categories = Categories(data_type, {"false": "false", "true": "true"}, True)
    return Field(
        name, data_type, categories, notation, ordinal=optype == "ordinal", as_is=treatment == "asIs"
    )


def _bins(discretize: Element, source: Field, data_type: str) -> Field:
    """Only bins that cover all numbers, in order, each under a name of its own."""
    categories, edges, refusal = Categories(data_type, declared=True), [-math.inf], unsupported("Discretize")
    for one in discretize.findall("DiscretizeBin"):
        categories.add(attribute(one, "binValue"))
        interval = child(one, "Interval")
        closure = attribute(interval, "closure")
        left, right = interval.get("leftMargin"), interval.get("rightMargin")
        low = -math.inf if left is None else source.cut(number(left), closure.startswith("closed"))
        if low != edges[-1]:
            raise refusal
        edges.append(math.inf if right is None else source.cut(number(right), closure.endswith("Open")))
    if (
        source.categories
        or source.single
        or edges[-1] < math.inf
        or len(categories.spelling) != len(edges) - 1
    ):
        raise refusal
    return Field(source.column, data_type, categories, source.notation, tuple(edges[1:-1]))
