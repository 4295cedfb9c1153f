"""Store a dataclass as JSON and, for its arrays, NumPy's own archive. Nothing is pickled."""

import io
import json
from dataclasses import fields
from functools import cache
from typing import Any, TypeVar, get_type_hints
from zipfile import BadZipFile

import numpy as np
from pydantic import TypeAdapter

from webapp.storage.database import damaged

T = TypeVar("T")


@cache
def _adapter(kind: type, field: str) -> TypeAdapter[Any]:
    return TypeAdapter(get_type_hints(kind)[field])


def encode(value: Any, without: str = "") -> tuple[str, bytes]:
    facts, arrays, kind = {}, {}, type(value)
    for name in (field.name for field in fields(value) if field.name != without):
        part = getattr(value, name)
        if isinstance(part, np.ndarray):
            arrays[name] = part
        else:
            facts[name] = _adapter(kind, name).dump_python(part, mode="json")  # type: ignore[arg-type]
    archive = io.BytesIO()
    np.savez(archive, allow_pickle=False, **arrays)
    return json.dumps(facts), archive.getvalue()


def unpack(facts: str, arrays: bytes | None) -> tuple[dict[str, Any], dict[str, Any]]:
    """SQLite does not check what a long value holds, so damage to one shows only here."""
    try:
        if not arrays:
            return json.loads(facts), {}
        with np.load(io.BytesIO(arrays), allow_pickle=False) as archive:
            return json.loads(facts), dict(archive)
    except (ValueError, EOFError, BadZipFile) as error:
        raise damaged() from error


def decode(kind: type[T], facts: str, arrays: bytes | None = None, **parts: Any) -> T:
    plain, archived = unpack(facts, arrays)
    for name, part in plain.items():
        parts[name] = _adapter(kind, name).validate_python(part)  # type: ignore[arg-type]
    return kind(**parts | archived)
