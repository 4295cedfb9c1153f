"""Hand the browser a file."""

import io

from flask import Response, send_file


def download(content: bytes, name: str, media_type: str | None = None) -> Response:
    response = send_file(
        io.BytesIO(content), media_type, as_attachment=True, download_name=name, conditional=False
    )
    response.direct_passthrough = False  # so that the answer can be kept
    return response
