"""What the engine does only to be quick changes no result."""

import numpy as np
import pytest
from pydantic import ValidationError

from gaintree.engine.growing.grow import grow
from gaintree.engine.kernel_inputs import pack
from gaintree.engine.kernels import state
from gaintree.engine.kernels.traversal import WIDEST_COPIED
from gaintree.engine.model import UNSEEN, Feature
from gaintree.engine.predict import classify
from gaintree.engine.recipe import MOST_CLASSES
from gaintree.engine.splits.gains import gains_of
from gaintree.engine.splits.samples import sample_at
from gaintree.engine.tree import Reason
from gaintree.engine.warmup import warm_up
from gaintree.tables.options import Limits
from tests.engine.random_tables import dataset_of, patterned_dataset


@pytest.mark.parametrize(
    "kind", [{}, {"preset": "cart"}, {"criterion": "error"}, {"regression": True}], ids=str
)
def test_passing_over_hopeless_features_leaves_the_winner_of_the_full_table(kind):
    warm_up()
    for seed in range(6):
        dataset = patterned_dataset(seed, missing_share=seed % 2 / 20, rows=150, values=15, **kind)
        tree = grow(dataset)
        for node in np.flatnonzero(tree.reason == Reason.BEST).tolist()[:80]:
            table = gains_of(dataset, tree, node)
            assert tree.feature[node] == table.best[0]
            if tree.split_feature(node).numeric:
                assert tree.threshold[node] == table.splits[table.best[0]].threshold


def test_numbers_are_ranked_by_all_their_bits():
    dice = np.random.default_rng(0)
    near = 1 + dice.integers(0, 50, 400) * np.finfo(float).eps
    odd = dice.choice([0.0, -0.0, 5e-324, -5e-324, 1.7e308, -1.7e308, np.nan, -np.nan], 400)
    columns = [near, -near, odd, dice.normal(size=400)]
    dataset = dataset_of([Feature(f"f{n}") for n in range(4)], columns, np.arange(400) % 2, ("a", "b"))
    for column, keys in zip(columns, pack(dataset, dataset.all_rows()).order[1:], strict=True):
        ranks = np.where(np.isnan(column), state.MISSING_RANK, np.unique(column, return_inverse=True)[1])
        assert (keys >> state.RANK_SHIFT).tolist() == np.sort(ranks).tolist()
        assert ranks[keys & state.ROW_MASK].tolist() == np.sort(ranks).tolist()


@pytest.mark.usefixtures("both_ways")
def test_a_long_chain_with_missing_values_keeps_the_weight_of_every_node():
    numbers = np.where(np.arange(90) % 9 == 4, np.nan, np.arange(90.0))
    dataset = dataset_of([Feature("x")], [numbers], np.arange(90) % 2, ("a", "b"))
    tree = grow(dataset)
    assert tree.height > 20
    expected = [sample_at(dataset, tree, node).weights.sum() for node in range(len(tree))]
    np.testing.assert_allclose(tree.weight, expected)


def stop_by_hand(tree, row):
    node = 0
    while not tree.is_leaf(node):
        cell, children = row[tree.feature[node]], tree.children(node)
        if tree.split_feature(node).numeric:
            taken = [children[int(cell > tree.threshold[node])]]
        else:
            taken = [child for child in children if cell in tree.codes(child)]
            taken += [child for child in children if tree.reason[child] == Reason.OTHER and cell != UNSEEN]
        if not taken:
            break
        node = taken[0]
    return node


@pytest.mark.usefixtures("both_ways")
@pytest.mark.parametrize("branching", ["values", "subsets", "one-vs-rest"])
@pytest.mark.parametrize("values", [5, 90])
def test_values_find_their_branch_whether_looked_up_or_searched_for(branching, values):
    dice = np.random.default_rng(values)
    for seed in range(4):
        tree = grow(patterned_dataset(seed, rows=150, values=values, branching=branching, max_depth=12))
        choices = [
            [-1e300, -0.5, 0, 0.3, 1, 2, 1e300] if feature.numeric else [UNSEEN, *range(len(feature.values))]
            for feature in tree.model.features
        ]
        matrix = np.column_stack([dice.choice(cells, 300) for cells in choices]).astype(float)
        found = np.concatenate([batch.stop for batch in classify(tree, matrix)])
        assert found.tolist() == [stop_by_hand(tree, row) for row in matrix]


@pytest.mark.usefixtures("both_ways")
@pytest.mark.parametrize("width", [WIDEST_COPIED, WIDEST_COPIED + 1])
def test_rows_end_at_the_same_leaf_whether_copied_or_read_in_place(width):
    tree = grow(patterned_dataset(3, rows=80))
    matrix = np.zeros((300, width))
    matrix[:, : len(tree.model.features)] = np.random.default_rng(0).integers(
        0, 2, (300, len(tree.model.features))
    )
    (batch,) = classify(tree, matrix)
    assert batch.stop.tolist() == [stop_by_hand(tree, row) for row in matrix]


@pytest.mark.usefixtures("both_ways")
def test_a_lone_leaf_reads_no_cell():
    tree = grow(patterned_dataset(0, max_depth=0))
    assert next(classify(tree, np.empty((3, 0)))).stop.tolist() == [0, 0, 0]


def test_the_most_classes_that_a_host_may_allow_fit_in_a_key():
    with pytest.raises(ValidationError):
        Limits(max_classes=MOST_CLASSES + 1)
    labels = np.arange(MOST_CLASSES)
    dataset = dataset_of([Feature("x")], [labels / 2], labels, tuple(map(str, labels)), max_depth=1)
    assert grow(dataset).weight.tolist() == [8191, 4095, 4096]
