"""A scene as a picture."""

from webapp.render.formats import FORMATS
from webapp.render.scene import Scene


def picture(scene: Scene, format: str) -> bytes:
    return bytes(FORMATS[format].writer(scene))
