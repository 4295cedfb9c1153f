"""Static files, linked under a digest of them all so that browsers may cache them for good."""

from hashlib import sha256
from pathlib import PurePosixPath
from typing import Any

from flask import Flask, Response, request

from webapp.folders import STATIC

IMMUTABLE = "public, max-age=31536000, immutable"

# Python would take these from Windows' registry, where another program may have changed them.
TYPES = {
    ".js": "text/javascript",
    ".css": "text/css",
    ".svg": "image/svg+xml",
    ".csv": "text/csv",
    ".json": "application/json",
}


def media_type_of(name: str) -> str | None:
    return TYPES.get(PurePosixPath(name).suffix)


def install(app: Flask) -> None:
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
    def set_headers(response: Response) -> Response:
        if request.endpoint == "static" and response.status_code == 200:
            response.mimetype = media_type_of(request.path) or response.mimetype or ""
            if request.path.startswith(f"{app.static_url_path}/{folder}"):
                response.headers["Cache-Control"] = IMMUTABLE
        return response
