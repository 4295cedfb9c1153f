"""Parse a PMML document, and read the attributes of its elements."""

import math
import re
from typing import TypeVar
from xml.etree.ElementTree import Element

from defusedxml import DefusedXmlException, ElementTree
from pydantic import TypeAdapter, ValidationError

from gaintree.errors import Refusal
from gaintree.formats.given import contradictory
from gaintree.formats.pmml.writer import EXTENDER
from gaintree.i18n import _
from gaintree.tables.readers.encoding import to_utf8
from gaintree.tables.values.spelling import excerpt

T = TypeVar("T")
# The parser copies a namespace into the name of every element.
_LONG_NAMESPACE = re.compile(r"""\sxmlns[^=\s]*+\s*+=\s*+(?:"[^"]{200}|'[^']{200})""")
_DECLARED = re.compile(rb"""\s*<\?xml[^>]{0,80}encoding=["']([\w.-]{1,40})""")
_ARRAY_ITEM = re.compile(r'"((?:\\"|[^"])*+)"?|(\S+)')


def unsupported(what: str) -> Refusal:
    return Refusal(_("This PMML uses {what}, which gaintree cannot follow.").format(what=excerpt(what, 120)))


def lacks(element: Element, what: str) -> Refusal:
    message = _("In this PMML, a {element} has no {what}.")
    return Refusal(message.format(element=excerpt(element.tag), what=what))


def _decoded(content: bytes) -> str:
    """Pasted text is UTF-8 whatever it declares, so that is tried first."""
    try:
        return to_utf8(content, "utf-8")[0].decode()
    except Refusal:
        declared = _DECLARED.match(content)
        return to_utf8(content, declared[1].decode() if declared else None)[0].decode()


def parse(content: bytes) -> Element:
    """The root, with no namespace in any tag, since each version of PMML has its own."""
    text = _decoded(content).lstrip("\ufeff \t\r\n")
    if _LONG_NAMESPACE.search(text):
        raise unsupported("xmlns")
    try:
        root: Element = ElementTree.fromstring(text, forbid_dtd=True)
    except DefusedXmlException as error:
        raise unsupported("DOCTYPE") from error
    except ElementTree.ParseError as error:
        message = _("This PMML is cut short or is not well-formed XML, on line {line}.")
        raise Refusal(message.format(line=error.position[0])) from error
    for element in root.iter():
        element.tag = element.tag.rpartition("}")[2]
    return root


def child(element: Element, tag: str) -> Element:
    if (found := element.find(tag)) is None:
        raise lacks(element, tag)
    return found


def parts(element: Element) -> list[Element]:
    """The children that mean something to every reader."""
    return [part for part in element if part.tag != "Extension"]


def attribute(element: Element, name: str) -> str:
    if (found := element.get(name)) is None:
        raise lacks(element, name)
    return found


def number(text: str) -> float:
    try:
        found = float(text)
    except ValueError:
        found = math.nan
    if not math.isfinite(found):
        raise Refusal(_("This PMML has “{text}” where a number belongs.").format(text=excerpt(text)))
    return found


def amount(element: Element, name: str) -> float | None:
    """A count or a probability, if the element has it."""
    if (text := element.get(name)) is None:
        return None
    if not 0 <= (found := number(text)) <= 1e18:
        raise contradictory()
    return found


def items(array: Element) -> list[str]:
    """Spaces part them, and quotation marks hold one together."""
    return [bare or quoted.replace('\\"', '"') for quoted, bare in _ARRAY_ITEM.findall(array.text or "")]


def extension(element: Element, name: str, form: TypeAdapter[T]) -> T | None:
    """What our own writer added to an element."""
    for found in element.findall("Extension"):
        if (found.get("extender"), found.get("name")) == (EXTENDER, name):
            try:
                return form.validate_json(attribute(found, "value"))
            except ValidationError as error:
                raise contradictory() from error
    return None
