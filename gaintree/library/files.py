"""Take the bytes of a file that is given as a path, as bytes, as an open file or as pasted text."""

import os
from pathlib import Path
from typing import Any, NamedTuple

from gaintree.errors import Refusal
from gaintree.i18n import _


class File(NamedTuple):
    name: str
    content: bytes


def file_of(source: Any, pasted: str = "\n") -> File | None:
    """None for what is no file. A string is pasted text if it has a sign of `pasted` and names no file."""
    if isinstance(source, File):
        return source
    if isinstance(source, str) and any(sign in source for sign in pasted) and not os.path.isfile(source):  # noqa: PTH113 (Path.is_file raises for a long text)
        return File("pasted.txt", source.encode(errors="replace"))
    if isinstance(source, str | os.PathLike):
        try:
            return File(Path(source).name, Path(source).expanduser().read_bytes())
        except (OSError, ValueError, RuntimeError) as error:
            raise _unreadable(source, error) from None
    if isinstance(source, bytes | bytearray):
        return File("pasted.txt", bytes(source))
    if callable(getattr(type(source), "read", None)):
        try:
            content = source.read()
        except (OSError, ValueError) as error:  # it is closed, or was opened with the wrong encoding
            raise _unreadable(getattr(source, "name", type(source).__name__), error) from None
        return file_of(content.encode(errors="replace") if isinstance(content, str) else content)
    return None


def _unreadable(path: object, error: Exception) -> Refusal:
    message = _("Cannot read the file “{path}”: {cause}.")
    return Refusal(message.format(path=path, cause=getattr(error, "strerror", None) or error))


def write(path: Path, content: bytes) -> None:
    try:
        path.expanduser().write_bytes(content)
    except (OSError, ValueError, RuntimeError) as error:
        message = _("Cannot write the file “{path}”: {cause}.")
        raise Refusal(message.format(path=path, cause=getattr(error, "strerror", error))) from None
