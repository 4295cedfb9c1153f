"""One server's settings, database and memory."""

from collections.abc import Callable
from typing import Any, TypeVar

from gaintree.engine.pace import Pace
from gaintree.errors import NotFound
from gaintree.figures import style
from gaintree.i18n import language
from webapp.actions.cache import Key, Memory
from webapp.jobs import Jobs
from webapp.settings import Settings
from webapp.storage.database import Database
from webapp.storage.facts import settled

T = TypeVar("T")
ANSWERS_SHARE = 1 / 8  # of the memory for tables and trees


class Site:
    jobs: Jobs  # only in the server; a worker starts no jobs
    # Only in a job on a cluster: has other workers run a task, once for each of several arguments.
    spread: Callable[[str, list[dict[str, Any]], Pace], list[bytes]] | None = None

    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self.visitor: Callable[[], str | None] = lambda: None  # names the browser that is asking
        self.database = Database(settings.home, settings.database, settings.quota_megabytes * 10**6)
        self._memory = Memory(settings.cache_megabytes << 20)
        # Apart, so that no run of addresses pushes a large table out.
        self.answers = Memory(int((settings.cache_megabytes << 20) * ANSWERS_SHARE))

    def remember(self, key: Key, make: Callable[[], T]) -> T:
        """For a thing that follows from a table or a tree, whoever asks and whenever."""
        with settled():
            return self._memory.once(key, make)

    def remember_worded(self, key: Key, make: Callable[[], T]) -> T:
        """For a thing that holds words or figures: once for each language, and each style of writing them."""
        return self.remember((*key, language.get(), style.get()), make)

    def load(self, key: Key, read: Callable[[Database, str], T | None], missing: Callable[[], NotFound]) -> T:
        """Remember what is stored under the key's id."""

        def from_storage() -> T:
            found = read(self.database, str(key[0]))
            if found is None:
                raise missing()
            return found

        return self.remember(key, from_storage)

    def remembered_ids(self) -> set[str]:
        return self._memory.ids() | self.answers.ids()

    def forget(self, ids: set[str]) -> None:
        """All answers go, since one may tell of other tables and trees than its own."""
        if ids:
            self._memory.forget(ids)
            self.answers.forget(self.answers.ids())
