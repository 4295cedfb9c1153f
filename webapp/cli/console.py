"""Results go to standard output or a file; notes and progress go to standard error."""

import sys
import time
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from gaintree.engine.progress import Progress
from gaintree.i18n import _
from gaintree.wording.terminal import one_line

if TYPE_CHECKING:
    from pydantic import BaseModel

QUIET_SECONDS = 0.4  # work that ends sooner shows no bar


def tell(*notes: object) -> None:
    for note in notes:
        click.echo(one_line(str(note)), err=True)


def emit(result: str | bytes, output: Path | None = None) -> None:
    """In UTF-8, whatever the system's encoding."""
    content = result.encode() if isinstance(result, str) else result
    if output:
        output.write_bytes(content)
    else:
        click.echo(content, nl=False)


@contextmanager
def progress_bar(label: str) -> Iterator[Progress]:
    from gaintree.engine.kernels import compiler

    started = time.monotonic()
    bar: Any = None
    told = False

    def compiling(_now: bool) -> None:
        nonlocal told
        if not told:
            tell(_("Compiling the engine. This happens once, and takes up to a minute."))
        told = True

    with compiler.watching(compiling), ExitStack() as stack:

        def progress(share: float) -> None:
            nonlocal bar
            if bar is None and time.monotonic() - started > QUIET_SECONDS:
                bar = stack.enter_context(click.progressbar(length=100, label=label, file=sys.stderr))
            if bar is not None and int(100 * share) > bar.pos:
                bar.update(int(100 * share) - bar.pos)

        yield Progress(progress)
        if bar is not None:
            progress(1)


def emit_each(results: Mapping[str, "str | BaseModel"], as_json: bool) -> None:
    """By target. Several texts each get a heading, and several JSON documents make a list."""
    parts = [one if isinstance(one, str) else one.model_dump_json() + "\n" for one in results.values()]
    if len(parts) == 1:
        emit(parts[0])
    elif as_json:
        emit(f"[{','.join(parts)}]\n")
    else:
        emit(
            "\n".join(
                f"== {one_line(target)} ==\n{part}" for target, part in zip(results, parts, strict=True)
            )
        )
