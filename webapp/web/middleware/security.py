"""Security headers, the Host check, the session cookie, strict JSON parsing, and logs without ids."""

import logging
from typing import Any
from urllib.parse import urlsplit

from flask import Flask, Request, Response, request
from flask.json.provider import DefaultJSONProvider
from flask.sessions import SecureCookieSession, SecureCookieSessionInterface, SessionMixin
from itsdangerous import BadSignature, URLSafeTimedSerializer
from pydantic_core import from_json

from gaintree.errors import Refusal
from gaintree.i18n import _
from webapp import ids
from webapp.web.context import site
from webapp.web.public_address import is_loopback, name_of

PAGE_POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; "
    "form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
)
FILE_POLICY = "default-src 'none'; style-src 'unsafe-inline'; frame-ancestors 'none'"
FRAMED = "sharing.embed"  # the one page that another site may frame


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


class LastingSessionInterface(SecureCookieSessionInterface):
    """Flask's own cookie, but it holds whatever the server's clock says, since that may be set back."""

    def open_session(self, app: Flask, request: Request) -> SecureCookieSession:
        try:
            return SecureCookieSession(
                self._signer(app).loads(request.cookies.get(self.get_cookie_name(app), ""))
            )
        except BadSignature:
            return SecureCookieSession()

    def save_session(self, app: Flask, session: SessionMixin, response: Response) -> None:
        """Every page renews it. A style or a script must not, since a proxy may keep those for everyone."""
        is_page = response.mimetype == "text/html"
        if session.accessed or is_page:
            response.vary.add("Cookie")
        if session and (session.modified or is_page):
            # Signed anew, it would have another time stamp, and Back would miss the pages that vary by it.
            name = self.get_cookie_name(app)
            response.set_cookie(
                name,
                self._signer(app).dumps(dict(session)) if session.modified else request.cookies[name],
                max_age=app.permanent_session_lifetime,
                path=self.get_cookie_path(app),
                secure=self.get_cookie_secure(app),
                httponly=True,
                samesite=self.get_cookie_samesite(app),
            )

    def _signer(self, app: Flask) -> URLSafeTimedSerializer:
        signer = self.get_signing_serializer(app)
        assert signer is not None  # the app has its secret key
        return signer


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
