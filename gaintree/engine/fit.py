"""Fit a dataset: learn its bins, grow its tree and prune that."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from gaintree.engine.dataset import Cases, Dataset
from gaintree.engine.evaluation.folds import assign_folds, hold_out
from gaintree.engine.growing.bins import with_bins
from gaintree.engine.growing.grow import grow
from gaintree.engine.presets import BY_VALIDATION
from gaintree.engine.progress import NO_DEADLINE, Progress
from gaintree.engine.pruning import cost_complexity, reduced_error
from gaintree.engine.pruning.decisions import Decisions
from gaintree.engine.pruning.pessimistic import collapse, prune_pessimistically
from gaintree.engine.tree import Tree
from gaintree.i18n import _
from gaintree.notes import note

HELD_OUT = 1 / 3
FOLDS = 10


@note
def held_out_to_prune(count: int, rows: int) -> str:
    message = _(
        "{count:,} of the {rows:,} rows were held out to prune by. The tree is grown from the others."
    )
    return message.format(count=count, rows=rows)


@dataclass(frozen=True, eq=False)
class Fitted:
    tree: Tree
    training: Dataset  # the rows that it was grown from, with its bins
    unpruned: Tree
    decisions: Decisions | None = None


def set_aside(dataset: Dataset, has_validation: bool) -> tuple[Dataset, Dataset | None]:
    """The rows to grow from, and those that pruning takes for want of a validation table."""
    recipe = dataset.model.recipe
    if has_validation or recipe.prune not in BY_VALIDATION or len(dataset) < 2:
        return dataset, None
    held = hold_out(dataset, HELD_OUT, recipe.seed)
    notes = (*dataset.notes, held_out_to_prune(int(held.sum()), len(held)))
    return replace(dataset.subset(~held), notes=notes), dataset.subset(held)


def fit(
    dataset: Dataset, validation: Cases | None = None, progress: Progress = NO_DEADLINE, lenient: bool = False
) -> Fitted:
    recipe = dataset.model.recipe
    cross_validates = recipe.prune == "cost-complexity" and recipe.cp is None and recipe.ccp_alpha is None
    rows, held = set_aside(dataset, validation is not None)
    tree, training = _unpruned(rows, progress.part(0, 1 + FOLDS * cross_validates), lenient)
    if recipe.prune in (None, "none") or recipe.by_hand or len(tree) == 1:
        return Fitted(tree, training, tree)
    if recipe.prune == "pessimistic":
        pruned = prune_pessimistically(tree, training)
    elif cross_validates:
        curve = cost_complexity.curve(tree, rows.cases(), _trials(rows, progress))
        pruned = cost_complexity.prune_at(tree, float(curve.cp[curve.chosen]), "cp")
    elif recipe.prune == "cost-complexity":
        units: cost_complexity.Units = "ccp_alpha" if recipe.cp is None else "cp"
        pruned = cost_complexity.prune_at(tree, recipe.cp or recipe.ccp_alpha or 0.0, units)
    else:
        cases = validation or (held or rows).cases()
        upward = reduced_error.best_first if recipe.prune_ties else reduced_error.deepest_first
        pruned = (upward if recipe.prune == "reduced-error" else reduced_error.validation_first)(tree, cases)
    return Fitted(pruned.tree, training, tree, pruned.decisions)


def overfitting(dataset: Dataset, validation: Cases | None, progress: Progress) -> cost_complexity.Curve:
    """Training and held-out error against size, by the validation table or else by cross-validation."""
    tree = _unpruned(dataset, progress.part(0, 1 + FOLDS), lenient=False)[0]
    trials = [(tree, validation)] if validation else _trials(dataset, progress)
    return cost_complexity.curve(tree, dataset.cases(), trials)


def _unpruned(dataset: Dataset, progress: Progress, lenient: bool) -> tuple[Tree, Dataset]:
    dataset = with_bins(dataset, progress)
    tree = grow(dataset, progress, lenient)
    return collapse(tree) if dataset.model.recipe.preset == "j48" else tree, dataset


def _trials(dataset: Dataset, progress: Progress) -> Iterator[tuple[Tree, Cases]]:
    folds = min(FOLDS, len(dataset))
    fold_of = assign_folds(dataset, folds, dataset.model.recipe.seed)
    for fold in range(folds):
        tree = _unpruned(dataset.subset(fold_of != fold), progress.part(1 + fold, 1 + folds), lenient=True)[0]
        yield tree, dataset.subset(fold_of == fold).cases()
