"""The charts of ROC, predicted against actual, error against size, and the score of every cut."""

from collections.abc import Callable

import numpy as np

from gaintree import formatting
from gaintree.engine.arrays import Floats
from gaintree.engine.evaluation.cross_validation import Outcomes
from gaintree.engine.kernels.state import ENTROPY
from gaintree.engine.model import Model
from gaintree.engine.notation import show_number
from gaintree.engine.pruning.cost_complexity import Curve
from gaintree.engine.splits.impurities import impurity_of
from gaintree.i18n import _, ngettext
from gaintree.pictures.charts import Chart, Point, Series, axis
from gaintree.pictures.colours import ACCENT, LINE, MUTED, colour
from gaintree.wording import measures
from gaintree.wording.evaluation import Roc

MOST_DOTS = 1500
MOST_LINKS = 80


def roc(curve: Roc) -> Chart:
    points = list(map(Point, curve.false_positive_rate, curve.true_positive_rate))
    return Chart(
        _("ROC curve, with {name} as the positive class").format(name=curve.positive),
        axis(_("False positive rate"), [0, 1]),
        axis(_("True positive rate"), [0, 1]),
        [
            Series(_("chance"), LINE, [Point(0, 0), Point(1, 1)], "dashed"),
            Series(_("this recipe"), ACCENT, points, "solid"),
        ],
    )


def predicted_against_actual(model: Model, outcomes: Outcomes) -> Chart:
    some = np.unique(np.linspace(0, len(outcomes.actual) - 1, MOST_DOTS).astype(int))
    points = list(map(Point, outcomes.actual[some].tolist(), outcomes.predicted[some].tolist()))
    ends = [min(min(p.x, p.y) for p in points), max(max(p.x, p.y) for p in points)]
    sampled = len(some) < len(outcomes.actual)
    name = _("one of {count:,} sampled rows").format(count=len(some)) if sampled else _("a row")
    return Chart(
        _("Predicted against actual"),
        axis(_("Actual {target}").format(target=model.target), ends, notation=model.notation),
        axis(_("Predicted"), ends, notation=model.notation),
        [
            Series(_("perfect"), LINE, [Point(end, end) for end in ends], "dashed"),
            Series(name, ACCENT, points, dots=0),
        ],
    )


def error_text(model: Model, error: float) -> str:
    return formatting.amount(error) if model.regression else formatting.percent(error)


def error_against_size(model: Model, curve: Curve, link: Callable[[float], str], own_leaves: int) -> Chart:
    """`link` gives the address of the tree at a value of cp."""

    def point(step: int) -> Point:
        leaves, error = int(curve.leaves[step]), float(curve.held_out[step])
        title = ngettext(
            "{leaves:,} leaf: held-out error {error}", "{leaves:,} leaves: held-out error {error}", leaves
        )
        title = title.format(leaves=leaves, error=error_text(model, error))
        return Point(leaves, error, title, link(float(curve.cp[step])), step == curve.chosen)

    training = list(map(Point, curve.leaves.tolist(), curve.training.tolist()))
    errors = [0, *curve.training.tolist(), *curve.held_out.tolist()]
    own_size = [Point(own_leaves, 0), Point(own_leaves, max(errors))]
    return Chart(
        _("Error against the size of the tree"),
        axis(_("Leaves"), [own_leaves, *curve.leaves.tolist()], "count"),
        axis(_("Mean squared error"), errors) if model.regression else axis(_("Error rate"), errors, "share"),
        [
            Series(_("the size of this tree"), colour(0), own_size, "solid"),
            Series(_("on the training rows"), MUTED, training, "dashed"),
            Series(_("on held-out rows"), ACCENT, [point(step) for step in range(len(training))], "solid", 0),
        ],
    )


def score_against_cut(
    model: Model,
    position: int,
    cuts: list[float],
    decreases: Floats,
    best: float,
    link: Callable[[float], str],
) -> Chart:
    feature, few = model.features[position], len(cuts) <= MOST_LINKS
    unit = formatting.in_unit(1) if impurity_of(model) == ENTROPY else 1
    points = [
        Point(
            cut,
            unit * decrease,
            f"≤ {show_number(cut, feature.notation)}: {measures.written_decrease(model, decrease)}",
            link(cut) if few else "",
            decrease == best,
        )
        for cut, decrease in zip(cuts, decreases.tolist(), strict=True)
    ]
    return Chart(
        _("The score of every cut"),
        axis(_("Cut of {feature}").format(feature=feature.name), cuts, notation=feature.notation),
        axis(measures.decrease_title(model), [0, *(point.y for point in points)]),
        [Series("", ACCENT, points, "solid", 0 if few else None)],
    )
