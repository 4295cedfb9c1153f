"""Evaluate a recipe on unseen rows: cross-validation, a holdout or a test table."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np
from pydantic import BaseModel, ConfigDict, Field

from gaintree.engine.arrays import AnyArray, Floats, Ints
from gaintree.engine.dataset import Cases, Dataset
from gaintree.engine.evaluation.folds import assign_folds, hold_out
from gaintree.engine.fit import fit
from gaintree.engine.predict import classify
from gaintree.engine.progress import Progress
from gaintree.engine.tree import Tree
from gaintree.errors import Refusal
from gaintree.i18n import N_, _, listed, ngettext
from gaintree.notes import Note, note
from gaintree.terms import term

USUAL_FOLDS = 10
MOST_FOLDS = 5000
FEW_TO_JUDGE = 10  # rows
Method = Literal["folds", "leave-one-out", "holdout", "table", "attached"]


class Trial(BaseModel):
    """How to evaluate. With nothing given, by 10 folds."""

    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False)

    folds: int | None = Field(
        default=None, ge=2, title=N_("Folds"), description=N_("Cross-validate, stratified.")
    )
    leave_one_out: bool = Field(
        default=False, title=N_("Leave one out"), description=N_("A fold for each row.")
    )
    holdout: float | None = Field(
        default=None,
        gt=0,
        lt=1,
        title=N_("Held-out share"),
        description=N_("Test on this share of the rows."),
    )
    table: str | None = Field(default=None, title=N_("Test table"), description=N_("Test on this table."))
    seed: int = Field(default=1, ge=0, lt=2**32, title=N_("Seed"), description=N_("For dealing the rows."))


@dataclass(frozen=True, eq=False)
class FoldResults:
    """What became of each row that was tested."""

    origin: Ints
    actual: AnyArray
    predicted: AnyArray
    baseline: AnyArray  # the answer of a tree of one leaf
    chance: Floats  # the probability of the second of two classes; otherwise empty


@dataclass(frozen=True, eq=False)
class Outcomes(FoldResults):
    """The results of all the folds, and how they were tested."""

    way: Method
    folds: int
    seed: int
    classes: tuple[str, ...]
    notes: tuple[Note, ...]


@note
def fewer_folds(rows: int) -> str:
    return _("There are only {rows:,} rows, so each is a fold of its own.").format(rows=rows)


@note
def lone_classes(names: list[str]) -> str:
    return ngettext(
        "The class {names} has one row, so a tree that is tested on it has never seen that class.",
        "The classes {names} have one row each, so a tree that is tested on it has never seen that class.",
        len(names),
    ).format(names=listed(names))


@note
def new_classes(names: list[str]) -> str:
    message = _("The tree has never seen {names}, so those rows count as wrong.")
    return message.format(names=listed(names))


@note
def pooled_single_rows() -> str:
    return _("Leaving a row out tilts its tree against that row's class, so the ROC curve comes out too low.")


@note
def few_rows(tested: int, trained: int) -> str:
    message = _("With {trained:,} to grow from and {tested:,} to test on, the rows are too few to say much.")
    return message.format(tested=tested, trained=trained)


def check(trial: Trial) -> None:
    ways = [name for name in ("folds", "leave_one_out", "holdout", "table") if getattr(trial, name)]
    if len(ways) > 1:
        message = _("{one} and {other} are two ways to evaluate. Choose one.")
        raise Refusal(message.format(one=term(ways[0]), other=term(ways[1])), ways[0])


def evaluate_on(tree: Tree, cases: Cases) -> Outcomes:
    new = list(cases.classes[len(tree.model.classes) :])
    return Outcomes(*_tested(tree, cases), "table", 1, 0, cases.classes, (new_classes(new),) if new else ())


def count_folds(rows: int, trial: Trial) -> int:
    if rows < 2:
        raise Refusal(_("A table of one row has none to spare for a test."))
    folds = 1 if trial.holdout else min(_wanted(rows, trial), rows)
    if folds > MOST_FOLDS:
        message = _(
            "That would grow {folds:,} trees, and the limit is {limit:,}. Use fewer folds, such as 10."
        )
        raise Refusal(message.format(folds=folds, limit=MOST_FOLDS), "folds")
    return folds


def _wanted(rows: int, trial: Trial) -> int:
    return rows if trial.leave_one_out else trial.folds or USUAL_FOLDS


def cross_validate(dataset: Dataset, trial: Trial, validation: Cases | None, progress: Progress) -> Outcomes:
    every_fold = range(count_folds(len(dataset), trial))
    return pool_folds(dataset, trial, [evaluate_folds(dataset, trial, validation, every_fold, progress)])


def evaluate_folds(
    dataset: Dataset, trial: Trial, validation: Cases | None, chosen: Sequence[int], progress: Progress
) -> FoldResults:
    """Everything is learnt again in each fold: bins, tree and pruning. So folds can be tried apart."""
    folds = count_folds(len(dataset), trial)
    if trial.holdout:
        fold_of: AnyArray = ~hold_out(dataset, trial.holdout, trial.seed)
    else:
        fold_of = assign_folds(dataset, folds, trial.seed)
    results = []
    for done, fold in enumerate(chosen):
        training = dataset.subset(fold_of != fold)
        fitted = fit(training, validation, progress.part(done, len(chosen)), lenient=True)
        results.append(_tested(fitted.tree, dataset.subset(fold_of == fold).cases()))
    return FoldResults(*map(np.concatenate, zip(*results, strict=True)))


def pool_folds(dataset: Dataset, trial: Trial, parts: Sequence[FoldResults]) -> Outcomes:
    """`parts` hold all the folds, in order."""
    rows, classes = len(dataset), dataset.model.classes
    wanted, folds = _wanted(rows, trial), count_folds(rows, trial)
    arrays = zip(*(vars(part).values() for part in parts), strict=True)
    origin, actual, predicted, baseline, chance = map(np.concatenate, arrays)
    notes = [fewer_folds(rows)] if wanted > rows and not trial.holdout else []
    if classes and len(lone := np.flatnonzero(np.bincount(dataset.target) == 1)):
        notes.append(lone_classes([classes[label] for label in lone]))
    if not trial.holdout:  # a fold's own majority leans away from the rows that the fold lacks
        baseline[:] = np.bincount(dataset.target).argmax() if classes else dataset.target.mean()
    if folds == rows and len(chance):
        notes.append(pooled_single_rows())
    if trial.holdout and min(len(actual), rows - len(actual)) < FEW_TO_JUDGE:
        notes.append(few_rows(len(actual), rows - len(actual)))
    way: Method = "holdout" if trial.holdout else "leave-one-out" if folds == rows else "folds"
    return Outcomes(
        origin, actual, predicted, baseline, chance, way, folds, trial.seed, classes, tuple(notes)
    )


def _tested(tree: Tree, cases: Cases) -> tuple[Ints, AnyArray, AnyArray, AnyArray, Floats]:
    predicted, chances = [], [np.empty(0)]
    for batch in classify(tree, cases.matrix):
        predicted.append(batch.predictions)
        if len(cases.classes) == len(tree.model.classes) == 2:
            chances.append(batch.probabilities[:, 1])
    baseline = np.full(len(cases.target), (tree.mean if tree.model.regression else tree.prediction)[0])
    return cases.origin, cases.target, np.concatenate(predicted), baseline, np.concatenate(chances)
