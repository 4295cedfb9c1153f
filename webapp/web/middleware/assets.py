"""Static files, linked under a digest of them all so that browsers may cache them for good."""

import mimetypes
from hashlib import sha256
from typing import Any

from flask import Flask, Response, request

from webapp.folders import STATIC

IMMUTABLE = "public, max-age=31536000, immutable"

# Python takes these from Windows' registry, where another program may have changed them.
TYPES = {
    ".js": "text/javascript",
    ".css": "text/css",
    ".svg": "image/svg+xml",
    ".csv": "text/csv",
    ".json": "application/json",
}


def install(app: Flask) -> None:
    for suffix, media_type in TYPES.items():
        mimetypes.add_type(media_type, suffix)
    contents = b"".join(file.read_bytes() for file in sorted(STATIC.iterdir()))
    folder = f"{sha256(contents).hexdigest()[:12]}/"

    @app.url_defaults
    def link(endpoint: str, values: dict[str, Any]) -> None:
        if endpoint == "static":
            values["filename"] = folder + values["filename"]

    # During an upgrade, a page of one server may ask another for a file under a digest that is not its own.
    @app.url_value_preprocessor
    def find(endpoint: str | None, values: dict[str, Any] | None) -> None:
        if endpoint == "static" and values:
            values["filename"] = values["filename"].rpartition("/")[2]

    @app.after_request
    def allow_caching(response: Response) -> Response:
        if response.status_code == 200 and request.path.startswith(f"{app.static_url_path}/{folder}"):
            response.headers["Cache-Control"] = IMMUTABLE
        return response
