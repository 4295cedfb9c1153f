"""Make a model's fields into a command's options."""

from collections.abc import Callable, Collection
from typing import Any, TypeVar

import click
from pydantic import BaseModel
from pydantic_core import from_json

from gaintree.fields import Field, M, fields, parse, split_list

C = TypeVar("C", bound=Callable[..., Any])
METAVARS = {"flag": "yes|no", "whole": "N", "number": "X", "objects": "JSON"}


def options_of(
    model: type[BaseModel],
    commas: Collection[str] = (),
    repeated: Collection[str] = (),
    files: Collection[str] = (),
) -> Callable[[C], C]:
    """A list is given by repeating its option. Those in `commas` may also have commas between their items."""

    def decorate(command: C) -> C:
        for name, field in reversed(fields(model).items()):
            many = field.kind in ("texts", "objects") or name in repeated
            described = field.description + (" Repeat it for more." if many and name not in commas else "")
            if field.default not in (None, []):
                described += f" [default: {field.default}]"
            traits = _traits(field, name in commas, name in files)
            command = click.option(f"--{name.replace('_', '-')}", multiple=many, help=described, **traits)(
                command
            )
        return command

    return decorate


def _traits(field: Field, commas: bool, file: bool) -> dict[str, Any]:
    if file:
        return {"type": click.File("rb"), "metavar": "FILE"}
    if commas:
        return {
            "metavar": "A,B",
            "callback": lambda _c, _p, texts: [item for t in texts for item in split_list(t)],
        }
    kind = (lambda text: from_json(text)) if field.kind == "objects" else str
    return {"type": kind, "metavar": "|".join(field.choices) or METAVARS.get(field.kind, "TEXT")}


def given(model: type[BaseModel], options: dict[str, Any]) -> dict[str, Any]:
    """Those of a model's options that were given."""
    return {name: options[name] for name in model.model_fields if options.get(name) not in (None, (), [])}


def build(model: type[M], options: dict[str, Any]) -> M:
    return parse(model, given(model, options))
