"""A link as a QR code."""

import io

import segno


def qr_svg(text: str) -> bytes:
    """Black on white, with the margin that readers need. It has no size of its own, and fills its box."""
    picture = io.BytesIO()
    segno.make_qr(text, error="m").save(picture, kind="svg", light="#fff", omitsize=True, xmldecl=False)
    return picture.getvalue()
