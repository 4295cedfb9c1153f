"""The server's port and connections, within what each operating system allows."""

import time
from typing import Any

from waitress.channel import HTTPChannel

CROWDED_SHARE = 0.9  # of the limit on connections
IDLE_SECONDS = 2  # after which a connection makes way, in a crowd


class Channel(HTTPChannel):
    def writable(self) -> bool:
        """While a thread writes its answer, waitress's loop would spin over every connection and starve that
        thread. The thread sends what it can by itself, and wakes the loop when it is done or held up."""
        if self._is_in_the_way():
            self.will_close = True
        if self.requests and self.total_outbufs_len <= self.adj.outbuf_high_watermark:
            return bool(self.will_close)
        return bool(super().writable())

    def _is_in_the_way(self) -> bool:
        """A short `channel_timeout` would also cut off an upload or a download that falters."""
        server: Any = self.server
        return (
            len(server.active_channels) >= CROWDED_SHARE * self.adj.connection_limit
            and not (self.request or self.requests or self.total_outbufs_len)
            and time.time() - self.last_activity > IDLE_SECONDS
        )
