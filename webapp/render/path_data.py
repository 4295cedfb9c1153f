"""Shapes and edges as the `d` of an SVG path, for the picture and for the browser."""

from functools import lru_cache
from itertools import chain

from webapp.render.marks import Edge, Form, corners


def written(pattern: str, *numbers: float) -> str:
    """The pattern with a number, to a tenth, for each `#`."""
    return (pattern.replace("#", "%.1f") % numbers).replace(".0", "")


@lru_cache(maxsize=1000)
def of_form(form: Form) -> str:
    points = corners(form)
    return written(f"M{' '.join(['#,#'] * len(points))}Z", *chain(*points))


def of_edges(edges: list[Edge]) -> str:
    numbers = [number for edge in edges for point in edge.points() for number in point]
    return written("M#,# #,#C#,# #,# #,#L#,#" * len(edges), *numbers)
