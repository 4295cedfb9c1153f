"""Note what a piece of work found out about things that may change, to know for how long its result is true.

Any other use of the database leaves the notes incomplete, so a read that nobody thought of is never trusted.
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field
from functools import partial, wraps
from typing import NamedTuple, ParamSpec, TypeVar

P = ParamSpec("P")
T = TypeVar("T")


class Question(NamedTuple):
    text: str
    ask: Callable[[], object]

    def statement(self, answer: object) -> str:
        return f"{self.text} is {answer!r}"


@dataclass
class Grounds:
    facts: dict[str, Question] = field(default_factory=dict)  # by their statements, in the order of asking
    complete: bool = True


_grounds: ContextVar[Grounds | None] = ContextVar("grounds", default=None)


@contextmanager
def noting(grounds: Grounds | None) -> Iterator[None]:
    token = _grounds.set(grounds)
    try:
        yield
    finally:
        _grounds.reset(token)


settled = partial(noting, None)  # for reading what never changes


def fact(function: Callable[P, T]) -> Callable[P, T]:
    """For a cheap function that may be asked again, and whose arguments and answer `repr` shows in full."""

    @wraps(function)
    def noted(*args: P.args, **kwargs: P.kwargs) -> T:
        grounds = _grounds.get()
        if grounds is None:
            return function(*args, **kwargs)
        text = f"{function.__module__}.{function.__qualname__}{args!r}{kwargs!r}"
        question = Question(text, partial(function, *args, **kwargs))
        with settled():
            answer = function(*args, **kwargs)
        grounds.facts[question.statement(answer)] = question
        return answer

    return noted


def note_other_use(*_event: object) -> None:
    if grounds := _grounds.get():
        grounds.complete = False
