"""A tree or a chart as a PNG, SVG or PDF. matplotlib is slow to import, so it waits for the first picture."""

from io import BytesIO

from gaintree.engine.tree import Tree
from gaintree.errors import NotFound
from gaintree.i18n import _
from gaintree.pictures.charts import Chart
from gaintree.pictures.colours import PAPER
from gaintree.pictures.scene import Scene, scene
from gaintree.pictures.visible_nodes import View

MEDIA_TYPES = {"png": "image/png", "svg": "image/svg+xml", "pdf": "application/pdf"}


def picture(subject: Scene | Chart, format: str) -> bytes:
    if format not in MEDIA_TYPES:
        names = ", ".join(MEDIA_TYPES)
        raise NotFound(_("A picture comes in these formats: {names}.").format(names=names), "format")
    from gaintree.pictures.files import chart_file, tree_file

    return chart_file(subject, format) if isinstance(subject, Chart) else tree_file(subject, format)


SIZE = 1200, 630  # what Open Graph asks for
MARGIN = 30


def preview(tree: Tree) -> bytes:
    from PIL import Image, ImageOps

    drawn = Image.open(BytesIO(picture(scene(tree, View()), "png"))).convert("RGB")
    fitted = ImageOps.pad(drawn, (SIZE[0] - 2 * MARGIN, SIZE[1] - 2 * MARGIN), color=PAPER)
    file = BytesIO()
    ImageOps.expand(fitted, MARGIN, PAPER).save(file, "png")
    return file.getvalue()
