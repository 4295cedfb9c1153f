"""A tree or a chart as a PNG, SVG or PDF. matplotlib is slow to import, so it waits for the first picture."""

from gaintree.errors import NotFound
from gaintree.i18n import _
from gaintree.pictures.charts import Chart
from gaintree.pictures.scene import Scene

MEDIA_TYPES = {"png": "image/png", "svg": "image/svg+xml", "pdf": "application/pdf"}


def picture(subject: Scene | Chart, format: str) -> bytes:
    if format not in MEDIA_TYPES:
        names = ", ".join(MEDIA_TYPES)
        raise NotFound(_("A picture comes in these formats: {names}.").format(names=names), "format")
    from gaintree.pictures.files import chart_file, tree_file

    return chart_file(subject, format) if isinstance(subject, Chart) else tree_file(subject, format)
