"""Notes are stored as a code with arguments, and put into words when they are shown."""

from collections.abc import Callable
from dataclasses import dataclass
from inspect import signature
from typing import Any, ParamSpec

P = ParamSpec("P")
_wordings: dict[str, Callable[..., str]] = {}


@dataclass(frozen=True)
class Note:
    code: str
    args: dict[str, Any]  # plain JSON values

    def __str__(self) -> str:
        return _wordings[self.code](**self.args)

    def as_json(self) -> dict[str, Any]:
        return {"code": self.code, "message": str(self), "args": self.args}


def note(wording: Callable[P, str]) -> Callable[P, Note]:
    """Turn a function that words a note into one that makes it.

    The function's name is the note's code. Stored tables and trees hold that code and the names of the
    arguments, so neither may change without a migration.
    """
    code = wording.__name__.replace("_", "-")
    _wordings[code] = wording
    parameters = signature(wording)

    def make(*args: P.args, **kwargs: P.kwargs) -> Note:
        return Note(code, dict(parameters.bind(*args, **kwargs).arguments))

    return make
