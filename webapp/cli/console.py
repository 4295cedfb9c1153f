"""Results go to standard output or a file. Notes and progress are in gaintree/wording/stderr.py."""

from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING

import click

from gaintree.wording.terminal import one_line

if TYPE_CHECKING:
    from pydantic import BaseModel


def emit(result: str | bytes, output: Path | None = None) -> None:
    """In UTF-8, whatever the system's encoding."""
    content = result.encode() if isinstance(result, str) else result
    if output:
        output.write_bytes(content)
    else:
        click.echo(content, nl=False)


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
