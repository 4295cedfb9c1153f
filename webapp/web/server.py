"""Serve the app with waitress, within the operating system's limits on ports and connections."""

import errno
import logging
import os
import select
import signal
import socket
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from waitress.server import create_server

from gaintree.errors import Refusal
from gaintree.i18n import _
from webapp.settings import Settings
from webapp.web import create_app, waitress_channel
from webapp.web.middleware.request_queues import THREADS
from webapp.web.middleware.security import PrivateFormatter
from webapp.web.public_address import EVERY_ADDRESS, with_port
from webapp.worker import open_site, warm

CONNECTIONS = 4000  # a browser holds up to six open
CONNECTIONS_WITHOUT_POLL = 500  # no more fit in one select call on Windows
FILES_FOR_A_CONNECTION = 3  # its socket, and a file each for a large request and a large response
# macOS may name no ceiling, and still refuse more than 10,240.
FILES_TO_ASK_FOR = (CONNECTIONS * FILES_FOR_A_CONNECTION, 10_240, 4096, 1024)
KNOCK_SECONDS = 0.1  # Windows takes two seconds to say that nobody listens
READ_BYTES = 1 << 20  # at once; each read costs a turn of the loop over all connections


def serve(settings: Settings, ready: Callable[[str, list[str]], None]) -> None:
    """Run until interrupted. `ready` hears this computer's address, and those for others."""
    handler = logging.StreamHandler()
    handler.setFormatter(PrivateFormatter("%(asctime)s %(levelname)s %(message)s"))
    logging.basicConfig(handlers=[handler])
    logging.getLogger("waitress.queue").setLevel(logging.ERROR)
    signal.signal(signal.SIGTERM, signal.default_int_handler)

    with open_site(settings) as site:
        app = create_app(site)
        listeners: dict[int, Any] = {}  # a name such as localhost may have several addresses
        try:
            if settings.port:
                check_port_is_free(settings.host, settings.port)
            server = create_server(
                app,
                map=listeners,
                host=settings.host,
                port=settings.port,
                threads=THREADS,
                connection_limit=connection_limit(),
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
        waitress_channel.install(listeners.values())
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
