"""Run long work in a thread, so that the calling one can show its progress and answer Ctrl+C at once."""

import sys
from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError, ThreadPoolExecutor, wait
from contextlib import contextmanager, nullcontext
from contextvars import copy_context
from html import escape
from importlib import import_module
from typing import TypeVar

from gaintree.engine.progress import NO_DEADLINE, Progress
from gaintree.errors import out_of_memory
from gaintree.wording.stderr import Advance, progress_bar, terminal_bar

T = TypeVar("T")
POLL_SECONDS = 0.1


def run(label: str | None, work: Callable[[Progress], T]) -> T:
    """Without a label there is no bar. Work that is interrupted ends by itself at its next report."""
    done, abandoned = 0.0, False

    def listener(share: float) -> None:
        nonlocal done
        if abandoned:
            raise CancelledError
        done = share

    bar = _notebook_bar if _in_notebook() else terminal_bar
    pool = ThreadPoolExecutor(1)
    try:
        with progress_bar(label, bar) if label else nullcontext(NO_DEADLINE) as shown:
            future = pool.submit(copy_context().run, work, Progress(listener))
            while wait([future], POLL_SECONDS).not_done:
                shown.report(done)
            return future.result()
    except MemoryError:
        raise out_of_memory() from None
    finally:
        abandoned = True
        pool.shutdown(wait=False)


def _in_notebook() -> bool:
    ipython = sys.modules.get("IPython")
    return ipython is not None and hasattr(ipython.get_ipython(), "kernel")


@contextmanager
def _notebook_bar(label: str) -> Iterator[Advance]:
    """It leaves nothing behind."""

    def bar(percent: int) -> dict[str, str]:
        html = f'<label>{escape(label)} <progress max="100" value="{percent}"></progress> {percent}%</label>'
        return {"text/html": html, "text/plain": f"{label} {percent}%"}

    handle = import_module("IPython.display").display(bar(0), raw=True, display_id=True)
    try:
        yield lambda percent: handle.update(bar(percent), raw=True)
    finally:
        handle.update({"text/html": "", "text/plain": ""}, raw=True)
