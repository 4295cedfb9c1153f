"""One server's settings, database, cache and job queue."""

from collections.abc import Callable
from typing import Any, TypeVar

from gaintree.engine.progress import Progress
from gaintree.errors import NotFound
from webapp.actions.cache import Cache, Key
from webapp.jobs.queue import JobQueue
from webapp.settings import Settings
from webapp.storage.database import Database

T = TypeVar("T")


class Site:
    jobs: JobQueue  # only in the server; a worker starts no jobs
    # Only in a job on a cluster: has other workers run a task, once for each of several arguments.
    map_on_cluster: Callable[[str, list[dict[str, Any]], Progress], list[bytes]] | None = None

    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self.visitor: Callable[[], str | None] = lambda: None  # names the browser that is asking
        self.database = Database(settings.home, settings.database, settings.quota_megabytes * 10**6)
        self.cache = Cache(settings.cache_megabytes << 20)

    def load(self, key: Key, read: Callable[[Database, str], T | None], missing: Callable[[], NotFound]) -> T:
        """What is stored under the key's id, through the cache."""

        def from_storage() -> T:
            found = read(self.database, str(key[0]))
            if found is None:
                raise missing()
            return found

        return self.cache.get(key, from_storage)
