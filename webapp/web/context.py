"""The current request: its site, its browser, and the query parameters that its page's links carry."""

from string import digits

from flask import current_app, request, session
from flask_wtf.csrf import generate_csrf

from gaintree.engine.recipe import Recipe
from gaintree.formatting import Style
from webapp.actions.site import Site
from webapp.ids import derived_id

ROW = "row."  # starts the name of each value of the row to classify
# Besides the row, a tree's links carry these parameters and no other. The private ones never go into a link
# that is meant for someone else.
SHARED = ("node", "start", "open", "fold", "depth", "numbers", "show", "at", "unit", "decimals")
PRIVATE = ("was", "options", "chosen")
# Every parameter that some page reads, but the row's values and the table page's boxes for each column.
KNOWN = {
    *(*SHARED, *PRIVATE, "language", "job", "tree"),
    *("chosen", "fit", "download", "offer", "chart"),  # files
    *("like", "recipe", "check", *Recipe.model_fields),  # a table's pages
    *("cut", "x", "y", "positive", "actual", "predicted", "link", "fewest", "evaluate"),  # the lab
}
COLUMN_BOXES = ("use", "also", "counts", "kind")  # each followed by the column's number

# A page may have many links, so what each carries is bounded.
LONGEST_VALUE = 200
LONGEST_OWN = 7_000  # no page makes a longer parameter, and proxies refuse a URL that has one


def site() -> Site:
    found: Site = current_app.extensions["gaintree"]
    return found


def browser() -> str:
    """Its name follows from the random id in its cookie, as the forms' token does. It gets one if need be."""
    if "csrf_token" not in session:
        generate_csrf()
    return derived_id("browser", session["csrf_token"])


def known_browser() -> str | None:
    return browser() if "csrf_token" in session else None


def owner_key() -> str | None:
    """A caller of the API has no cookie, and shows this in its place."""
    return request.authorization.token if request.authorization else None


def whole_number(name: str) -> int:
    return request.args.get(name, 0, type=int)


def parameters(*names: str) -> dict[str, str]:
    """Those of them that this request has, and the style of its figures."""
    known = [name for name in (*names, *Style._fields) if name in request.args]
    return {name: request.args[name][:LONGEST_VALUE] for name in known}


def own_parameters() -> dict[str, str]:
    """For the link to this very page, whichever that is: after a wait, or in another language."""
    return {
        name: text
        for name, text in request.args.items()
        if name in KNOWN or name.startswith(ROW) or name.rstrip(digits) in COLUMN_BOXES
        if len(name) + len(text) <= LONGEST_OWN
    }
