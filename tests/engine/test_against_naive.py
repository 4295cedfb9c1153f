"""The grower and its gain tables against a naive grower, on seeded random tables."""

import numpy as np
import pytest

from gaintree.engine.growing.grow import grow
from gaintree.engine.predict import classify
from gaintree.engine.splits.gains import FeatureStatus, gain_table
from gaintree.engine.splits.impurities import entropy
from gaintree.engine.splits.samples import sample_at
from tests.engine import naive
from tests.engine.random_tables import plain_rows, random_dataset, random_limits

pytestmark = pytest.mark.usefixtures("both_ways")
SEEDS = 20
RECIPES = {
    "gain": {},
    "c45": {"preset": "c45"},
    "gain-ratio": {"criterion": "gain-ratio"},
    "gini": {"criterion": "gini"},
    "error": {"criterion": "error"},
    "column-order": {"criterion": "column-order"},
    "squared-error": {"regression": True},
    "column-order in regression": {"regression": True, "criterion": "column-order"},
}


def way_taken(ways, split, model, feature):
    """The first of the best ways. No rule settles a tie between subsets, so there it is the engine's."""
    values = model.features[feature].values
    if values is None or model.recipe.branching != "subsets":
        return ways[0]
    groups = [[values[code] for code in split.values[split.branches == side]] for side in (0, 1)]
    assert groups in [way.groups for way in ways]
    return next(way for way in ways if way.groups == groups)


def check(dataset, tree, node, rows):
    model = dataset.model
    assert tree.weight[node] == pytest.approx(naive.total(rows))
    if not rows:
        assert (tree.is_leaf(node), tree.answer(node)) == (True, tree.answer(tree.parent[node]))
        return
    assert tree.answer(node) == pytest.approx(naive.answer(rows, model))
    if len(naive.counts(rows)) == 1:
        assert tree.is_leaf(node)
        return
    splits = gain_table(dataset, sample_at(dataset, tree, node)).splits
    best = {f: found for f in range(len(splits)) if (found := naive.best_ways(rows, f, model))}
    ways = {f: way_taken(found, splits[f], model, f) for f, found in best.items()}
    scores = {f: split.score for f, split in enumerate(splits) if split.status == FeatureStatus.CANDIDATE}
    assert scores == pytest.approx(naive.scores(rows, ways, model), abs=1e-11)
    feature = naive.choose(rows, ways, model, tree.depth[node])
    assert (None if tree.is_leaf(node) else tree.feature[node]) == feature
    if feature is not None:
        way, values = ways[feature], model.features[feature].values
        assert np.isnan(tree.threshold[node]) if values else tree.threshold[node] == way.threshold
        below = zip(tree.children(node), way.groups, naive.branches(rows, feature, way), strict=True)
        for child, group, part in below:
            assert [values[code] for code in tree.codes(child)] == group
            check(dataset, tree, child, part)


@pytest.mark.parametrize("branching", ["values", "subsets", "one-vs-rest"])
@pytest.mark.parametrize("name", RECIPES)
def test_trees_and_gains_equal_the_naive_ones(name, branching):
    first = 1000 * list(RECIPES).index(name)
    for seed in range(first, first + (250 if (name, branching) == ("gain", "values") else SEEDS)):
        dataset = random_dataset(seed, branching=branching, **RECIPES[name], **random_limits(seed))
        check(dataset, grow(dataset), 0, plain_rows(dataset))


def test_a_gain_follows_from_the_figures_beside_it():
    for seed in range(100):
        dataset = random_dataset(seed, **random_limits(seed))
        for split in gain_table(dataset, dataset.all_rows()).splits:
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
    values = tree.split_feature(node).values
    return probabilities(
        tree, children[values.index(cell) if values else int(cell > tree.threshold[node])], cells
    )


def test_probabilities_equal_a_plain_walk():
    for seed in range(100):
        dataset = random_dataset(seed, **random_limits(seed))
        tree = grow(dataset)
        found = np.concatenate(
            [batch.probabilities for batch in classify(tree, dataset.matrix(tree.used_features))]
        )
        expected = [probabilities(tree, 0, cells) for cells, _, _ in plain_rows(dataset)]
        np.testing.assert_allclose(found, expected, atol=1e-12)
