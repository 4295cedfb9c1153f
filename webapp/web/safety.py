"""Keep links private and users' text inert."""

import logging
from ipaddress import ip_address

from flask import Flask, Response, request

from webapp import ids

PAGE_POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; "
    "form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
)
FILE_POLICY = "default-src 'none'; style-src 'unsafe-inline'; frame-ancestors 'none'"


def is_loopback(host: str) -> bool:
    try:
        return ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"


def trusted_hosts(host: str) -> list[str] | None:
    """A server for one machine answers to no other name, or a web page could rebind its own to it."""
    return ["localhost", "127.0.0.1", "[::1]", host] if is_loopback(host) else None


class PrivateFormatter(logging.Formatter):
    """Flask and waitress log the path of a request that fails, and an id in a path is a key."""

    def format(self, record: logging.LogRecord) -> str:
        return ids.PATTERN.sub("…", super().format(record))


def install(app: Flask) -> None:
    @app.after_request
    def protect(response: Response) -> Response:
        headers = response.headers
        headers["Content-Security-Policy"] = PAGE_POLICY if response.mimetype == "text/html" else FILE_POLICY
        headers["X-Content-Type-Options"] = "nosniff"
        headers["Referrer-Policy"] = "same-origin"
        headers["X-Robots-Tag"] = "noindex, nofollow"
        if request.endpoint != "static":
            headers["Cache-Control"] = "private, no-cache"
        return response
