"""Hand the browser a file."""

import io

from flask import Response, send_file


def download(content: bytes, name: str, media_type: str | None = None) -> Response:
    return send_file(
        io.BytesIO(content), media_type, as_attachment=True, download_name=name, conditional=False
    )
