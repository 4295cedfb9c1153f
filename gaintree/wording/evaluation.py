"""The report of an evaluation: accuracy, confusion matrix and ROC curve, or regression errors."""

import numpy as np
from pydantic import BaseModel, Field

from gaintree.engine.evaluation import metrics
from gaintree.engine.evaluation.cross_validation import Outcomes
from gaintree.engine.evaluation.summary import Summary
from gaintree.engine.model import in_sorted_order
from gaintree.engine.splits import impurities
from gaintree.engine.tree import Tree
from gaintree.formatting import amount, percent, rounded
from gaintree.i18n import _, ngettext, prose
from gaintree.wording import terminal
from gaintree.wording.predictions import NoteJson

MOST_IN_A_MATRIX = 30  # with more classes, the confusion leaves out its zeros
MOST_ROC_POINTS = 400


class ClassFigures(BaseModel):
    rows: int
    precision: float | None = Field(description="Null for a class that was never predicted.")
    recall: float | None = Field(description="Null for a class with no test row.")


class Roc(BaseModel):
    positive: str
    area: float
    false_positive_rate: list[float]
    true_positive_rate: list[float]


class Evaluation(BaseModel):
    """What is about classes is null in regression, and the other way round."""

    target: str
    method: str = Field(description="In words.")
    rows: int = Field(description="How many were tested.")
    accuracy: float | None = None
    interval: tuple[float, float] | None = Field(default=None, description="Wilson's, at 95%.")
    error_rate: float | None = None
    baseline_accuracy: float | None = Field(
        default=None, description="Of always answering the commonest class."
    )
    confusion: dict[str, dict[str, int]] | None = Field(
        default=None, description="By actual, then predicted."
    )
    classes: dict[str, ClassFigures] | None = None
    roc: Roc | None = Field(default=None, description="For two classes.")
    rmse: float | None = None
    mae: float | None = None
    r2: float | None = None
    baseline_rmse: float | None = Field(default=None, description="Of always answering the mean.")
    importance: dict[str, float] = Field(
        description="Each feature's share of the impurity that the tree removes."
    )
    notes: list[NoteJson]


def report(tree: Tree, outcomes: Outcomes, positive: str | None = None) -> Evaluation:
    """The ROC's `positive` class is by default the rarer."""
    shares = zip(tree.model.features, impurities.importances(tree).tolist(), strict=True)
    found = Evaluation(
        target=tree.model.target,
        method=_method(outcomes),
        rows=len(outcomes.actual),
        importance={feature.name: share for feature, share in sorted(shares, key=lambda pair: -pair[1])},
        notes=[NoteJson.of(note) for note in outcomes.notes],
    )
    if tree.model.regression:
        _add_errors(found, outcomes)
    else:
        _add_classes(found, outcomes, positive)
    return found


def _method(outcomes: Outcomes) -> str:
    message = {
        "folds": _("{folds:,}-fold cross-validation on {rows:,} rows, seed {seed}"),
        "leave-one-out": _("Leave-one-out on {rows:,} rows"),
        "holdout": ngettext(
            "{rows:,} held-out row, seed {seed}", "{rows:,} held-out rows, seed {seed}", len(outcomes.actual)
        ),
        "table": _("A test table of {rows:,} rows"),
        "attached": _("The attached table of {rows:,} rows"),
    }[outcomes.way]
    return message.format(folds=outcomes.folds, rows=len(outcomes.actual), seed=outcomes.seed)


def _add_errors(found: Evaluation, outcomes: Outcomes) -> None:
    actual, predicted = outcomes.actual, outcomes.predicted
    found.rmse, found.baseline_rmse = metrics.rmse(actual, predicted), metrics.rmse(actual, outcomes.baseline)
    found.mae, found.r2 = float(np.abs(actual - predicted).mean()), metrics.r2(actual, predicted)


def _add_classes(found: Evaluation, outcomes: Outcomes, wanted: str | None) -> None:
    names = outcomes.classes
    order = sorted(range(len(names)), key=lambda label: in_sorted_order(names[label]))
    matrix = metrics.confusion(outcomes.actual, outcomes.predicted, len(names))
    right = matrix.diagonal().tolist()
    actual, predicted = matrix.sum(axis=1).tolist(), matrix.sum(axis=0).tolist()
    found.accuracy, found.error_rate = sum(right) / found.rows, (found.rows - sum(right)) / found.rows
    found.interval = metrics.wilson(sum(right), found.rows)
    found.baseline_accuracy = float(np.mean(outcomes.actual == outcomes.baseline))
    cells, dense = matrix.tolist(), len(names) <= MOST_IN_A_MATRIX
    found.confusion = {
        names[a]: {names[p]: cells[a][p] for p in order if dense or cells[a][p]} for a in order
    }
    found.classes = {
        names[label]: ClassFigures(
            rows=actual[label],
            precision=right[label] / predicted[label] if predicted[label] else None,
            recall=right[label] / actual[label] if actual[label] else None,
        )
        for label in order
    }
    if len(outcomes.chance):
        positive = names.index(wanted) if wanted in names else min(reversed(order), key=actual.__getitem__)
        chance = outcomes.chance if positive else 1 - outcomes.chance
        if rates := metrics.roc(outcomes.actual == positive, chance):
            shown = np.unique(np.linspace(0, len(rates[0]) - 1, MOST_ROC_POINTS).round().astype(int))
            found.roc = Roc(
                positive=names[positive],
                area=float(np.trapezoid(rates[1], rates[0])),
                false_positive_rate=rates[0][shown].tolist(),
                true_positive_rate=rates[1][shown].tolist(),
            )


def headline(found: Evaluation) -> list[tuple[str, str, str]]:
    """Each figure with its name and a remark."""
    honest = not any(note.code.startswith("tested-on-") for note in found.notes)
    if found.interval is None:
        return [
            (_("Test RMSE") if honest else _("RMSE"), amount(found.rmse or 0), _("root mean squared error")),
            (_("MAE"), amount(found.mae or 0), _("mean absolute error")),
            ("R²", share(found.r2), _("1 is perfect, and 0 no better than the mean")),
            (_("Baseline RMSE"), amount(found.baseline_rmse or 0), _("always answering the mean")),
        ]
    low, high = map(percent, found.interval)
    interval = _("95% interval: {low} to {high}").format(low=low, high=high)
    error_rate = found.error_rate or 0
    wrong = _("{wrong:,} of {rows:,} rows").format(wrong=round(error_rate * found.rows), rows=found.rows)
    return [
        (_("Test accuracy") if honest else _("Accuracy"), percent(found.accuracy or 0), interval),
        (_("Error rate"), percent(error_rate), wrong),
        (_("Baseline"), percent(found.baseline_accuracy or 0), _("always answering the commonest class")),
        *([(_("Area under ROC"), share(found.roc.area), _("0.5 is chance"))] if found.roc else []),
    ]


def in_brief(summary: Summary) -> str:
    """A tree's target, its size and, if it has rows, how well it fits them."""
    sentences = [_("Target: {target}. Leaves: {leaves:,}. Depth: {depth}.").format(**dict(summary))]
    if summary.training_accuracy is not None:
        fit = _("Accuracy on this table: {figure}.") if summary.maker else _("Training accuracy: {figure}.")
        sentences.append(fit.format(figure=percent(summary.training_accuracy)))
    elif summary.rmse is not None:
        fit = _("RMSE on this table: {figure}.") if summary.maker else _("Training RMSE: {figure}.")
        sentences.append(fit.format(figure=amount(summary.rmse)))
    return prose(sentences)


def share(number: float | None) -> str:
    return "–" if number is None else rounded(number)


def as_text(found: Evaluation) -> str:
    parts = [found.method + "\n", terminal.aligned(headline(found))]
    if found.classes and found.confusion:
        names = list(found.classes) if len(found.classes) <= MOST_IN_A_MATRIX else []
        rows = [[_("Actual \\ predicted"), *names, _("Precision"), _("Recall"), ""]]
        for name, row in found.classes.items():
            counts = [f"{found.confusion[name][predicted]:,}" for predicted in names]
            rows.append([name, *counts, share(row.precision), share(row.recall), ""])
        parts.append(terminal.aligned(rows))
    used = [[name, share(part), ""] for name, part in found.importance.items() if part]
    return "\n".join([*parts, terminal.aligned([[_("Feature"), _("Importance"), ""], *used])])
