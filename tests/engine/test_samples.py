"""A sample's features, labels and branches belong to the rows that it names."""

import numpy as np
import pytest

from gaintree.engine.dataset import Sample
from gaintree.engine.growing.grow import grow
from gaintree.engine.model import Feature
from gaintree.engine.predict import classify
from gaintree.engine.splits.gains import gain_table
from gaintree.engine.splits.samples import sample_at
from gaintree.lab.candidates import candidates
from tests.engine.random_tables import dataset_of, patterned_dataset


@pytest.mark.parametrize("regression", [False, True])
@pytest.mark.parametrize("replace", [True, False], ids=["bootstrap", "shuffled"])
def test_as_many_rows_as_the_table_has_need_not_be_the_table(regression, replace):
    for seed in range(4):
        dataset = patterned_dataset(seed, regression, missing_share=0.1, rows=60)
        rows = np.random.default_rng(seed).choice(60, 60, replace=replace)
        copied = dataset.subset(rows)
        np.testing.assert_array_equal(dataset.take(0, rows), copied.columns[0])
        found, expected = (
            gain_table(dataset, Sample(rows, np.ones(60))),
            gain_table(copied, copied.all_rows()),
        )
        for one, other in zip(found.splits, expected.splits, strict=True):
            assert (one.score, one.threshold) == (other.score, other.threshold)
            np.testing.assert_array_equal(one.parts.counts, other.parts.counts)
            np.testing.assert_array_equal(one.parts.means, other.parts.means)


@pytest.mark.usefixtures("both_ways")
@pytest.mark.parametrize("branching", ["values", "subsets", "one-vs-rest"])
def test_the_rows_at_a_leaf_are_those_that_classifying_sends_there(branching):
    for seed in range(4):
        dataset = patterned_dataset(
            seed, missing_share=0.1, rows=60, values=20, branching=branching, max_depth=4
        )
        tree = grow(dataset)
        (batch,) = classify(tree, dataset.cases().matrix)
        rows = np.repeat(np.arange(60), np.diff(batch.start))
        for leaf in filter(tree.is_leaf, range(len(tree))):
            sample = sample_at(dataset, tree, leaf)
            assert sample.rows.tolist() == rows[batch.stop == leaf].tolist()
            np.testing.assert_allclose(sample.weights, batch.share[batch.stop == leaf])


def test_values_with_equal_shares_are_listed_in_the_growers_order():
    codes, labels = np.array([[0, 1, 4, 3, 1, 3, 2, 0, 0, 1, 4, 1], [1, 1, 0, 1, 0, 0, 0, 1, 1, 0, 1, 1]])
    dataset = dataset_of(
        [Feature("x", tuple("pqrst"))], [codes], labels, ("a", "b"), preset="cart", min_leaf=4
    )
    (split,) = gain_table(dataset, dataset.all_rows()).splits
    assert candidates(dataset, dataset.all_rows(), 0).best == pytest.approx(split.score)
