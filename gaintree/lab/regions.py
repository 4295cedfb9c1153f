"""The rows of a table, plotted over what its tree answers."""

from itertools import groupby, pairwise

import numpy as np

from gaintree.engine.arrays import AnyArray, Floats
from gaintree.engine.dataset import Dataset
from gaintree.engine.notation import show_amount
from gaintree.engine.predict import count_steps, predictions
from gaintree.engine.tree import Tree
from gaintree.errors import Refusal
from gaintree.i18n import _
from gaintree.pictures import colours
from gaintree.pictures.charts import Axis, Chart, Patch, Point, Series, axis
from gaintree.pictures.colours import ACCENT, INK, colour, tint
from gaintree.pictures.plots import MOST_DOTS

MOST_STRIPS = 160  # with more cuts on an axis, the regions are sampled on an even grid
MOST_STEPS = 30_000_000
MOST_SERIES = 20


def plottable(tree: Tree, dataset: Dataset) -> list[int]:
    """The numeric features, those that the tree asks about most first."""
    use = np.bincount(tree.feature + 1, tree.weight, len(dataset.columns) + 1)[1:]
    features = tree.model.unbinned.features
    by_use = np.argsort(-use, kind="stable").tolist()
    return [f for f in by_use if features[f].numeric and not np.isnan(dataset.columns[f]).all()]


def step_function(tree: Tree, dataset: Dataset, x: int) -> Chart:
    across, edges = _axis(tree, dataset, x)
    answers = _answers(tree, {x: _middles(edges)}).tolist()
    steps = zip(pairwise(edges.tolist()), answers, strict=True)
    line = [Point(edge, answer) for ends, answer in steps for edge in ends]
    model, dots = tree.model, _dots(dataset.columns[x], dataset.target)
    up = axis(model.target, [dataset.target.min(), dataset.target.max()], notation=model.notation)
    series = [
        Series(_("a row"), INK, [point for point, _row in dots], dots=0),
        Series(_("the tree"), ACCENT, line, "solid"),
    ]
    return Chart(_("The tree as a step function"), across, up, series)


def regions(tree: Tree, dataset: Dataset, x: int, y: int) -> Chart:
    (across, xs), (up, ys), model = _axis(tree, dataset, x), _axis(tree, dataset, y), tree.model
    grid = np.meshgrid(_middles(xs), _middles(ys))
    answers, colour_of = _answers(tree, {x: grid[0].ravel(), y: grid[1].ravel()}), colours.of_answers(tree)
    patches, strips = [], answers.reshape(grid[0].shape).tolist()
    for (low, high), strip in zip(pairwise(ys.tolist()), strips, strict=True):
        for fill, run in groupby(enumerate(map(colour_of, strip)), key=lambda cell: cell[1]):
            cells = [at for at, _fill in run]
            patches.append(Patch(float(xs[cells[0]]), low, float(xs[cells[-1] + 1]), high, tint(fill)))

    dots: dict[str, list[Point]] = {}
    for point, row in _dots(dataset.columns[x], dataset.columns[y]):
        dots.setdefault(colour_of(dataset.target[row]), []).append(point)
    if model.regression:
        names = {
            colour_of(mean): (f"{model.target} ≈ {show_amount(mean, model.notation)}", 0)
            for mean in tree.mean_range
        }
    else:
        names = {
            colour(hue): (model.classes[label] * (hue < MOST_SERIES), hue)
            for hue, label in enumerate(model.shown_order)
        }
    series = []
    for fill, (name, shape) in names.items():
        if fill in dots:
            series.append(Series(name, fill, dots.pop(fill), dots=shape))
    series += [Series("", fill, points, dots=0) for fill, points in dots.items()]
    return Chart(_("The rows over the tree's regions"), across, up, series, patches)


def _axis(tree: Tree, dataset: Dataset, position: int) -> tuple[Axis, Floats]:
    """With the edges of the strips in which the tree's answer does not depend on this feature."""
    feature, numbers = tree.model.features[position], dataset.columns[position]
    found = axis(feature.name, [np.nanmin(numbers), np.nanmax(numbers)], notation=feature.notation)
    cuts = np.unique(tree.threshold[tree.feature == position] if feature.edges is None else feature.edges)
    if len(cuts) > MOST_STRIPS:
        return found, np.linspace(found.low, found.high, MOST_STRIPS)
    return found, np.unique([found.low, *cuts.clip(found.low, found.high), found.high])


def _middles(edges: Floats) -> Floats:
    return edges[:-1] / 2 + edges[1:] / 2


def _answers(tree: Tree, cells: dict[int, Floats]) -> AnyArray:
    """Any other feature is unknown."""
    rows = len(next(iter(cells.values())))
    if rows * len(tree.model.features) <= MOST_STEPS:
        matrix = np.full((rows, len(tree.model.features)), np.nan)
        for position, numbers in cells.items():
            matrix[:, position] = numbers
        if count_steps(tree, matrix) <= MOST_STEPS:
            return predictions(tree, matrix)
    raise Refusal(_("This tree asks about too much else to be drawn on these axes."))


def _dots(xs: Floats, ys: Floats) -> list[tuple[Point, int]]:
    """Up to MOST_DOTS rows, evenly spread, each with its number."""
    rows = np.flatnonzero(~(np.isnan(xs) | np.isnan(ys)))
    some = rows[:: len(rows) // MOST_DOTS + 1].tolist()
    return [(Point(float(xs[row]), float(ys[row])), row) for row in some]
