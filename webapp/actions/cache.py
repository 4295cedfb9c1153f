"""An LRU cache for tables, trees and the costly results that follow from them.

These never change, so an entry never goes stale. A key starts with the id of its table or tree, by which the
entry is evicted on deletion. The cache knows nothing of who may see what: callers check access first.
"""

import threading
from collections.abc import Callable, Hashable
from dataclasses import fields, is_dataclass
from typing import Any, TypeVar, cast

import numpy as np
from cachetools import LRUCache, cached
from pydantic import BaseModel

from gaintree.formatting import style
from gaintree.i18n import language

T = TypeVar("T")
Key = tuple[Hashable, ...]
ENTRY_BYTES = 500  # for a key, and the cache's own records


class Cache:
    def __init__(self, max_bytes: int) -> None:
        self._lock = threading.Condition()
        self._entries: LRUCache[Any, Any] = LRUCache(max_bytes, lambda value: ENTRY_BYTES + _size(value))
        memoize = cached(self._entries, key=lambda key, _compute: key, condition=self._lock)
        self._get = memoize(lambda _key, compute: compute())

    def get(self, key: Key, compute: Callable[[], T]) -> T:
        """On a miss, one thread computes the value, and the others that want it wait."""
        return cast(T, self._get(key, compute))

    def get_localized(self, key: Key, compute: Callable[[], T]) -> T:
        """For a value that holds words or figures: an entry for each language and each style of figures."""
        return self.get((*key, language.get(), style.get()), compute)

    def ids(self) -> set[str]:
        with self._lock:
            return {key[0] for key in self._entries}

    def evict(self, ids: set[str]) -> None:
        with self._lock:
            for key in [key for key in self._entries if key[0] in ids]:
                del self._entries[key]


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
