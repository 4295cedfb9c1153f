"""Security headers, the Host check, strict JSON parsing, and logs without ids."""

import logging
from typing import Any
from urllib.parse import urlsplit

from flask import Flask, Response, request
from flask.json.provider import DefaultJSONProvider
from pydantic_core import from_json

from gaintree.errors import Refusal
from gaintree.i18n import _
from webapp import ids
from webapp.web.context import site
from webapp.web.middleware.session_cookie import LastingSessionInterface
from webapp.web.public_address import is_loopback, name_of

PAGE_POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; "
    "form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
)
FILE_POLICY = "default-src 'none'; style-src 'unsafe-inline'; frame-ancestors 'none'"
FRAMED = "embedding.page"  # the one page that another site may frame


def serves_one_machine() -> bool:
    return is_loopback(site().settings.host) and not site().settings.public_url


def _answers_to(host: str) -> bool:
    settings, name = site().settings, name_of(host)
    public = urlsplit(settings.public_url or "").hostname
    return not is_loopback(settings.host) or is_loopback(name) or name == public


class StrictJson(DefaultJSONProvider):
    """Refuses deep nesting and halves of surrogate pairs, which Python's own parser lets through."""

    def loads(self, s: str | bytes, **_options: Any) -> Any:
        return from_json(s)


class PrivateFormatter(logging.Formatter):
    """Flask and waitress log the path of a request that fails, and an id in a path is a key."""

    def formatException(self, exc_info: Any) -> str:
        """A refusal, as for a full disk or a damaged database, says all that the host needs."""
        return str(exc_info[1]) if isinstance(exc_info[1], Refusal) else super().formatException(exc_info)

    def format(self, record: logging.LogRecord) -> str:
        return ids.PATTERN.sub("…", super().format(record))


def install(app: Flask) -> None:
    app.json = StrictJson(app)
    app.session_interface = LastingSessionInterface()

    @app.before_request
    def check_host() -> Response | None:
        """A server for one machine answers to no other name, or a web page could rebind its own to it."""
        if not _answers_to(request.host):
            message = _("This server answers only at localhost. To serve others, use --room or --public-url.")
            return Response(message, 400, mimetype="text/plain")
        return None

    @app.after_request
    def protect(response: Response) -> Response:
        headers = response.headers
        headers["Content-Security-Policy"] = PAGE_POLICY if response.mimetype == "text/html" else FILE_POLICY
        if request.endpoint == FRAMED:
            headers["Content-Security-Policy"] = PAGE_POLICY.removesuffix("; frame-ancestors 'none'")
        headers["X-Content-Type-Options"] = "nosniff"
        headers["Referrer-Policy"] = "same-origin"
        headers["X-Robots-Tag"] = "noindex, nofollow"
        if request.endpoint != "static" and not response.cache_control.no_store:
            headers["Cache-Control"] = "private, no-cache"
            response.vary.add("Accept-Language")
        return response
