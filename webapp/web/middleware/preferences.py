"""The language, and the unit and decimals of figures, that a request asks for."""

from typing import Any, get_args
from urllib.parse import quote, urlencode

from flask import Flask, Response, after_this_request, current_app, redirect, request
from flask.typing import ResponseReturnValue

from gaintree.formatting import DECIMALS, Style, Unit, style
from gaintree.i18n import LANGUAGES, language
from gaintree.tables.readers.encoding import local_encoding, windows_encoding
from webapp.actions.form_words import use_form_words
from webapp.web.context import own_parameters
from webapp.web.middleware.security import FRAMED

COOKIE = "language"
COOKIE_SECONDS = 400 * 24 * 3600
# Other sites show these, where no cookie is sent. Their language stays in the URL and sets no cookie.
EMBEDDED = (FRAMED, "tree_files.file")


def style_fields() -> dict[str, Any]:
    """The query parameters for a style that is not the default."""
    return {
        name: value for name, value in style.get()._asdict().items() if value != Style._field_defaults[name]
    }


def switch_to(code: str) -> str:
    """The URL of this page in another language. If only a form can give it, the front page's."""
    routes = current_app.create_url_adapter(request)
    path = request.path if request.method == "GET" or (routes and routes.test(method="GET")) else "/"
    return f"{quote(request.script_root + path)}?{urlencode(own_parameters() | {'language': code})}"


def _set_language_cookie(response: Response) -> Response:
    response.set_cookie(COOKIE, language.get(), COOKIE_SECONDS, samesite="Lax")
    return response


def install(app: Flask) -> None:
    app.jinja_env.globals.update(
        switch_to=switch_to, languages=LANGUAGES, style=style.get, style_fields=style_fields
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
        use_form_words(request.blueprint != "api")
        accepted = (code.partition("-")[0].lower() for code, quality in request.accept_languages if quality)
        language.set(
            next((code for code in [request.cookies.get(COOKIE, ""), *accepted] if code in LANGUAGES), "en")
        )
        local_encoding.set(windows_encoding(request.accept_languages.best or ""))
        # On a page that is mostly a form, the language's button sends it, so that nothing typed is lost.
        sent = request.method == "POST" and request.blueprint != "api"
        asked = (request.form if sent else request.args).get("language", "")
        if asked not in LANGUAGES or request.url_rule is None:
            return None
        language.set(asked)
        if request.endpoint in EMBEDDED:
            return None
        after_this_request(_set_language_cookie)
        if sent:
            return None
        rest = urlencode({name: value for name, value in request.args.items() if name != "language"})
        return redirect(request.base_url + (f"?{rest}" if rest else ""))

    @app.teardown_request
    def reset(_error: BaseException | None) -> None:
        style.set(Style())
        use_form_words(False)
        language.set("en")
        local_encoding.set(None)

    @app.url_defaults
    def carry_style(_endpoint: str, values: dict[str, Any]) -> None:
        if "tree_id" in values:
            for name, value in style_fields().items():
                values.setdefault(name, value)
