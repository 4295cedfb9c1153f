"""One server's settings, database and memory."""

import threading
from collections.abc import Callable, Hashable
from dataclasses import fields, is_dataclass
from typing import Any, TypeVar, cast

import numpy as np
from cachetools import LRUCache, cached
from pydantic import BaseModel

from webapp.engine.pace import Pace
from webapp.figures import style
from webapp.i18n import language
from webapp.jobs import Jobs
from webapp.settings import Settings
from webapp.storage.database import Database

T = TypeVar("T")


class Site:
    jobs: Jobs  # only in the server; a worker starts no jobs
    # Only in a job on a cluster: has other workers run a task, once for each of several arguments.
    spread: Callable[[str, list[dict[str, Any]], Pace], list[bytes]] | None = None

    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self.visitor: Callable[[], str | None] = lambda: None  # names the browser that is asking
        self.database = Database(settings.home, settings.database, settings.quota_megabytes * 10**6)
        self._lock = threading.Condition()
        self._memory: LRUCache[Any, Any] = LRUCache(settings.cache_megabytes << 20, _size)
        remembering = cached(self._memory, key=lambda key, _make: key, condition=self._lock)
        self._remembered = remembering(lambda _key, make: make())

    def remember(self, key: tuple[Hashable, ...], make: Callable[[], T]) -> T:
        """Make a thing once, however many ask for it at the same time. Tables and trees never change.

        A key starts with the id of the table or the tree that the thing tells of.
        """
        return cast(T, self._remembered(key, make))

    def remember_worded(self, key: tuple[Hashable, ...], make: Callable[[], T]) -> T:
        """For a thing that holds words or figures: once for each language, and each style of writing them."""
        return self.remember((*key, language.get(), style.get()), make)

    def remembered_ids(self) -> set[str]:
        with self._lock:
            return {key[0] for key in self._memory}

    def forget(self, ids: set[str]) -> None:
        with self._lock:
            for key in [key for key in self._memory if key[0] in ids]:
                del self._memory[key]


def _size(value: object) -> int:
    """Roughly, in bytes."""
    if isinstance(value, np.ndarray):
        return value.nbytes + 100
    if isinstance(value, bytes | str):
        return len(value) + 60
    if isinstance(value, tuple | list):
        sampled = value[:: len(value) // 100 + 1]
        return sum(map(_size, sampled)) * len(value) // max(len(sampled), 1)
    if is_dataclass(value):
        return sum(_size(getattr(value, field.name)) for field in fields(value))
    return sum(map(_size, vars(value).values())) if isinstance(value, BaseModel) else 60
