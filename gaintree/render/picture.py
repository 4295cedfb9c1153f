"""A scene as a picture."""

from gaintree.render.formats import FORMATS
from gaintree.render.scene import Scene


def picture(scene: Scene, format: str) -> bytes:
    return bytes(FORMATS[format].writer(scene))
