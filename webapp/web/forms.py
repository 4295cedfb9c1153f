"""Forms and files: from a form's fields to an action's values and back, uploads and downloads."""

import io
import unicodedata
from collections.abc import Iterable, Mapping
from typing import Any

from flask import Response, make_response, redirect, render_template, request, send_file, url_for
from flask.typing import ResponseReturnValue
from pydantic_core import from_json

from gaintree.errors import Refusal
from gaintree.fields import Field, split_list
from gaintree.i18n import _
from gaintree.pictures.picture import MEDIA_TYPES, picture
from webapp.web.middleware.assets import media_type_of


def sent_file(field: str = "file") -> tuple[str, bytes] | None:
    """Its name and content. None if no file was chosen, or if the form was sent by the paste button."""
    file = request.files.get(field)
    return (file.filename, file.read()) if file and file.filename and "paste" not in request.form else None


def from_form(wanted: Iterable[Field], form: Mapping[str, str]) -> dict[str, Any]:
    """A field that is left empty keeps its default."""
    given: dict[str, Any] = {}
    for field in wanted:
        text = form.get(field.name, "")
        if field.kind == "objects" and text:
            try:
                given[field.name] = from_json(text)
            except ValueError as error:
                raise Refusal(_("{place} must be JSON.").format(place=field.name), field.name) from error
        elif field.kind == "texts" and text:
            given[field.name] = split_list(text)
        elif field.kind in ("whole", "number") and (text := unicodedata.normalize("NFKC", text).strip()):
            given[field.name] = text.replace(",", ".") if text.startswith("0,") else text
        elif text.strip() or (text and field.kind in ("text", "choice")):
            given[field.name] = text
    return given


def status_of(refusal: Refusal | None) -> int:
    """Of a page whose form may have been refused."""
    return refusal.form_status if refusal else 200


def see_other(endpoint: str, **values: Any) -> ResponseReturnValue:
    return redirect(url_for(endpoint, **values), 303)


def download(content: bytes, name: str, media_type: str | None = None) -> Response:
    media_type = media_type or media_type_of(name)
    return send_file(
        io.BytesIO(content), media_type, as_attachment=True, download_name=name, conditional=False
    )


def page_or_chart(template: str, **context: Any) -> Response:
    """A page, or with `?chart=png`, `svg` or `pdf` its chart as a file. Both have passed the same guard."""
    chart, format = context.get("chart"), request.args.get("chart")
    if chart and format:
        return download(picture(chart, format), f"chart.{format}", MEDIA_TYPES[format])
    return make_response(render_template(template, **context))
