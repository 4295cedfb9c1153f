"""Hand the browser a file."""

import io

from flask import Response, send_file


def download(content: bytes, name: str) -> Response:
    return send_file(io.BytesIO(content), as_attachment=True, download_name=name, conditional=False)
