"""How long work reports on itself, and how it is stopped."""

import time
from collections.abc import Callable
from contextvars import ContextVar
from dataclasses import dataclass

QUICK_SECONDS = 1.0
LEAST_SECONDS = 0.2  # for each piece, so that a textbook's tree needs no job after a slow start
# When the present request's turn came. All its work shares one deadline, however many pieces it has.
request_start: ContextVar[float | None] = ContextVar("request_start", default=None)


class NotQuick(Exception):
    """The work was to be done only if it was quick, and it is not."""


@dataclass(frozen=True)
class Pace:
    listener: Callable[[float], None] | None = None  # hears the share that is done, and may raise to stop it
    deadline: float | None = None  # set for work that a request is waiting for

    @classmethod
    def hurried(cls) -> "Pace":
        now = time.monotonic()
        return cls(deadline=max((request_start.get() or now) + QUICK_SECONDS, now + LEAST_SECONDS))

    @property
    def quick(self) -> bool:
        return self.deadline is not None

    def report(self, share: float) -> None:
        if self.deadline is not None and time.monotonic() > self.deadline:
            raise NotQuick
        if self.listener:
            self.listener(share)

    def expect(self, small: bool) -> None:
        """Give up at once on work that is known not to be quick."""
        if self.quick and not small:
            raise NotQuick

    def part(self, number: int, parts: int) -> "Pace":
        """The pace of one of several equal parts of the work, which starts now."""
        self.report(number / parts)
        listener = self.listener
        return Pace(listener and (lambda share: listener((number + share) / parts)), self.deadline)


UNHURRIED = Pace()
