"""A tree or a chart as a PNG, SVG or PDF. matplotlib is slow to import, so it waits for the first picture."""

from gaintree.pictures.scene import Scene


def picture(scene: Scene, format: str) -> bytes:
    from gaintree.pictures.files import tree_file

    return tree_file(scene, format)
