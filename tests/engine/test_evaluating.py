"""Folds, test tables, and that a test row teaches its tree nothing."""

from dataclasses import replace

import numpy as np
import pytest

from gaintree.engine.evaluation.cross_validation import Trial, cross_validate, evaluate_on
from gaintree.engine.evaluation.folds import assign_folds, hold_out
from gaintree.engine.fit import fit
from gaintree.engine.growing.grow import grow
from gaintree.engine.predict import predictions
from gaintree.engine.progress import NO_DEADLINE
from gaintree.errors import Refusal
from gaintree.tables.datasets.aligned import cases_of
from gaintree.tables.options import Limits
from gaintree.wording.evaluation import report
from tests.engine.random_tables import patterned_dataset
from tests.support import example, grown, made_from, table_of

LEARNERS = [
    {"bins": "width:4"},
    {"bins": "frequency:3"},
    {"bins": "mdl"},
    {"preset": "j48"},
    {"prune": "reduced-error"},
    {"prune": "validation-first", "bins": "mdl"},
    {"preset": "cart", "prune": "cost-complexity"},
    {"regression": True, "prune": "reduced-error"},
]


def evaluated(source, trial, **recipe):
    return cross_validate(made_from(source, **recipe).dataset, trial, None, NO_DEADLINE)


@pytest.mark.parametrize("seed", range(10))
def test_folds_and_held_out_rows_keep_the_share_of_each_class(seed):
    dataset = patterned_dataset(seed)
    dataset = dataset.subset((dataset.target > 0) | (dataset.origin % 3 == 0))
    fold, held, sizes = (
        assign_folds(dataset, 7, seed),
        hold_out(dataset, 0.3, seed),
        np.bincount(dataset.target),
    )
    counts = np.array([np.bincount(dataset.target[fold == n], minlength=len(sizes)) for n in range(7)])
    assert np.ptp(counts, axis=0).max() <= 1
    assert np.ptp(counts.sum(axis=1)) <= 1
    assert held.sum() == round(0.3 * len(dataset))
    assert np.abs(np.bincount(dataset.target, held) - held.mean() * sizes).max() <= 1
    assert np.array_equal(fold, assign_folds(dataset, 7, seed))
    assert not np.array_equal(fold, assign_folds(dataset, 7, seed + 1))


@pytest.mark.parametrize("recipe", LEARNERS, ids=str)
def test_a_fold_is_answered_by_a_tree_that_learnt_all_from_the_other_folds(recipe):
    dataset = patterned_dataset(4, missing_share=0.05, rows=90, min_leaf=2, **recipe)
    assert any(feature.numeric for feature in dataset.model.features)
    outcomes, fold = (
        cross_validate(dataset, Trial(folds=3, seed=5), None, NO_DEADLINE),
        assign_folds(dataset, 3, 5),
    )
    assert sorted(outcomes.origin) == list(range(90))
    for number in range(3):
        tree, tested = fit(dataset.subset(fold != number)).tree, fold[outcomes.origin] == number
        assert (
            outcomes.predicted[tested].tolist()
            == predictions(tree, dataset.subset(fold == number).cases().matrix).tolist()
        )
    whole = grow(dataset)
    assert outcomes.baseline == pytest.approx(
        (whole.mean if dataset.model.regression else whole.prediction)[0]
    )


@pytest.mark.parametrize("recipe", LEARNERS, ids=str)
def test_wild_numbers_in_some_test_rows_change_no_other_answer(recipe):
    dataset, trial = patterned_dataset(4, rows=150, **recipe), Trial(holdout=0.4)
    before = cross_validate(dataset, trial, None, NO_DEADLINE)
    wild = np.isin(dataset.origin, before.origin[::2])
    columns = tuple(np.where(wild, 99.0, c) if c.dtype.kind == "f" else c for c in dataset.columns)
    after = cross_validate(replace(dataset, columns=columns), trial, None, NO_DEADLINE)
    assert after.predicted[1::2].tolist() == before.predicted[1::2].tolist()
    assert after.predicted[::2].tolist() != before.predicted[::2].tolist()


def test_a_test_table_may_reorder_its_columns_and_hold_new_values_and_classes():
    tree = grown(example("tennis")).tree
    rows = [
        "Wind|" + tree.model.target + "|Humidity|Outlook",
        "Weak|No|High|Sunny",
        "Strong|Yes|High|Rain",
        "Weak|Yes|High|Foggy",
        "Weak|No|Damp|Sunny",
        "Weak|Maybe|High|Overcast",
        "Weak|?|High|Overcast",
    ]
    outcomes = evaluate_on(
        tree, cases_of(table_of(" / ".join(rows)), tree.model, Limits(), "table", tree.used_features)
    )
    assert [outcomes.classes[label] for label in outcomes.predicted] == ["No", "No", "Yes", "No", "Yes"]
    found = report(tree, outcomes)
    assert (found.accuracy, found.confusion["Maybe"]["Yes"], found.classes["Maybe"].precision) == (
        0.6,
        1,
        None,
    )
    assert [note.code for note in outcomes.notes] == ["new-classes"]


@pytest.mark.parametrize(
    "prune", ["none", "pessimistic", "reduced-error", "validation-first", "cost-complexity"]
)
def test_a_class_of_one_row_and_more_folds_than_rows_get_a_result_and_notes(prune):
    outcomes = evaluated("x|y / p|a / p|a / p|a / q|b / q|b / q|b / r|c", Trial(folds=20), prune=prune)
    assert (outcomes.way, outcomes.folds) == ("leave-one-out", 7)
    assert [note.code for note in outcomes.notes] == ["fewer-folds", "lone-classes"]
    assert outcomes.predicted[outcomes.actual == 2] != 2
    assert len(evaluated("x|y / p|a / q|b", Trial(), prune=prune).actual) == 2


def test_one_row_cannot_be_evaluated():
    with pytest.raises(Refusal, match="one row"):
        evaluated("x|y / p|a", Trial())


def test_a_split_by_hand_that_a_fold_does_not_allow_is_skipped_there():
    source = "x|z|y / p|u|a / p|u|a / p|v|b / p|v|b / q|v|b"
    outcomes = evaluated(source, Trial(leave_one_out=True), splits=[{"feature": "x"}])
    assert outcomes.predicted.tolist() == outcomes.actual.tolist()


def test_leaving_one_out_has_the_majoritys_share_as_its_baseline():
    dataset = made_from("x|y / p|a / p|b / q|a / q|b").dataset
    outcomes = cross_validate(dataset, Trial(leave_one_out=True), None, NO_DEADLINE)
    assert (outcomes.baseline == outcomes.actual).mean() == 0.5
    assert "pooled-single-rows" in [note.code for note in outcomes.notes]


def test_the_folds_do_not_depend_on_how_tied_classes_are_settled():
    folds = [
        assign_folds(made_from(example("iris"), class_ties=rule).dataset, 7, 1)
        for rule in ("first-seen", "last-sorted")
    ]
    assert (folds[0] == folds[1]).all()


def test_a_strength_beside_no_pruning_is_refused():
    with pytest.raises(Refusal, match="set to none"):
        made_from(example("iris"), prune="none", cp=0.1)
