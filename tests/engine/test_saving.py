"""Every kind of tree reads back from its JSON, and then classifies alike."""

import numpy as np
import pytest

from gaintree.engine.fit import fit
from gaintree.engine.model import UNSEEN
from gaintree.engine.predict import classify
from gaintree.formats.json_reader import read_tree
from gaintree.formats.json_writer import document
from tests.engine.random_tables import patterned_dataset

KINDS = [
    {},
    {"empty_leaves": False},
    {"values": 30},
    {"preset": "c45", "bins": "width:5"},
    {"bins": "mdl", "branching": "subsets"},
    {"preset": "j48"},
    {"preset": "j48", "values": 30},
    {"preset": "cart"},
    {"preset": "cart", "prune": "pessimistic"},
    {"branching": "one-vs-rest", "prune": "pessimistic"},
    {"prune": "pessimistic", "empty_leaves": False},
    {"prune": "reduced-error"},
    {"prune": "validation-first"},
    {"cp": 0.01, "splits": [{"feature": "f0"}]},
    {"max_depth": 0},
    {"regression": True},
    {"regression": True, "branching": "values", "values": 30},
    {"regression": True, "branching": "one-vs-rest", "ccp_alpha": 0.01},
]


@pytest.mark.parametrize("kind", KINDS, ids=str)
def test_a_saved_tree_is_the_same_tree(kind):
    for seed in range(6):
        dataset = patterned_dataset(seed, missing_share=seed % 2 / 10, rows=80, **kind)
        tree = fit(dataset).tree
        saved = read_tree(document(tree).encode())
        assert document(saved) == document(tree)

        dice = np.random.default_rng(seed)
        matrix = dice.permuted(dataset.cases().matrix, axis=0)
        nominal = [not feature.numeric for feature in dataset.model.features]
        matrix[(dice.random(matrix.shape) < 0.1) & nominal] = UNSEEN
        matrix[dice.random(matrix.shape) < 0.1] = np.nan
        for ours, theirs in zip(classify(tree, matrix), classify(saved, matrix), strict=True):
            assert (theirs.stop.tolist(), theirs.predictions.tolist()) == (
                ours.stop.tolist(),
                ours.predictions.tolist(),
            )
            if not tree.model.regression:
                np.testing.assert_allclose(theirs.probabilities, ours.probabilities)
                np.testing.assert_allclose(ours.probabilities.sum(axis=1), 1)
