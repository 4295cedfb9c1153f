"""Request queues, which keep heavy requests from holding up the others.

Python runs one thread at a time: eight heavy requests at once end no sooner than one after another, and
leave nothing for a ninth. So every request waits in a queue that runs only one or two at a time:

- `large` takes all that send much, or whose ids name something large;
- `cached` takes those of them whose URL was last answered quickly, as when a class opens one large tree;
- any other request has the queue of its route.

A view does nothing to take part.
"""

import math
import threading
import time
from collections import deque
from functools import partial

from cachetools import LRUCache, TTLCache, cached
from flask import Response, after_this_request, g, request

from gaintree.errors import queue_full
from gaintree.i18n import language
from webapp import ids
from webapp.actions.site import Site
from webapp.actions.tasks import request_start
from webapp.storage.usage import size_of

SMALL_BYTES, SMALL_CELLS = 20_000, 1_000  # a textbook's table; iris has 750 cells
ROUTE_SLOTS, CACHED_SLOTS, LARGE_SLOTS = 2, 2, 1
MAX_WAITING = 300  # in the large queue: one request from each student of a class
MAX_ALL_WAITING = 2 * MAX_WAITING
THREADS = MAX_ALL_WAITING + 50  # for the server, since a request that waits holds one
MAX_IDS = 8  # a request that names more counts as large
CACHED_SECONDS = 0.1  # of the processor; a view that took less found its costly parts in the cache
MAX_ENTRIES, SIZE_TTL_SECONDS = 10_000, 60  # of the sizes of ids, and the times of URLs
# These touch only a job's own row, however large its table is.
ALWAYS_SMALL = ("jobs.progress", "jobs.cancel", "api.cancel")


class FifoSemaphore:
    """Lets a few threads run at once, and the others in the order in which they came."""

    def __init__(self, slots: int, places: threading.Semaphore, max_waiting: float = math.inf) -> None:
        """Each thread that waits takes one of `places`, which all queues share."""
        self._free, self._places, self._max_waiting = slots, places, max_waiting
        self._waiting: deque[threading.Event] = deque()
        self._lock = threading.Lock()

    def join(self) -> threading.Event | None:
        """An event that is set when the caller's turn has come, or None if too many are waiting."""
        turn = threading.Event()
        with self._lock:
            if self._free:
                self._free -= 1
                turn.set()
            elif len(self._waiting) < self._max_waiting and self._places.acquire(blocking=False):
                self._waiting.append(turn)
            else:
                return None
        return turn

    def release(self) -> None:
        with self._lock:
            if self._waiting:
                self._waiting.popleft().set()
                self._places.release()
            else:
                self._free += 1


def _is_large(site: Site, some_id: str) -> bool:
    size = size_of(site.database, some_id)
    return size.bytes > SMALL_BYTES or size.cells > SMALL_CELLS


def _sends_much() -> bool:
    return (request.content_length or 0) + len(request.query_string) > SMALL_BYTES


def _named_ids() -> set[str]:
    """In the URL and in the body. A form's token is left out, since it looks like an id."""
    typed = [text for name, text in request.form.items(multi=True) if name != "csrf_token"]
    json = request.get_data(as_text=True) if request.is_json else ""
    return set(ids.PATTERN.findall(" ".join([request.full_path, json, *typed])))


def _move_to(queue: FifoSemaphore) -> bool:
    """Give up this request's slot, and wait for one in `queue`. False if that queue is full."""
    if (turn := queue.join()) is None:
        return False
    release()
    turn.wait()
    g.queue = queue
    request_start.set(time.monotonic())
    return True


def release(_error: BaseException | None = None) -> None:
    if queue := g.pop("queue", None):
        queue.release()
        request_start.set(None)


class RequestQueues:
    def __init__(self, site: Site) -> None:
        self.places = threading.Semaphore(MAX_ALL_WAITING)
        self.large = FifoSemaphore(LARGE_SLOTS, self.places, MAX_WAITING)
        self.cached = FifoSemaphore(CACHED_SLOTS, self.places)
        self._by_route: dict[str | None, FifoSemaphore] = {}
        self._lock = threading.Lock()
        self._is_large = cached(TTLCache(MAX_ENTRIES, SIZE_TTL_SECONDS), lock=self._lock)(
            partial(_is_large, site)
        )
        self._was_quick: LRUCache[int, bool] = LRUCache(MAX_ENTRIES)  # by the hash of a URL and a language

    def admit(self) -> None:
        """Before the body is read, since reading a large one is work too."""
        if not (_sends_much() and _move_to(self.large)):
            _move_to(self._by_route.setdefault(request.endpoint, FifoSemaphore(ROUTE_SLOTS, self.places)))

    def requeue_if_large(self) -> None:
        """Just before the view, when the ids in the body are known too."""
        if "queue" not in g:
            raise queue_full()
        if g.queue is self.large or not self._asks_much():
            return
        url = hash((request.full_path, language.get())) if request.method == "GET" else None
        with self._lock:
            queue = self.cached if url and self._was_quick.get(url) else self.large
        if not _move_to(queue):
            raise queue_full()
        if url:
            after_this_request(partial(self._record, url, time.thread_time()))

    def _record(self, url: int, start: float, response: Response) -> Response:
        """A refusal is quick too, but says nothing of the page that others get at its URL."""
        if response.status_code < 400:
            with self._lock:
                self._was_quick[url] = time.thread_time() - start < CACHED_SECONDS
        return response

    def _asks_much(self) -> bool:
        if request.endpoint in ALWAYS_SMALL:
            return False
        return _sends_much() or len(named := _named_ids()) > MAX_IDS or any(map(self._is_large, named))
