"""Who is asking, and of which site."""

from flask import current_app, request, session
from flask_wtf.csrf import generate_csrf

from webapp.actions.site import Site
from webapp.ids import derived_id


def site() -> Site:
    found: Site = current_app.extensions["gaintree"]
    return found


def form_token() -> str:
    """The cookie holds one random id, from which come both this token and the name of the browser."""
    return str(generate_csrf())


def known_browser() -> str | None:
    return derived_id("browser", session["csrf_token"]) if "csrf_token" in session else None


def browser() -> str | None:
    """As `known_browser`, giving the browser its cookie if it has none."""
    if known := known_browser():
        return known
    form_token()
    return known_browser()


def owner_key() -> str | None:
    """A caller of the API has no cookie, and shows this in its place."""
    return request.authorization.token if request.authorization else None


def whole_number(name: str, default: int = 0) -> int:
    return request.args.get(name, default, type=int)
