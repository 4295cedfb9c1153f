"""A scene as a picture. matplotlib is imported only when one is asked for, and only the backend needed."""

from typing import Literal

from webapp.render.scene import Scene

Kind = Literal["png", "svg", "pdf"]


def picture(scene: Scene, format: Kind) -> bytes:
    if format == "pdf":
        from webapp.render.pdf import pdf

        return pdf(scene)
    if format == "png":
        from webapp.render.png import png

        return png(scene)
    from webapp.render.svg import svg

    return svg(scene)
