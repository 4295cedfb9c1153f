"""A scene as a picture."""

from pkgutil import resolve_name

from gaintree.pictures.scene import Scene


def picture(scene: Scene, format: str) -> bytes:
    return bytes(resolve_name(f"{__package__}.{format}:{format}")(scene))
