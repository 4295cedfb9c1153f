"""The grower and its gain tables against a naive grower, on seeded random tables."""

import numpy as np
import pytest

from tests.engine import naive
from tests.engine.random_tables import plain_rows, random_dataset, random_limits
from webapp.engine.gains import Standing, gain_table
from webapp.engine.grow import grow
from webapp.engine.parts import entropy
from webapp.engine.predict import classify
from webapp.engine.samples import sample_at

pytestmark = pytest.mark.usefixtures("both_ways")


def test_trees_and_gains_equal_the_naive_ones():
    for seed in range(250):
        limits = random_limits(seed)
        dataset = random_dataset(seed, **limits)
        model, tree = dataset.model, grow(dataset)
        values = [feature.values for feature in model.features]
        expected = naive.grow(plain_rows(dataset), values, range(len(model.classes)), limits)
        assert len(tree) == len(expected), seed
        for node, (feature, threshold, prediction, weight, gains) in enumerate(expected):
            assert (None if tree.is_leaf(node) else tree.feature[node]) == feature, (seed, node)
            assert np.isnan(tree.threshold[node]) if threshold is None else tree.threshold[node] == threshold
            assert (tree.prediction[node], tree.weight[node]) == (prediction, pytest.approx(weight))
            if node < 12:
                splits = gain_table(dataset, sample_at(dataset, tree, node)).splits
                found = {
                    f: split.score for f, split in enumerate(splits) if split.standing == Standing.CANDIDATE
                }
                assert found == pytest.approx(gains, abs=1e-11), (seed, node)


def test_a_gain_follows_from_the_figures_beside_it():
    for seed in range(100):
        dataset = random_dataset(seed, **random_limits(seed))
        for split in gain_table(dataset, dataset.everything()).splits:
            known = split.parts.sizes.sum() / len(dataset)
            by_hand = known * (entropy(split.parts.totals) - split.parts.conditional_entropy)
            assert split.score == pytest.approx(by_hand, abs=1e-12), seed


def probabilities(tree, node, cells):
    if tree.is_leaf(node):
        speaker = node if tree.weight[node] else tree.parent[node]
        return (
            np.array([tree.counts(speaker).get(c, 0) for c in range(len(tree.model.classes))])
            / tree.weight[speaker]
        )
    cell, children = cells[tree.feature[node]], tree.children(node)
    if cell is None:
        return sum(
            tree.weight[child] / tree.weight[node] * probabilities(tree, child, cells) for child in children
        )
    values = tree.asks(node).values
    return probabilities(
        tree, children[values.index(cell) if values else int(cell > tree.threshold[node])], cells
    )


def test_probabilities_equal_a_plain_walk():
    for seed in range(100):
        dataset = random_dataset(seed, **random_limits(seed))
        tree = grow(dataset)
        found = np.concatenate([batch.probabilities for batch in classify(tree, dataset.matrix(tree.asked))])
        expected = [probabilities(tree, 0, cells) for cells, _, _ in plain_rows(dataset)]
        np.testing.assert_allclose(found, expected, atol=1e-12)
