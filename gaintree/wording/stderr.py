"""Notes and a progress bar on standard error, for the commands and the library."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager

import click

from gaintree.engine.progress import Progress
from gaintree.i18n import _
from gaintree.wording.terminal import one_line

QUIET_SECONDS = 0.4  # work that ends sooner shows no bar
Advance = Callable[[int], None]  # hears the percentage that is done
Bar = Callable[[str], AbstractContextManager[Advance]]


def tell(*notes: object) -> None:
    for note in notes:
        click.echo(one_line(str(note)), err=True)


@contextmanager
def terminal_bar(label: str) -> Iterator[Advance]:
    with click.progressbar(length=100, label=label, file=sys.stderr) as bar:
        yield lambda percent: bar.update(percent - bar.pos)


@contextmanager
def progress_bar(label: str, bar: Bar = terminal_bar) -> Iterator[Progress]:
    from gaintree.engine.kernels import compiler

    started = time.monotonic()
    advance: Advance | None = None
    shown, told = 0, False

    def compiling(_now: bool) -> None:
        nonlocal told
        if not told:
            tell(_("Compiling the engine. This happens once, and takes up to a minute."))
        told = True

    with compiler.watching(compiling), ExitStack() as stack:

        def progress(share: float) -> None:
            nonlocal advance, shown
            if advance is None and time.monotonic() - started > QUIET_SECONDS:
                advance = stack.enter_context(bar(label))
            if advance is not None and int(100 * share) > shown:
                advance(shown := int(100 * share))

        yield Progress(progress)
        if advance is not None:
            progress(1)
