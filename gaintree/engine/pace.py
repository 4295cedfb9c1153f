"""Progress reports from long work, and its deadline or cancellation."""

import time
from collections.abc import Callable
from dataclasses import dataclass


class NotQuick(Exception):
    """The work has passed its deadline, or is sure to."""


@dataclass(frozen=True)
class Pace:
    """Handed down through long work, which calls `report` now and then so that it can be stopped."""

    listener: Callable[[float], None] | None = None  # hears the share that is done, and may raise to stop it
    deadline: float | None = None  # set for work that a request is waiting for

    @property
    def quick(self) -> bool:
        return self.deadline is not None

    def report(self, share: float) -> None:
        if self.deadline is not None and time.monotonic() > self.deadline:
            raise NotQuick
        if self.listener:
            self.listener(share)

    def expect(self, small: bool) -> None:
        """Under a deadline, give up at once on work that is not small."""
        if self.quick and not small:
            raise NotQuick

    def part(self, number: int, parts: int) -> "Pace":
        """For one of several equal parts of the work, which starts now."""
        self.report(number / parts)
        listener = self.listener
        return Pace(listener and (lambda share: listener((number + share) / parts)), self.deadline)


UNHURRIED = Pace()
