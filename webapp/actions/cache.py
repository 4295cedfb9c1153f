"""A bounded memory of things that never change. A key starts with the id of the table or tree it tells of."""

import threading
from collections.abc import Callable, Hashable
from contextlib import suppress
from dataclasses import fields, is_dataclass
from typing import Any, TypeVar, cast

import numpy as np
from cachetools import LRUCache, cached
from pydantic import BaseModel

T = TypeVar("T")
Key = tuple[Hashable, ...]
ENTRY_BYTES = 500  # for a key, and the cache's own records


class Memory:
    def __init__(self, most_bytes: int) -> None:
        self._lock = threading.Condition()
        self._things: LRUCache[Any, Any] = LRUCache(most_bytes, lambda thing: ENTRY_BYTES + _size(thing))
        once = cached(self._things, key=lambda key, _make: key, condition=self._lock)
        self._once = once(lambda _key, make: make())

    def once(self, key: Key, make: Callable[[], T]) -> T:
        """Make a thing once, however many ask for it at the same time."""
        return cast(T, self._once(key, make))

    def get(self, key: Key) -> object:
        with self._lock:
            return self._things.get(key)

    def put(self, key: Key, thing: object) -> None:
        with self._lock, suppress(ValueError):  # it is larger than the whole memory
            self._things[key] = thing

    def ids(self) -> set[str]:
        with self._lock:
            return {key[0] for key in self._things}

    def forget(self, ids: set[str]) -> None:
        with self._lock:
            for key in [key for key in self._things if key[0] in ids]:
                del self._things[key]


def _size(value: object) -> int:
    """Roughly, in bytes."""
    if isinstance(value, np.ndarray):
        return value.nbytes + 100
    if isinstance(value, bytes | str):
        return len(value) + 60
    if isinstance(value, tuple | list):
        sampled = value[:: len(value) // 100 + 1]
        return sum(map(_size, sampled)) * len(value) // max(len(sampled), 1)
    if isinstance(value, dict):
        return _size(list(value.values()))
    if is_dataclass(value):
        return sum(_size(getattr(value, field.name)) for field in fields(value))
    return _size(vars(value)) if isinstance(value, BaseModel) else 60
