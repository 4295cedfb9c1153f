"""Make a model's fields into a command's options."""

from collections.abc import Callable, Collection
from typing import Any, TypeVar

import click
from pydantic import BaseModel
from pydantic_core import from_json

from webapp.actions.fields import Field, M, fields, parse, split_list

C = TypeVar("C", bound=Callable[..., Any])
METAVARS = {"flag": "yes|no", "whole": "N", "number": "X", "objects": "JSON"}


def options_of(model: type[BaseModel], commas: Collection[str] = ()) -> Callable[[C], C]:
    """A list is given by repeating its option. Those in `commas` may also have commas between their items."""

    def decorate(command: C) -> C:
        for field in reversed(fields(model).values()):
            command = _option(field, field.name in commas)(command)
        return command

    return decorate


def _option(field: Field, commas: bool) -> Callable[[C], C]:
    many = field.kind in ("texts", "objects")
    described = field.description + (" Repeat it for more." if many and not commas else "")
    if field.default not in (None, []):
        described += f" [default: {field.default}]"
    return click.option(
        f"--{field.name.replace('_', '-')}",
        multiple=many,
        type=(lambda text: from_json(text)) if field.kind == "objects" else str,
        metavar="A,B" if commas else "|".join(field.choices) or METAVARS.get(field.kind, "TEXT"),
        callback=(lambda _c, _p, texts: [item for t in texts for item in split_list(t)]) if commas else None,
        help=described,
    )


def build(model: type[M], options: dict[str, Any]) -> M:
    """The model, from those of its options that were given."""
    return parse(
        model, {name: options[name] for name in model.model_fields if options.get(name) not in (None, (), [])}
    )
