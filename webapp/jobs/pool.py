"""Workers on this machine, each in a process that can be ended."""

import multiprocessing
import os
import threading
from collections.abc import Callable
from concurrent.futures import Future
from concurrent.futures.process import BrokenProcessPool
from typing import Any

import psutil
from pebble import ProcessExpired, ProcessPool

from webapp.settings import Settings

TOO_LARGE = 77  # the exit status of a worker that passed its limit on memory
WATCH_SECONDS = 0.1


class Pool:
    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._lock = threading.Lock()
        self._pool: ProcessPool | None = None

    def start(self, function: Callable[..., None], *args: object) -> Future[None]:
        """Cancelling the future ends the process."""
        with self._lock:
            if self._pool is None or not self._pool.active:  # Pebble gives up when an idle worker is killed
                self.close()
                context: Any = multiprocessing.get_context("spawn")
                limit = self._settings.job_megabytes << 20
                self._pool = ProcessPool(
                    self._settings.workers, initializer=_prepare, initargs=[limit], context=context
                )
            future: Future[None] = self._pool.schedule(function, list(args))
            return future

    def failure(self, future: Future[None]) -> BaseException | None:
        """What a job that has ended must be refused for. None if it was done, or only cut off."""
        error = None if future.cancelled() else future.exception()
        if isinstance(error, ProcessExpired):
            return MemoryError() if error.exitcode == TOO_LARGE else None
        return None if isinstance(error, BrokenProcessPool) else error

    def close(self) -> None:
        if self._pool:
            self._pool.stop()  # type: ignore[no-untyped-call]
            self._pool.join()


def _prepare(most_bytes: int) -> None:
    """A worker gives way to requests, keeps to its memory, and does not outlive a server that is killed.

    The memory in use is watched, since a limit on address space would count what libraries only reserve.
    """
    if hasattr(os, "nice"):
        os.nice(19)

    def watch() -> None:
        parent, worker = multiprocessing.parent_process(), psutil.Process()
        while parent and parent.is_alive():
            parent.join(WATCH_SECONDS)
            if worker.memory_info().rss > most_bytes:
                os._exit(TOO_LARGE)
        os._exit(1)

    threading.Thread(target=watch, daemon=True).start()
