"""The fields of a recipe that change a convention: textbooks, bins, counts, ties and branching."""

import numpy as np
import pytest

from gaintree.engine.fit import fit
from gaintree.engine.splits.gains import gain_table
from gaintree.formats.json_writer import document
from tests.engine.random_tables import patterned_dataset
from tests.support import example, gains, grown, nested

# Gain ratio alone prefers `rare`, whose gain is below the average.
LOPSIDED = "rare|wide|y / r|p|a / c|p|b / c|q|a / c|q|b / c|s|b / c|s|b / c|t|b / c|t|b / c|u|b / c|u|b"
COLOURS = "colour|y / red|a / red|a / blue|b / blue|b / green|a / green|a / pink|b"


def test_li_hangs_gini_indexes_and_cart_tree():
    recipe = {"preset": "cart", "textbook": "li-hang"}
    dataset = grown(example("loans"), **recipe).fitted.training
    splits = gain_table(dataset, dataset.all_rows()).splits
    assert [round(split.parts.gini_index, 2) for split in splits] == [0.44, 0.32, 0.27, 0.32]
    assert [split.ties for split in splits] == [1, 0, 0, 0]  # 青年 and 老年 are as good as each other
    tree = grown(example("loans"), **recipe).tree
    assert ([feature.name for feature in tree.inputs], tree.leaves) == (["有工作", "有自己的房子"], 3)


def test_li_hangs_regression_table():
    tree = grown(example("regression"), max_depth=2).tree
    leaves = tree.feature < 0
    assert tree.threshold[~leaves].tolist() == [5.5, 3.5, 7.5]
    assert tree.mean[tree.children(0)] == pytest.approx([5.06, 8.176])
    assert (tree.weight * tree.variance)[tree.children(0)].sum() == pytest.approx(3.3587, abs=1e-4)
    assert tree.mean[leaves] == pytest.approx([4.72, 5.57, 7.475, 8.6433], abs=1e-4)


@pytest.mark.parametrize(
    ("recipe", "empty"),
    [
        ({}, 1),
        ({"empty_leaves": False}, 0),
        ({"textbook": "harrington"}, 0),
        ({"textbook": "li-hang"}, 0),
        ({"textbook": "mitchell"}, 1),
        ({"textbook": "harrington", "empty_leaves": True}, 1),
    ],
)
def test_who_has_empty_leaves(recipe, empty):
    tree = grown(example("watermelon-2"), **recipe).tree
    assert (np.count_nonzero(tree.weight == 0), tree.leaves) == (empty, 8 + empty)


@pytest.mark.parametrize(
    ("book", "root"), [(None, "wide"), ("zhou", "wide"), ("han", "wide"), ("li-hang", "rare")]
)
def test_who_asks_for_the_average_gain(book, root):
    assert gains(LOPSIDED, preset="c45", textbook=book).chosen == root


@pytest.mark.parametrize(
    ("book", "groups"),
    [
        (None, [[0, 2], [1, 3]]),
        ("han", [[0, 2], [1, 3]]),
        ("zhou", [[0], [1], [2], [3]]),
        ("li-hang", [[1], [0, 2, 3]]),
    ],
)
def test_how_each_books_cart_branches(book, groups):
    tree = grown(COLOURS, preset="cart", textbook=book).tree
    assert [tree.codes(child) for child in tree.children(0)] == groups


@pytest.mark.parametrize(("book", "leaves"), [("zhou", 7), ("mitchell", 3)])
def test_mitchell_prunes_on_a_tie(book, leaves):
    recipe = {"validation": example("watermelon-validation"), "splits": [{"feature": "脐部"}]}
    assert (
        grown(example("watermelon-pruning"), prune="reduced-error", textbook=book, **recipe).tree.leaves
        == leaves
    )


@pytest.mark.parametrize(
    ("rule", "winner"), [("first-seen", "m"), ("first-sorted", "a"), ("last-sorted", "z")]
)
def test_tied_classes(rule, winner):
    assert nested("x|y / p|m / p|z / p|a", class_ties=rule) == winner


@pytest.mark.parametrize(
    ("bins", "edges"),
    [
        ("width:2", (5.5,)),
        ("width:4", (3, 5.5, 8)),
        ("frequency:2", (2.25,)),
        ("frequency:3", (1.75, 2.75)),
        ("mdl", (2.25,)),
    ],
)
def test_bins_take_the_place_of_cuts(bins, edges):
    tree = grown("x|y / 0.5|a / 1|a / 1.5|a / 2|a / 2.5|b / 3|b / 3|b / 10.5|b / ?|b", bins=bins).tree
    assert tree.model.features[0].edges == pytest.approx(edges)
    numbers = np.array([0.5, 1, 1.5, 2, 2.5, 3, 3, 10.5])
    known = np.diff([0, *((numbers <= edge).sum() for edge in edges), 8])
    assert tree.weight[tree.children(0)] == pytest.approx(known * 9 / 8)


@pytest.mark.parametrize("recipe", [{}, {"preset": "j48"}, {"preset": "cart", "prune": "cost-complexity"}])
def test_a_table_of_counts_equals_its_rows_written_out(recipe):
    lines = [("p|1.5", 3, 0), ("q|1.5", 1, 4), ("p|2.5", 0, 5), ("?|3.5", 2, 2), ("q|4.5", 6, 1)]
    each = [(f"{cells}|{name}", n) for cells, *counts in lines for name, n in zip("ab", counts, strict=True)]
    written = " / ".join(["k|x|class", *(row for row, n in each for _ in range(n))])
    weighted = " / ".join(["k|x|class|n", *(f"{row}|{n}" for row, n in each)])
    by_class = " / ".join(["k|x|a|b", *("|".join(map(str, line)) for line in lines)])

    def nodes(source, **more):
        first, *rest = document(grown(source, **recipe, **more).tree).splitlines()
        return [first.partition('"format"')[0], *rest]

    assert len(nodes(written)) > 2
    assert nodes(weighted, weight="n") == nodes(by_class, class_counts=["a", "b"]) == nodes(written)


@pytest.mark.parametrize("regression", [False, True])
@pytest.mark.parametrize("branching", ["values", "subsets", "one-vs-rest"])
def test_a_split_by_hand_is_the_features_best_under_each_branching(branching, regression, both_ways):
    for seed in range(10):
        recipe = {
            "regression": regression,
            "missing_share": seed % 2 / 10,
            "rows": 40,
            "branching": branching,
        }
        dataset = patterned_dataset(seed, **recipe)
        for feature, split in zip(
            dataset.model.features, gain_table(dataset, dataset.all_rows()).splits, strict=True
        ):
            first = {"feature": feature.name}
            step = feature.values[split.values[split.branches == 1][0]] if feature.values else ">"
            tree = fit(
                patterned_dataset(seed, **recipe, splits=[first, {"path": [step], "feature": None}])
            ).tree
            children = [child for child in tree.children(0) if tree.weight[child]]
            assert tree.split_feature(0) == feature
            assert tree.weight[children] == pytest.approx(split.parts.sizes / split.parts.known)
            assert tree.is_leaf(children[1])


def test_past_twelve_values_subsets_are_no_worse_than_one_against_the_rest():
    better = 0
    for seed in range(30):
        tables = (
            patterned_dataset(seed, values=30, preset="cart", branching=b) for b in ("subsets", "one-vs-rest")
        )
        for subsets, single in zip(*(gain_table(d, d.all_rows()).splits for d in tables), strict=True):
            assert subsets.impurity_decrease >= single.impurity_decrease - 1e-12
            better += (
                len(subsets.values) > 12
                and len(subsets.parts.totals) > 2
                and subsets.impurity_decrease > single.impurity_decrease
            )
    assert better > 5
