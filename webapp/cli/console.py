"""Results go to standard output or a file; notes and progress go to standard error."""

import sys
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any

import click
from pydantic import BaseModel

from webapp.engine.pace import Pace
from webapp.render.text import one_line

QUIET_SECONDS = 0.4  # work that ends sooner shows no bar


def tell(*notes: object) -> None:
    for note in notes:
        click.echo(one_line(str(note)), err=True)


def emit(result: str | bytes | BaseModel, output: Path | None = None) -> None:
    """In UTF-8, whatever the system's encoding."""
    if isinstance(result, BaseModel):
        result = result.model_dump_json() + "\n"
    content = result.encode() if isinstance(result, str) else result
    if output:
        output.write_bytes(content)
    else:
        click.echo(content, nl=False)


@contextmanager
def progress_bar(label: str) -> Iterator[Pace]:
    started = time.monotonic()
    bar: Any = None
    with ExitStack() as stack:

        def progress(share: float) -> None:
            nonlocal bar
            if bar is None and time.monotonic() - started > QUIET_SECONDS:
                bar = stack.enter_context(click.progressbar(length=100, label=label, file=sys.stderr))
            if bar is not None and int(100 * share) > bar.pos:
                bar.update(int(100 * share) - bar.pos)

        yield Pace(progress)
        if bar is not None:
            progress(1)
