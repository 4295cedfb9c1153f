"""Cuts, ties, splits chosen by hand, and the bounds on growth."""

import json
from itertools import pairwise

import numpy as np
import pytest

from gaintree.classifying import predict_row
from gaintree.engine.growing import grow as grower
from gaintree.engine.splits.midpoint import midpoint, thresholds
from gaintree.engine.tree import Reason
from gaintree.errors import Refusal
from gaintree.formats.json_writer import document
from gaintree.wording import labels
from tests.engine.random_tables import random_dataset
from tests.support import example, gains, grown, nested, walk

XOR = "a|b|y / f|f|no / f|t|yes / t|f|yes / t|t|no"


def test_a_cut_is_the_decimal_midpoint_and_its_own_value_goes_left():
    tree = grown("kg|y / 0.1|small / 0.7|big / 0.1|small").tree
    assert tree.threshold[0] == 0.4
    assert [predict_row(tree, {"kg": kg})[0].prediction for kg in (0.4, 0.40001)] == ["small", "big"]


def test_neighbouring_floats_are_still_parted():
    assert grown("x|y / 0.30000000000000004|a / 0.3000000000000001|b").summary.right == 2


def test_dates_are_cut_at_a_date():
    assert nested("day|y / 2024-01-01|a / 2024-01-04|b") == {
        "day": {"<= 2024-01-02": "a", "> 2024-01-02": "b"}
    }


def test_zero_gain_splits_unless_min_gain_says_otherwise():
    assert grown(XOR).summary.leaves == 4
    assert nested(XOR, min_gain=0) == "no"


@pytest.mark.parametrize(
    ("source", "recipe", "words"),
    [
        ("x|y / p|yes / q|yes", {}, "same class"),
        ("x|y / p|yes / p|no", {}, "The classes yes, no tie. yes wins"),
        (XOR, {"max_depth": 0}, "depth limit, 0"),
        (XOR, {"min_split": 5}, "fewer than the 5 rows"),
        (XOR, {"min_leaf": 3}, "at least 3 each"),
        ("f|y / a|1.5 / b|5.5 / b|5.5 / c|20.5", {"min_leaf": 2}, "does not always try every pair"),
        (XOR, {"min_gain": 0.25}, "more than 0.25"),
        (XOR, {"splits": [{"feature": None}]}, "by hand"),
        ("x|y / 1.5|a / 2.5|b / 3.5|a", {}, "1 higher cut is as good"),
    ],
)
def test_a_node_says_why(source, recipe, words):
    assert words in " ".join(gains(source, **recipe).explanation)


def test_a_feature_that_min_leaf_bars_still_shows_its_gain():
    (row,) = gains("x|y / 1.5|a / 2.5|b / 3.5|b", min_leaf=2).features
    assert (row.standing, row.threshold, row.gain) == ("too-few-rows", 2, pytest.approx(0.918295834))


def test_splits_by_hand_are_made_and_the_rest_is_grown():
    splits = [
        {"path": ["<="], "feature": None},
        {"path": [], "feature": "humidity", "threshold": 82},
        {"path": [">"], "feature": "windy"},
    ]
    tree = nested(example("weather"), splits=splits)["humidity"]
    assert tree["<= 82"] == "yes"
    assert tree["> 82"]["windy"]["true"] == {"outlook": {"sunny": "no", "overcast": "yes", "rainy": "no"}}


def test_choosing_by_hand_what_would_be_chosen_changes_nothing():
    for seed in range(60):
        tree = grower.grow(random_dataset(seed))
        inner = [node for node in range(len(tree)) if not tree.is_leaf(node)][::3]
        splits = [
            {
                "path": [labels.branch(tree, n).split()[0] for n in tree.path(node)[1:]],
                "feature": tree.split_feature(node).name,
            }
            for node in inner
        ]
        manual = grower.grow(random_dataset(seed, splits=splits))
        assert (manual.reason[inner] == Reason.BY_HAND).all()
        for name in (
            "parent",
            "end",
            "depth",
            "feature",
            "threshold",
            "weight",
            "value",
            "value_start",
            "count_start",
        ):
            np.testing.assert_allclose(
                getattr(manual, name), getattr(tree, name), err_msg=f"{name}, seed {seed}"
            )


@pytest.mark.parametrize(
    ("choice", "words"),
    [
        ({"path": ["foggy"], "feature": "windy"}, "no branch “foggy”"),
        ({"path": ["overcast", "true"], "feature": "windy"}, "passes a leaf"),
        ({"path": ["sunny"], "feature": "outlook"}, "only one value"),
        ({"feature": "play"}, "not a feature"),
        ({"feature": "humidity", "threshold": 200}, "no row on one side"),
        ({"feature": "windy", "threshold": 1}, "not cut at a number"),
    ],
)
def test_a_split_that_cannot_be_made_is_refused(choice, words):
    with pytest.raises(Refusal, match=words):
        grown(example("weather"), splits=[choice])


def test_alternating_labels_stop_at_depth_300_and_say_so():
    fitted, summary = grown(" / ".join(["x|y", *(f"{n}.5|{'ab'[n % 2]}" for n in range(3000))]))
    assert summary.depth == 300
    assert [note.code for note in summary.notes] == ["stopped-at-depth"]
    assert [node["id"] for node in walk(json.loads(document(fitted.tree)))] == list(range(summary.nodes))


def test_many_empty_leaves_are_one_node_that_answers_as_its_parent():
    rows = [f"p|v{n}|a" for n in range(40) for _ in range(3)] + ["q|v0|b", "q|v0|b", "q|v1|a"]
    tree = grown(" / ".join(["side|code|y", *rows]), splits=[{"feature": "side"}]).tree
    children = json.loads(document(tree))["children"][1]["children"]
    assert [(child.get("values"), child.get("other")) for child in children] == [
        (["v0"], None),
        (["v1"], None),
        (None, True),
    ]
    answer, lit = predict_row(tree, {"side": "q", "code": "v7"})
    assert (answer.prediction, answer.notes[0].code, max(lit)) == ("b", "empty-branch", children[2]["id"])


def gappy(rows):
    dice = np.random.default_rng(0)
    cells = np.where(dice.random((rows, 6)) < [0, 0, 0.6, 0, 0, 0], "?", dice.choice(list("pqrs"), (rows, 6)))
    return " / ".join(["a|b|holes|d|e|y", *map("|".join, cells)])


def test_a_large_table_with_missing_values_gets_min_leaf_visibly():
    fitted, summary = grown(gappy(10_001))
    assert (fitted.tree.model.recipe.min_leaf, summary.notes[0].code) == (2, "min-leaf-for-gaps")
    assert grown(gappy(10_000)).tree.model.recipe.min_leaf is None


def test_growth_past_the_budget_is_refused_naming_the_column(monkeypatch):
    monkeypatch.setattr(grower, "SPARE_NODES", -9000)
    with pytest.raises(Refusal, match=r"“holes” has [\d,]+ missing values.*min_leaf"):
        grown(gappy(2000))


def test_many_cuts_at_once_are_the_decimal_midpoints_too():
    dice, dataset = np.random.default_rng(0), random_dataset(0)
    drawn = zip(
        dice.normal(size=9000) * 10.0 ** dice.integers(-14, 18, 9000), dice.integers(0, 17, 9000), strict=True
    )
    numbers = np.unique([-1.7e308, 0, 5e-324, *(float(f"{number:.{digits}e}") for number, digits in drawn)])
    expected = [midpoint(*pair, dataset.model.features[0]) for pair in pairwise(numbers.tolist())]
    assert thresholds(dataset, 0, numbers[:-1], numbers[1:]).tolist() == expected
