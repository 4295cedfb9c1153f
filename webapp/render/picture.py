"""A scene as a picture. matplotlib is imported only when one is asked for, and only the backend needed."""

from typing import Literal

from webapp.render.scene import Scene


def picture(scene: Scene, format: Literal["png", "svg"]) -> bytes:
    if format == "png":
        from webapp.render.png import png

        return png(scene)
    from webapp.render.svg import svg

    return svg(scene)
