"""J48 node for node, and the bins of mdl, against Weka itself."""

import numpy as np
import pytest

from tests.engine.peers.files import write_arff
from tests.engine.peers.programs import weka, weka_example
from tests.engine.random_tables import patterned_dataset, random_dataset
from tests.support import made_from
from webapp.engine.fit import fit
from webapp.engine.kernels.raising import RAISE
from webapp.engine.predict import classify
from webapp.engine.tree import Reason
from webapp.engine.warmup import warm_up

NUMERIC = ["diabetes", "glass", "ionosphere", "iris", "labor", "credit-g", "segment-challenge"]
REAL = [*NUMERIC, "breast-cancer", "contact-lenses", "soybean", "unbalanced", "vote", "weather.numeric"]
WAYS = {
    "-C 0.25": {},
    "-U": {"prune": "none"},
    "-C 0.05": {"confidence": 0.05},
    "-C 0.5 -M 1": {"confidence": 0.5, "min_leaf": 1},
    "-M 5": {"min_leaf": 5},
}
RANDOM = {
    "tiny and full of ties": lambda seed, **recipe: random_dataset(seed, 60, **recipe),
    "complete": patterned_dataset,
    "with gaps": lambda seed, **recipe: patterned_dataset(seed, gaps=0.15, **recipe),
    "with many values": lambda seed, **recipe: patterned_dataset(
        seed, gaps=seed % 2 / 20, values=25, rows=400, **recipe
    ),
}
SEEDS = 60


@pytest.fixture(scope="module")
def results(tmp_path_factory):
    """By table or kind of table: each dataset, with Weka's answer."""
    warm_up()
    folder, jobs = tmp_path_factory.mktemp("weka"), []
    for name in REAL:
        path = weka_example(name)
        for options, recipe in WAYS.items():
            jobs.append((name, made_from(path.read_bytes(), preset="j48", **recipe).dataset, path, options))
        if name in NUMERIC:
            jobs.append(("mdl", made_from(path.read_bytes(), preset="c45", bins="mdl").dataset, path, "mdl"))
    for kind, draw in RANDOM.items():
        for seed in range(SEEDS):
            options, recipe = list(WAYS.items())[seed % len(WAYS)]
            dataset = draw(seed, preset="j48", **recipe)
            jobs.append((kind, dataset, write_arff(dataset, folder / f"{len(jobs)}.arff"), options))
    for seed in range(SEEDS):
        dataset = patterned_dataset(seed, gaps=seed % 2 / 10, bins="mdl")
        jobs.append(("mdl", dataset, write_arff(dataset, folder / f"{len(jobs)}.arff"), "mdl"))
    found, answers = {}, weka([path, *options.split()] for _, _, path, options in jobs)
    for (name, dataset, _, _), answer in zip(jobs, answers, strict=True):
        found.setdefault(name, []).append((dataset, answer))
    return found


def listed(tree, node=0):
    """The nodes as Weka has them, with folded empty leaves back in their places."""
    yield tree.depth[node], tree.feature[node], tree.threshold[node], tree.weight[node]
    children = tree.children(node)
    if children and tree.reason[children[-1]] == Reason.OTHER:
        child_of = {tree.codes(child)[0]: child for child in children[:-1]}
        children = [child_of.get(code, children[-1]) for code in range(len(tree.asks(node).values))]
    for child in children:
        yield from listed(tree, child)


@pytest.mark.parametrize("name", [*REAL, *RANDOM])
def test_j48_gives_wekas_nodes_and_probabilities(results, name):
    for number, (dataset, (nodes, chances)) in enumerate(results[name]):
        tree = fit(dataset).tree
        np.testing.assert_allclose(list(listed(tree)), nodes, atol=1e-9, err_msg=f"table {number}")
        found = np.concatenate([batch.probabilities for batch in classify(tree, dataset.cases().matrix)])
        np.testing.assert_allclose(found, chances, atol=1e-9, err_msg=f"table {number}")


def test_plain_python_raises_subtrees_and_folds_leaves_as_weka_does(results, both_ways):
    raised = folded = 0
    for dataset, (nodes, _) in [*results["with gaps"][:20], *results["with many values"][:12]]:
        fitted = fit(dataset)
        np.testing.assert_allclose(list(listed(fitted.tree)), nodes, atol=1e-9)
        raised += bool(fitted.decisions and RAISE in fitted.decisions.action)
        folded += Reason.OTHER in fitted.tree.reason
    assert raised
    assert folded


def test_mdl_gives_the_edges_of_wekas_discretize(results):
    for dataset, edges in results["mdl"]:
        for feature, theirs in zip(fit(dataset).tree.model.features, edges, strict=True):
            assert list(feature.edges or ()) == pytest.approx(theirs or [])
