"""Serve the app with waitress."""

import logging
import signal
import threading
from collections.abc import Callable

from waitress.server import create_server

from webapp.actions.worker import open_site, warm
from webapp.errors import Refusal
from webapp.i18n import _
from webapp.settings import Settings
from webapp.web import create_app
from webapp.web.safety import PrivateFormatter

THREADS = 8
CONNECTIONS = 500  # Windows allows no more in one select call


def serve(settings: Settings, ready: Callable[[str], None]) -> None:
    """Run until interrupted. `ready` hears the address once it can be reached."""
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
                connection_limit=CONNECTIONS,
                asyncore_use_poll=True,
                # Above Flask's limit, so that users get its page in place of a reset connection.
                max_request_body_size=10 * app.config["MAX_CONTENT_LENGTH"] + (1 << 30),
                ident="gaintree",
            )
        except (OSError, ValueError) as error:
            message = _("Cannot listen at {host}:{port} ({cause}). Choose another with --host or --port.")
            raise Refusal(message.format(host=settings.host, port=settings.port, cause=error)) from error
        warm(site)
        host = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(settings.host, settings.host)
        port = getattr(server, "effective_port", settings.port)
        address = f"http://{f'[{host}]' if ':' in host else host}:{port}/"
        threading.Thread(target=ready, args=[address], daemon=True).start()
        server.run()
