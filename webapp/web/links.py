"""Links from a page to itself, which carry the parameters that the page knows and no other."""

from flask import Flask, request

from webapp.web.preferences import departures
from webapp.web.tree_address import LONGEST_VALUE


def parameters(*names: str) -> dict[str, str]:
    """Those of them that this request has, and the style of its figures."""
    return {name: request.args[name][:LONGEST_VALUE] for name in names if name in request.args} | departures()


def install(app: Flask) -> None:
    app.add_template_global(parameters)
