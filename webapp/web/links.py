"""What a link from a page to itself carries. A page may have many links, so each is bounded."""

from flask import Flask, request

from gaintree.figures import Style
from webapp.web.tree_address import LONGEST_VALUE

LONGEST_OWN = 7_000  # no page makes a longer parameter, and proxies refuse an address that has one


def parameters(*names: str) -> dict[str, str]:
    """Those of them that this request has, and the style of its figures."""
    known = [name for name in (*names, *Style._fields) if name in request.args]
    return {name: request.args[name][:LONGEST_VALUE] for name in known}


def own_parameters() -> dict[str, str]:
    """For the link to this very page, whichever that is: after a wait, or in another language."""
    return {name: text for name, text in request.args.items() if len(name) + len(text) <= LONGEST_OWN}


def install(app: Flask) -> None:
    app.add_template_global(parameters)
