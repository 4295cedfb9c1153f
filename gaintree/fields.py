"""Describe a model's fields for forms and options, and put its validation errors into words."""

import csv
from collections.abc import Mapping
from dataclasses import dataclass
from types import NoneType, UnionType
from typing import Any, Literal, TypeVar, Union, get_args, get_origin

from pydantic import BaseModel, ValidationError
from pydantic_core import ErrorDetails

from gaintree.errors import Refusal
from gaintree.i18n import _
from gaintree.terms import on_page, term

M = TypeVar("M", bound=BaseModel)
Kind = Literal["flag", "whole", "number", "text", "choice", "texts", "objects"]
SIMPLE_KINDS: dict[Any, Kind] = {bool: "flag", int: "whole", float: "number"}


@dataclass(frozen=True)
class Field:
    name: str
    kind: Kind
    title: str
    description: str
    choices: tuple[str, ...]
    default: Any


def fields(model: type[BaseModel]) -> dict[str, Field]:
    found = {}
    for name, info in model.model_fields.items():
        kind: Kind
        hint: Any = info.annotation
        if get_origin(hint) in (Union, UnionType):
            hint = next(part for part in get_args(hint) if part is not NoneType)
        if get_origin(hint) is list:
            kind = "texts" if get_args(hint) == (str,) else "objects"
        else:
            kind = "choice" if get_origin(hint) is Literal else SIMPLE_KINDS.get(hint, "text")
        choices = get_args(hint) if kind == "choice" else ()
        found[name] = Field(name, kind, info.title or name, info.description or "", choices, info.default)
    return found


def split_list(text: str) -> list[str]:
    """Items between commas. One that holds a comma is written in double quotes."""
    line = " ".join(text.splitlines()).replace("，", ",")
    try:
        return [item.strip() for item in next(csv.reader([line], skipinitialspace=True), [])]
    except csv.Error as error:
        raise Refusal(_("This list is too long to read.")) from error


def parse(model: type[M], given: Mapping[str, Any]) -> M:
    """On a page, a refusal calls a field what a form calls it."""
    try:
        return model(**given)
    except ValidationError as error:
        raise refusal(error, fields(model) if on_page() else None) from error


def refusal(error: ValidationError, form: Mapping[str, Field] | None = None) -> Refusal:
    first = error.errors()[0]
    place = ".".join(map(str, first["loc"])) or _("The request")
    details = {"place": place, "cause": first["msg"], **first.get("ctx", {})}
    if field := (form or {}).get(place):
        details["place"] = _("“{text}”").format(text=_(field.title))
        details["expected"] = _(" or ").join(map(term, field.choices))
    return Refusal(_wording(first).format(**details), place)


def _wording(error: ErrorDetails) -> str:
    number, whole = _("{place} must be a number."), _("{place} must be a whole number.")
    return {
        "missing": _("{place} is required."),
        "extra_forbidden": _("There is no field {place}."),
        "float_parsing": number,
        "float_type": number,
        "finite_number": number,
        "int_parsing": whole,
        "int_type": whole,
        "int_from_float": whole,
        "greater_than": _("{place} must be more than {gt:g}."),
        "greater_than_equal": _("{place} must be at least {ge:g}."),
        "less_than": _("{place} must be less than {lt:g}."),
        "less_than_equal": _("{place} must be at most {le:g}."),
        "literal_error": _("{place} must be {expected}."),
        "list_type": _("{place} must be a list."),
        "string_type": _("{place} must be text."),
        "bool_parsing": _("{place} must be yes or no."),
        "string_pattern_mismatch": _("{place} must be width:N or frequency:N with N from 2 to 999, or mdl."),
        "model_type": _("{place} must be a JSON object."),
    }.get(error["type"], "{place}: {cause}.")
