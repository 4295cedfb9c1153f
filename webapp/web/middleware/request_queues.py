"""Heavy requests take turns, so that they never hold up the others.

Python runs one thread at a time: eight heavy requests at once end no sooner than one after another, and
leave nothing for a ninth. So every request runs in a lane with few places. All that send much, or whose ids
name something large, share one lane. Any other has the lane of its route. A view does nothing to take part.
"""

import math
import threading
import time
from collections import deque
from functools import partial

from cachetools import TTLCache, cached
from flask import Response, g, request

from gaintree.engine import pace
from gaintree.errors import Busy
from gaintree.i18n import _
from webapp import ids
from webapp.actions.site import Site
from webapp.storage.sizes import size_of
from webapp.web.kept import kept_response

SMALL_BYTES, SMALL_CELLS = 20_000, 1_000  # a textbook's table; iris has 750 cells
ROUTE_PLACES, LARGE_PLACES = 2, 1
MOST_WAITING = 300  # in the large lane: one request from each student of a class
THREADS = MOST_WAITING + 100  # for the server, since a request that waits holds one
MOST_IDS = 8  # a request that names more counts as large
SIZES_KEPT, SIZE_SECONDS = 10_000, 60
# These touch only a job's own row, however large its table is.
ALWAYS_SMALL = ("jobs.progress", "jobs.cancel", "api.cancel")


class Lane:
    """Lets a few threads run at once, and the others in the order in which they came."""

    def __init__(self, places: int, most_waiting: float = math.inf) -> None:
        self._free, self._most_waiting = places, most_waiting
        self._waiting: deque[threading.Event] = deque()
        self._lock = threading.Lock()

    def join(self) -> threading.Event | None:
        """An event that is set when the caller's turn has come, or None if too many are waiting."""
        turn = threading.Event()
        with self._lock:
            if self._free:
                self._free -= 1
                turn.set()
            elif len(self._waiting) < self._most_waiting:
                self._waiting.append(turn)
            else:
                return None
        return turn

    def leave(self) -> None:
        with self._lock:
            if self._waiting:
                self._waiting.popleft().set()
            else:
                self._free += 1


def _is_large(site: Site, some_id: str) -> bool:
    size = size_of(site.database, some_id)
    return size.bytes > SMALL_BYTES or size.cells > SMALL_CELLS


def _sends_much() -> bool:
    return (request.content_length or 0) + len(request.query_string) > SMALL_BYTES


def _named_ids() -> set[str]:
    """In the address and in the body. A form's token is left out, since it looks like an id."""
    typed = [text for name, text in request.form.items(multi=True) if name != "csrf_token"]
    json = request.get_data(as_text=True) if request.is_json else ""
    return set(ids.PATTERN.findall(" ".join([request.full_path, json, *typed])))


def _move_to(lane: Lane) -> bool:
    """Give up this request's place, and wait for one in `lane`. False if that lane is full."""
    if (turn := lane.join()) is None:
        return False
    leave()
    turn.wait()
    g.lane = lane
    pace.request_start.set(time.monotonic())
    return True


def leave(_error: BaseException | None = None) -> None:
    if lane := g.pop("lane", None):
        lane.leave()
        pace.request_start.set(None)


class Lanes:
    def __init__(self, site: Site) -> None:
        self.large = Lane(LARGE_PLACES, MOST_WAITING)
        self._by_route: dict[str | None, Lane] = {}
        remembered = cached(TTLCache(SIZES_KEPT, SIZE_SECONDS), lock=threading.Lock())
        self._is_large = remembered(partial(_is_large, site))

    def enter(self) -> None:
        """Before the body is read, since reading a large one is work too."""
        if not (_sends_much() and _move_to(self.large)):
            _move_to(self._by_route.setdefault(request.endpoint, Lane(ROUTE_PLACES)))

    def sort(self) -> Response | None:
        """Just before the view. An answer that is kept costs nothing, so it does not wait."""
        if g.get("lane") is self.large or not self._asks_much():
            return None
        if (response := kept_response()) is None and not _move_to(self.large):
            raise Busy(_("Too much long work is waiting already. Try again in a minute."))
        return response

    def _asks_much(self) -> bool:
        if request.endpoint in ALWAYS_SMALL:
            return False
        return _sends_much() or len(named := _named_ids()) > MOST_IDS or any(map(self._is_large, named))
