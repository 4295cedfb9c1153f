"""The language, and the unit and decimals of figures, that a request asks for."""

from typing import Any, get_args
from urllib.parse import quote, urlencode

from flask import Flask, redirect, request
from flask.typing import ResponseReturnValue

from webapp.figures import DECIMALS, Style, Unit, style
from webapp.i18n import LANGUAGES, language
from webapp.tables.encodings import local_encoding, windows_encoding

COOKIE = "language"
COOKIE_SECONDS = 400 * 24 * 3600


def departures() -> dict[str, Any]:
    """The chosen style, as an address gives it."""
    return {
        name: value for name, value in style.get()._asdict().items() if value != Style._field_defaults[name]
    }


def switch_to(code: str) -> str:
    """The address of this page in another language. A page that a form gave has none, so the front page's."""
    here = f"{request.script_root}{request.path}" if request.method == "GET" else f"{request.script_root}/"
    return f"{quote(here)}?{urlencode(request.args.to_dict() | {'language': code})}"


def install(app: Flask) -> None:
    app.jinja_env.globals.update(
        switch_to=switch_to, languages=LANGUAGES, style=style.get, style_fields=departures
    )

    @app.before_request
    def choose() -> ResponseReturnValue | None:
        unit: Any = request.args.get("unit")
        decimals, usual = request.args.get("decimals", type=int), Style()
        chosen = Style(
            unit if unit in get_args(Unit) else usual.unit,
            decimals if decimals in DECIMALS and decimals else usual.decimals,
        )
        style.set(usual if request.blueprint == "api" else chosen)
        accepted = (code.partition("-")[0].lower() for code, quality in request.accept_languages if quality)
        language.set(
            next((code for code in [request.cookies.get(COOKIE, ""), *accepted] if code in LANGUAGES), "en")
        )
        local_encoding.set(windows_encoding(request.accept_languages.best or ""))
        if request.args.get("language") not in LANGUAGES or request.url_rule is None:
            return None
        rest = urlencode({name: value for name, value in request.args.items() if name != "language"})
        response = redirect(request.base_url + (f"?{rest}" if rest else ""))
        response.set_cookie(COOKIE, request.args["language"], COOKIE_SECONDS, samesite="Lax")
        return response

    @app.teardown_request
    def forget(_error: BaseException | None) -> None:
        style.set(Style())
        language.set("en")
        local_encoding.set(None)

    @app.url_defaults
    def keep_style(_endpoint: str, values: dict[str, Any]) -> None:
        if "tree_id" in values:
            for name, value in departures().items():
                values.setdefault(name, value)
