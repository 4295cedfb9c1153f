"""The server's port and connections, within what each operating system allows."""

import errno
import os
import select
import socket
import sys
import time
from contextlib import suppress
from typing import Any

from waitress.channel import HTTPChannel

from webapp.web.public_address import EVERY_ADDRESS

CONNECTIONS = 4000  # a browser holds up to six open
CONNECTIONS_WITHOUT_POLL = 500  # no more fit in one select call on Windows
FILES_FOR_A_CONNECTION = 3  # its socket, and a file each for a large request and a large answer
# macOS may name no ceiling, and still refuse more than 10,240.
FILES_TO_ASK_FOR = (CONNECTIONS * FILES_FOR_A_CONNECTION, 10_240, 4096, 1024)
CROWDED_SHARE = 0.9  # of the limit on connections
IDLE_SECONDS = 2  # after which a connection makes way, in a crowd
KNOCK_SECONDS = 0.1  # Windows takes two seconds to say that nobody listens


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


def connection_limit() -> int:
    """As many as this process may open, having asked for more."""
    most = CONNECTIONS if hasattr(select, "poll") else CONNECTIONS_WITHOUT_POLL
    if sys.platform == "win32":
        return most
    import resource

    allowed, ceiling = resource.getrlimit(resource.RLIMIT_NOFILE)
    if allowed == resource.RLIM_INFINITY:
        return most
    for wanted in FILES_TO_ASK_FOR:
        files = wanted if ceiling == resource.RLIM_INFINITY else min(wanted, ceiling)
        if files > allowed:
            with suppress(OSError, ValueError):
                resource.setrlimit(resource.RLIMIT_NOFILE, (files, ceiling))
                allowed = files
    return min(most, allowed // FILES_FOR_A_CONNECTION)


def check_port_is_free(host: str, port: int) -> None:
    """Windows lets waitress bind a port that is in use, and macOS does if the two addresses differ."""
    here = EVERY_ADDRESS.get(host, host)
    try:
        # The source address keeps this from ever calling another computer.
        socket.create_connection((here, port), KNOCK_SECONDS, source_address=(here, 0)).close()
    except OSError:
        return
    raise OSError(errno.EADDRINUSE, os.strerror(errno.EADDRINUSE))
