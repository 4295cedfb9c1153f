"""The picture that a chat app shows beside a tree's link."""

from io import BytesIO

from gaintree.engine.tree import Tree
from gaintree.pictures.colours import PAPER
from gaintree.pictures.picture import picture
from gaintree.pictures.scene import scene
from gaintree.pictures.visible_nodes import View

SIZE = 1200, 630  # what Open Graph asks for
MARGIN = 30


def preview(tree: Tree) -> bytes:
    from PIL import Image, ImageOps

    drawn = Image.open(BytesIO(picture(scene(tree, View()), "png"))).convert("RGB")
    fitted = ImageOps.pad(drawn, (SIZE[0] - 2 * MARGIN, SIZE[1] - 2 * MARGIN), color=PAPER)
    file = BytesIO()
    ImageOps.expand(fitted, MARGIN, PAPER).save(file, "png")
    return file.getvalue()
