"""Close idle connections when waitress nears its connection limit.

A browser holds up to six connections open, and Windows allows 500 in all, so most of a class would wait two
minutes for one. Waitress's own `channel_timeout` would also cut off an upload or a download that falters.
This is the only use of its undocumented channel, which is why `pyproject.toml` caps its version.
"""

import time
from collections.abc import Iterable
from typing import Any

from waitress.channel import HTTPChannel
from waitress.server import BaseWSGIServer

CROWDED_SHARE = 0.9  # of the limit on connections
IDLE_SECONDS = 2


class IdleClosingChannel(HTTPChannel):
    def writable(self) -> bool:
        """Waitress's loop asks this of every connection on each turn."""
        server: Any = self.server
        crowded = len(server.active_channels) >= CROWDED_SHARE * self.adj.connection_limit
        busy = self.request or self.requests or self.total_outbufs_len
        if crowded and not busy and time.time() - self.last_activity > IDLE_SECONDS:
            self.will_close = True
        return bool(super().writable())


def install(dispatchers: Iterable[object]) -> None:
    for dispatcher in dispatchers:
        if isinstance(dispatcher, BaseWSGIServer):
            dispatcher.channel_class = IdleClosingChannel
