"""The session cookie, which names a browser and lasts for as long as it is used."""

from flask import Flask, Request, Response, request
from flask.sessions import SecureCookieSession, SecureCookieSessionInterface, SessionMixin
from itsdangerous import BadSignature, URLSafeTimedSerializer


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
