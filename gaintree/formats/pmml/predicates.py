"""Turn a PMML predicate into the known values of one field that satisfy it: a range, or some categories."""

import math
import operator
from typing import NamedTuple
from xml.etree.ElementTree import Element

from gaintree.errors import Refusal
from gaintree.formats.pmml.elements import attribute, child, items, lacks, number, parts, unsupported
from gaintree.formats.pmml.fields import NUMBERS, Categories, Field, Fields
from gaintree.i18n import _
from gaintree.tables.values.spelling import excerpt

TAGS = ("True", "False", "SimplePredicate", "SimpleSetPredicate", "CompoundPredicate")
MOST_NESTED = 8
SPARE_VALUES = 1_000_000  # that the branches may take, beyond one for each byte of the file
ORDERS = {
    "lessThan": operator.lt,
    "lessOrEqual": operator.le,
    "greaterThan": operator.gt,
    "greaterOrEqual": operator.ge,
}


class Test(NamedTuple):
    """A number passes in `low < number <= high`, and a category if it is one of `values`."""

    field: Field
    low: float = -math.inf
    high: float = math.inf
    values: frozenset[str] = frozenset()


def predicate_of(node: Element) -> Element:
    for part in node:
        if part.tag in TAGS:
            return part
    raise lacks(node, "SimplePredicate")


def no_cut(field: Field) -> Refusal:
    message = _("This PMML sends two separate ranges of “{name}” down one branch, which no cut can do.")
    return Refusal(message.format(name=excerpt(field.column)))


class Predicates:
    def __init__(self, fields: Fields, size: int) -> None:
        self._fields, self._room = fields, SPARE_VALUES + size
        self.asked: dict[str, Field] = {}  # by column
        self.single = False  # some number is compared in single precision

    def read(self, predicate: Element, depth: int = 0) -> Test | bool:
        """True or False if every known value gives that."""
        if predicate.tag not in TAGS or depth > MOST_NESTED:
            raise unsupported(predicate.tag)
        if predicate.tag in ("True", "False"):
            return predicate.tag == "True"
        if predicate.tag == "CompoundPredicate":
            return self._compound(predicate, depth)
        if predicate.tag == "SimpleSetPredicate":
            how, texts = attribute(predicate, "booleanOperator"), items(child(predicate, "Array"))
        elif (how := attribute(predicate, "operator")) in ("isMissing", "isNotMissing"):
            return how == "isNotMissing"
        else:
            texts = [attribute(predicate, "value")]
        field = self._fields.find(attribute(predicate, "field"))
        first = self.asked.setdefault(field.column, field)
        if first.categories is not field.categories:
            message = _("This tree asks about “{name}” both as a number and as a category.")
            raise Refusal(message.format(name=excerpt(field.column)))
        if field.categories:
            return Test(field, values=self._subset(field, field.categories, how, texts))
        self.single |= field.single
        return _range(field, how, texts)

    def others(self, field: Field, values: frozenset[str] | set[str]) -> frozenset[str]:
        """The categories besides these."""
        return frozenset(self._all(field).values()) - values

    def _all(self, field: Field) -> dict[str | float, str]:
        if not (field.categories and field.categories.declared):
            message = _("This PMML has a branch for the other values of “{name}”, but does not list them.")
            raise Refusal(message.format(name=excerpt(field.column)))
        self._room -= len(field.categories.spelling)
        if self._room < 0:
            raise Refusal(_("The branches of this tree take too many values to list."))
        return field.categories.spelling

    def _subset(self, field: Field, categories: Categories, how: str, texts: list[str]) -> frozenset[str]:
        keys, numbers = [*map(categories.key, texts)], field.data_type in NUMBERS
        if how in ORDERS and len(keys) == 1 and (numbers or field.ordinal):
            known = self._all(field)
            ranks = {key: float(key) if numbers else place for place, key in enumerate(known)}
            if (bound := float(keys[0]) if numbers else ranks.get(keys[0])) is not None:
                return frozenset(known[key] for key, rank in ranks.items() if ORDERS[how](rank, bound))
        if how not in ("equal", "notEqual", "isIn", "isNotIn"):
            raise unsupported(f"{how} ({field.column})")
        if not categories.declared:
            values = frozenset([*map(categories.add, texts)])
        elif field.as_is and any(key not in categories.spelling for key in keys):
            message = _("This PMML asks for a value of “{name}” that it does not list.")
            raise Refusal(message.format(name=excerpt(field.column)))
        else:  # what is not declared is invalid, and passes no test
            values = frozenset(categories.spelling[key] for key in keys if key in categories.spelling)
        return values if how in ("equal", "isIn") else self.others(field, values)

    def _compound(self, predicate: Element, depth: int) -> Test | bool:
        how, operands = attribute(predicate, "booleanOperator"), parts(predicate)
        if not operands:
            raise lacks(predicate, "SimplePredicate")
        if how == "surrogate":  # the others are for a missing value
            return self.read(operands[0], depth + 1)
        if how not in ("and", "or"):
            raise unsupported(f'booleanOperator="{how}"')
        found, decisive = [self.read(operand, depth + 1) for operand in operands], how == "or"
        tests = [test for test in found if isinstance(test, Test)]
        if any(test is decisive for test in found):
            return decisive
        if not tests:
            return not decisive
        field, sets = tests[0].field, [test.values for test in tests]
        if other := next((test.field for test in tests if test.field.column != field.column), None):
            message = _(
                "This PMML asks about “{one}” and “{other}” in one branch. A node asks about one feature."
            )
            raise Refusal(message.format(one=excerpt(field.column), other=excerpt(other.column)))
        if field.categories:
            return Test(field, values=sets[0].union(*sets) if decisive else sets[0].intersection(*sets))
        if decisive:
            return _union(tests)
        return Test(field, max(test.low for test in tests), min(test.high for test in tests))


def _range(field: Field, how: str, texts: list[str]) -> Test:
    if len(texts) != 1 or how not in (*ORDERS, "equal", "isIn"):
        raise unsupported(f"{how} ({field.column})")
    bound = number(texts[0])
    if how not in ORDERS:
        return Test(field, field.cut(bound, True), field.cut(bound, False))
    cut = field.cut(bound, how in ("lessThan", "greaterOrEqual"))
    return Test(field, high=cut) if how.startswith("less") else Test(field, low=cut)


def _union(tests: list[Test]) -> Test | bool:
    ranges = sorted((test.low, test.high) for test in tests if test.low < test.high)
    if not ranges:
        return False
    start, end = ranges[0]
    for low, high in ranges:
        if low > end:
            raise no_cut(tests[0].field)
        end = max(end, high)
    return Test(tests[0].field, start, end)
