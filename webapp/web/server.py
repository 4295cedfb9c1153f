"""Serve the app with waitress."""

import logging
import signal
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from waitress.channel import HTTPChannel
from waitress.server import BaseWSGIServer, create_server

from webapp.actions.worker import open_site, warm
from webapp.errors import Refusal
from webapp.i18n import _
from webapp.settings import Settings
from webapp.web import create_app
from webapp.web.lanes import THREADS
from webapp.web.reach import EVERY_ADDRESS, with_port
from webapp.web.safety import PrivateFormatter

READ_BYTES = 1 << 20  # at once; each read costs a turn of the loop over all connections
CONNECTIONS = 4000  # a browser holds up to six open
FILES_FOR_A_CONNECTION = 3  # its socket, and a file each for a large request and a large answer


class CalmChannel(HTTPChannel):
    def writable(self) -> bool:
        """While a thread writes its answer, waitress's loop would spin over every connection and starve that
        thread. The thread sends what it can by itself, and wakes the loop when it is done or held up."""
        if self.requests and self.total_outbufs_len <= self.adj.outbuf_high_watermark:
            return bool(self.will_close)
        return bool(super().writable())


def serve(settings: Settings, ready: Callable[[str, list[str]], None]) -> None:
    """Run until interrupted. `ready` hears this computer's address, and those for others."""
    handler = logging.StreamHandler()
    handler.setFormatter(PrivateFormatter("%(asctime)s %(levelname)s %(message)s"))
    logging.basicConfig(handlers=[handler])
    logging.getLogger("waitress.queue").setLevel(logging.ERROR)
    signal.signal(signal.SIGTERM, signal.default_int_handler)

    with open_site(settings) as site:
        app = create_app(site)
        try:
            server = create_server(
                app,
                host=settings.host,
                port=settings.port,
                threads=THREADS,
                connection_limit=_connections(),
                **_behind_proxy(settings),
                asyncore_use_poll=True,
                recv_bytes=READ_BYTES,
                # Above Flask's limit, so that users get its page in place of a reset connection.
                max_request_body_size=10 * app.config["MAX_CONTENT_LENGTH"] + (1 << 30),
                ident="gaintree",
            )
        except (OSError, ValueError) as error:
            message = _("Cannot listen at {host}:{port} ({cause}). Choose another with --host or --port.")
            raise Refusal(message.format(host=settings.host, port=settings.port, cause=error)) from error
        if isinstance(server, BaseWSGIServer):
            server.channel_class = CalmChannel
        site.jobs.take_over()
        warm(site)
        port = getattr(server, "effective_port", settings.port)
        here = f"http://{with_port(EVERY_ADDRESS.get(settings.host, settings.host), port)}/"
        in_room = [f"http://{with_port(host, port)}/" for host in app.config["ROOM_HOSTS"]]
        for_others = [f"{settings.public_url}/"] if settings.public_url else in_room
        threading.Thread(target=ready, args=[here, for_others], daemon=True).start()
        server.run()


def _behind_proxy(settings: Settings) -> dict[str, Any]:
    """Only the proxy is believed about a client's address, by which requests are limited."""
    trust = {"trusted_proxy": settings.proxy, "trusted_proxy_headers": "x-forwarded-for"}
    return trust if settings.public_url else {}


def _connections() -> int:
    """As many as this process may open, having asked for more."""
    if sys.platform == "win32":
        return 500  # no more fit in one select call
    import resource

    allowed, ceiling = resource.getrlimit(resource.RLIMIT_NOFILE)
    wanted = CONNECTIONS * FILES_FOR_A_CONNECTION
    if allowed == resource.RLIM_INFINITY or allowed >= wanted:
        return CONNECTIONS
    wanted = wanted if ceiling == resource.RLIM_INFINITY else min(wanted, ceiling)
    with suppress(OSError, ValueError):
        resource.setrlimit(resource.RLIMIT_NOFILE, (wanted, ceiling))
    return resource.getrlimit(resource.RLIMIT_NOFILE)[0] // FILES_FOR_A_CONNECTION
