"""A page's chart as a file to download."""

from typing import Any

from flask import Response, make_response, render_template, request

from gaintree.pictures.picture import MEDIA_TYPES, picture
from webapp.web.forms import download


def page_or_chart(template: str, **context: Any) -> Response:
    """A page, or with `?chart=png`, `svg` or `pdf` its chart as a file. Both have passed the same guard."""
    chart, format = context.get("chart"), request.args.get("chart")
    if chart and format:
        return download(picture(chart, format), f"chart.{format}", MEDIA_TYPES[format])
    return make_response(render_template(template, **context))
