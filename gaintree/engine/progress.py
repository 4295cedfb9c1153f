"""Progress reports from long work, and its deadline or cancellation."""

import time
from collections.abc import Callable
from dataclasses import dataclass


class DeadlineExceeded(Exception):
    """The work has passed its deadline, or is sure to."""


@dataclass(frozen=True)
class Progress:
    """Handed down through long work, which calls `report` now and then so that it can be stopped."""

    listener: Callable[[float], None] | None = None  # hears the share that is done, and may raise to stop it
    deadline: float | None = None  # set for work that a request is waiting for

    @property
    def has_deadline(self) -> bool:
        return self.deadline is not None

    def report(self, share: float) -> None:
        if self.deadline is not None and time.monotonic() > self.deadline:
            raise DeadlineExceeded
        if self.listener:
            self.listener(share)

    def require_small(self, small: bool) -> None:
        """Under a deadline, give up at once on work that is not small."""
        if self.has_deadline and not small:
            raise DeadlineExceeded

    def part(self, number: int, parts: int) -> "Progress":
        """For one of several equal parts of the work, which starts now."""
        self.report(number / parts)
        listener = self.listener
        return Progress(listener and (lambda share: listener((number + share) / parts)), self.deadline)


NO_DEADLINE = Progress()
