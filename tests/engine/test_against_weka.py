"""J48 node for node, and the bins of mdl, against Weka 3.6.14 and 3.9.7."""

import numpy as np
import pytest

from gaintree.engine.fit import fit
from gaintree.engine.kernels.subtree_raising import RAISE
from gaintree.engine.predict import classify
from gaintree.engine.tree import Reason
from gaintree.engine.warmup import warm_up
from tests.engine.peers.files import write_arff
from tests.engine.peers.programs import new_weka, weka, weka_example
from tests.engine.random_tables import patterned_dataset, random_dataset
from tests.support import made_from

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
    "with missing values": lambda seed, **recipe: patterned_dataset(seed, missing_share=0.15, **recipe),
    "with many values": lambda seed, **recipe: patterned_dataset(
        seed, missing_share=seed % 2 / 20, values=25, rows=400, **recipe
    ),
}
SEEDS = 60


@pytest.fixture(scope="module")
def jobs(tmp_path_factory):
    """Each is the name or kind of a table, its dataset, its file, and Weka's options."""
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
        dataset = patterned_dataset(seed, missing_share=seed % 2 / 10, bins="mdl")
        jobs.append(("mdl", dataset, write_arff(dataset, folder / f"{len(jobs)}.arff"), "mdl"))
    return jobs


@pytest.fixture(scope="module")
def results(jobs):
    return answered(jobs, weka)


@pytest.fixture(scope="module")
def new_results(jobs):
    return answered(jobs, new_weka)


def answered(jobs, program):
    """By table or kind of table: each dataset, with Weka's answer."""
    found, answers = {}, program([path, *options.split()] for _, _, path, options in jobs)
    for (name, dataset, _, _), answer in zip(jobs, answers, strict=True):
        found.setdefault(name, []).append((dataset, answer))
    return found


def listed(tree, node=0):
    """The nodes as Weka has them, with folded empty leaves back in their places."""
    yield tree.depth[node], tree.feature[node], tree.threshold[node], tree.weight[node]
    children = tree.children(node)
    if children and tree.reason[children[-1]] == Reason.OTHER:
        child_of = {tree.codes(child)[0]: child for child in children[:-1]}
        children = [child_of.get(code, children[-1]) for code in range(len(tree.split_feature(node).values))]
    for child in children:
        yield from listed(tree, child)


@pytest.mark.parametrize("name", [*REAL, *RANDOM])
def test_j48_gives_wekas_nodes_and_probabilities(results, name):
    for number, (dataset, (nodes, chances)) in enumerate(results[name]):
        tree = fit(dataset).tree
        np.testing.assert_allclose(list(listed(tree)), nodes, atol=1e-9, err_msg=f"table {number}")
        found = np.concatenate([batch.probabilities for batch in classify(tree, dataset.cases().matrix)])
        np.testing.assert_allclose(found, chances, atol=1e-9, err_msg=f"table {number}")


@pytest.mark.parametrize("name", [*REAL, *RANDOM])
def test_weka_3_9_differs_only_by_taking_a_neighbouring_value_as_a_threshold(new_results, name):
    for number, (dataset, (nodes, chances)) in enumerate(new_results[name]):
        tree = fit(dataset).tree
        ours, theirs = np.array(list(listed(tree))), np.array(nodes)
        np.testing.assert_allclose(
            ours[:, [0, 1, 3]], theirs[:, [0, 1, 3]], atol=1e-9, err_msg=f"table {number}"
        )
        cuts = ~np.isnan(theirs[:, 2])
        for (feature, cut), other in zip(ours[cuts, 1:3], theirs[cuts, 2], strict=True):
            places = np.unique(dataset.columns[int(feature)]).tolist()
            assert abs(places.index(cut) - places.index(other)) <= 1, f"table {number}"
        found = np.concatenate([batch.probabilities for batch in classify(tree, dataset.cases().matrix)])
        np.testing.assert_allclose(found, chances, atol=1e-9, err_msg=f"table {number}")


def test_on_diabetes_weka_3_9_has_one_other_threshold(new_results):
    dataset, (nodes, _) = new_results["diabetes"][0]
    cuts = [(ours[2], theirs[2]) for ours, theirs in zip(listed(fit(dataset).tree), nodes, strict=True)]
    assert [(ours, theirs) for ours, theirs in cuts if abs(ours - theirs) > 0] == [(0.561, 0.56)]


def test_plain_python_raises_subtrees_and_folds_leaves_as_weka_does(results, both_ways):
    raised = folded = 0
    for dataset, (nodes, _) in [*results["with missing values"][:20], *results["with many values"][:12]]:
        fitted = fit(dataset)
        np.testing.assert_allclose(list(listed(fitted.tree)), nodes, atol=1e-9)
        raised += bool(fitted.decisions and RAISE in fitted.decisions.action)
        folded += Reason.OTHER in fitted.tree.reason
    assert raised
    assert folded


@pytest.mark.parametrize("version", ["results", "new_results"])
def test_mdl_gives_the_edges_of_wekas_discretize(version, request):
    for dataset, edges in request.getfixturevalue(version)["mdl"]:
        for feature, theirs in zip(fit(dataset).tree.model.features, edges, strict=True):
            assert list(feature.edges or ()) == pytest.approx(theirs or [])
