"""CART against rpart itself, on tables without missing values, since it treats those in another way."""

from dataclasses import replace

import numpy as np
import pytest
from sklearn.datasets import load_diabetes, load_wine

from gaintree.engine.dataset import is_missing
from gaintree.engine.fit import fit
from gaintree.engine.warmup import warm_up
from tests.engine.peers.files import write_csv
from tests.engine.peers.programs import rpart, weka_example
from tests.engine.peers.splits import count_ties
from tests.engine.random_tables import bundled_dataset, patterned_dataset
from tests.support import made_from

REAL = [
    "breast-cancer",
    "cpu",
    "cpu.with.vendor",
    "credit-g",
    "diabetes",
    "glass",
    "ionosphere",
    "iris",
    "vote",
]
# min_split, min_leaf and cp. To rpart, a negative cp means no pruning.
WAYS = {"full": (2, 1, -1), "unpruned": (20, 7, -1), "default": (20, 7, 0.01), "cp 0": (20, 7, 0)}


def datasets():
    for name in REAL:
        dataset = made_from(weka_example(name).read_bytes(), preset="cart").dataset
        yield dataset.subset(~np.any([is_missing(column) for column in dataset.columns], axis=0))
    yield from (bundled_dataset(load, preset="cart") for load in (load_wine, load_diabetes))
    yield from (patterned_dataset(seed, seed % 3 == 0, values=9, preset="cart") for seed in range(60))


def tree_of(dataset, min_split, min_leaf, cp):
    fields = {"min_split": min_split, "min_leaf": min_leaf, "min_gain": 0, "max_depth": 30}
    fields |= {"cp": cp, "prune": "cost-complexity"} if cp >= 0 else {}
    model = replace(dataset.model, recipe=dataset.model.recipe.model_copy(update=fields))
    return fit(replace(dataset, model=model)).tree


@pytest.fixture(scope="module")
def results(tmp_path_factory):
    """Each dataset, with rpart's paths by way."""
    warm_up()
    folder, tables = tmp_path_factory.mktemp("rpart"), list(datasets())
    files = [write_csv(dataset, folder / f"{number}.csv") for number, dataset in enumerate(tables)]
    answers = iter(rpart([path, *limits] for path in files for limits in WAYS.values()))
    return [(dataset, {way: next(answers) for way in WAYS}) for dataset in tables]


@pytest.mark.parametrize("way", ["full", "unpruned"])
def test_every_split_is_rparts_or_ties_with_it(results, way):
    ties = [count_ties(tree_of(dataset, *WAYS[way]), dataset, paths[way]) for dataset, paths in results]
    assert ties.count(0) > len(ties) / 2


@pytest.mark.parametrize("way", ["default", "cp 0"])
def test_the_same_tree_is_pruned_to_the_same_tree(results, way):
    compared = 0
    for dataset, paths in results:
        if not count_ties(tree_of(dataset, *WAYS["unpruned"]), dataset, paths["unpruned"]):
            tree = tree_of(dataset, *WAYS[way])
            assert tree.leaves == len({path[-1] for path in paths[way]})
            assert count_ties(tree, dataset, paths[way]) == 0
            compared += 1
    assert compared > 0.8 * len(results)
