"""Splits, weakest links, importances and the figures of an evaluation, against scikit-learn itself."""

from dataclasses import replace

import numpy as np
import pytest
from scipy.stats import binomtest
from sklearn import datasets, metrics
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

from gaintree.engine.evaluation.cross_validation import Trial, cross_validate, evaluate_on
from gaintree.engine.fit import fit
from gaintree.engine.predict import classify, predictions
from gaintree.engine.progress import NO_DEADLINE
from gaintree.engine.pruning import cost_complexity
from gaintree.engine.splits import impurities
from gaintree.engine.warmup import warm_up
from gaintree.wording.evaluation import report
from tests.engine.peers.splits import count_ties
from tests.engine.random_tables import bundled_dataset, patterned_dataset

CRITERIA = {"gini": "gini", "gain": "entropy", "squared-error": "squared_error"}
BUNDLED = [datasets.load_iris, datasets.load_wine, datasets.load_breast_cancer, datasets.load_digits]


def loaders(criterion):
    def drawn(seed):
        if criterion == "squared-error":
            return lambda return_X_y: datasets.make_friedman1(150, 5, noise=1, random_state=seed)
        shape = {"n_informative": 4, "n_redundant": 0, "n_classes": 2 + seed % 3, "flip_y": 0.1}
        return lambda return_X_y: datasets.make_classification(200, 5, **shape, random_state=seed)

    return [*([datasets.load_diabetes] if criterion == "squared-error" else BUNDLED), *map(drawn, range(12))]


def pairs(criterion, min_leaf, max_depth=None):
    """Each dataset, our tree, theirs, and at how many nodes the two settle a tie differently."""
    warm_up()
    learner = DecisionTreeRegressor if criterion == "squared-error" else DecisionTreeClassifier
    for load in loaders(criterion):
        dataset = bundled_dataset(
            load, preset="cart", criterion=criterion, min_leaf=min_leaf, max_depth=max_depth
        )
        peer = learner(
            criterion=CRITERIA[criterion], min_samples_leaf=min_leaf, max_depth=max_depth, random_state=0
        )
        tree, cells = fit(dataset).tree, dataset.cases().matrix
        passed = peer.fit(cells, dataset.target).decision_path(cells)
        yield dataset, tree, peer, count_ties(tree, dataset, np.split(passed.indices, passed.indptr[1:-1]))


@pytest.mark.parametrize("criterion", CRITERIA)
def test_every_split_of_a_full_tree_is_theirs_or_ties_with_it(criterion):
    for dataset, tree, peer, _ in pairs(criterion, 1):
        cells = dataset.cases().matrix
        assert predictions(tree, cells) == pytest.approx(peer.predict(cells))


@pytest.mark.parametrize("criterion", CRITERIA)
def test_the_same_tree_has_the_same_alphas_and_is_pruned_alike(criterion):
    same = [found for *found, ties in pairs(criterion, 8, 4) if not ties]
    assert len(same) >= 8
    for dataset, tree, peer in same:
        cells = dataset.cases().matrix
        alphas = np.unique(peer.cost_complexity_pruning_path(cells, dataset.target).ccp_alphas.round(12))
        ours = np.unique(np.append(cost_complexity.strengths(tree, "ccp_alpha"), 0).round(12))
        assert ours == pytest.approx(alphas)
        for alpha in [0, *(alphas[1:] + alphas[:-1])[::3] / 2, 2 * alphas[-1]]:
            pruned = cost_complexity.prune_at(tree, alpha, "ccp_alpha").tree
            peer.set_params(ccp_alpha=alpha).fit(cells, dataset.target)
            assert pruned.leaves == peer.get_n_leaves()
            assert predictions(pruned, cells) == pytest.approx(peer.predict(cells))


@pytest.mark.parametrize("criterion", CRITERIA)
def test_the_same_questions_have_the_same_importances(criterion):
    compared = 0
    for _, tree, peer, ties in pairs(criterion, 8, 4):
        if not ties and np.array_equal(tree.feature, np.maximum(peer.tree_.feature, -1)):
            assert impurities.importances(tree) == pytest.approx(peer.feature_importances_)
            compared += 1
    assert compared >= 8


@pytest.mark.parametrize("seed", range(8))
def test_the_figures_for_classes(seed):
    dataset = patterned_dataset(seed, missing_share=0.1, max_depth=2)
    outcomes, names = cross_validate(dataset, Trial(folds=3), None, NO_DEADLINE), dataset.model.classes
    found, pair = report(fit(dataset).tree, outcomes), (outcomes.actual, outcomes.predicted)
    assert found.accuracy == pytest.approx(metrics.accuracy_score(*pair))
    assert found.error_rate == pytest.approx(metrics.zero_one_loss(*pair))
    right = int(metrics.accuracy_score(*pair, normalize=False))
    assert found.interval == pytest.approx(binomtest(right, len(dataset)).proportion_ci(method="wilson"))
    assert [[found.confusion[a][p] for p in names] for a in names] == metrics.confusion_matrix(*pair).tolist()
    precision, recall, _, rows = metrics.precision_recall_fscore_support(*pair, zero_division=np.nan)
    ours = [(one.precision, one.recall, one.rows) for one in map(found.classes.get, names)]
    np.testing.assert_allclose(np.array(ours, float).T, [precision, recall, rows])
    assert (found.roc is None) == (len(names) > 2)


@pytest.mark.parametrize("positive", [0, 1])
def test_the_roc_curve_of_the_rarer_class_whether_it_comes_first_or_last(positive):
    dataset = bundled_dataset(datasets.load_breast_cancer, min_leaf=15)
    dataset, half = replace(dataset, target=dataset.target ^ positive), dataset.origin % 2 == 0
    tree, cases = fit(dataset.subset(half)).tree, dataset.subset(~half).cases()
    found = report(tree, evaluate_on(tree, cases)).roc
    chance = np.concatenate([batch.probabilities[:, positive] for batch in classify(tree, cases.matrix)])
    false, true, _ = metrics.roc_curve(cases.target == positive, chance, drop_intermediate=False)
    assert found.positive == str(positive)
    np.testing.assert_allclose([found.false_positive_rate, found.true_positive_rate], [false, true])
    assert found.area == pytest.approx(metrics.roc_auc_score(cases.target == positive, chance))


def test_the_figures_for_numbers():
    dataset = bundled_dataset(datasets.load_diabetes, max_depth=3)
    outcomes = cross_validate(dataset, Trial(), None, NO_DEADLINE)
    found, pair = report(fit(dataset).tree, outcomes), (outcomes.actual, outcomes.predicted)
    theirs = [metrics.root_mean_squared_error, metrics.mean_absolute_error, metrics.r2_score]
    assert [found.rmse, found.mae, found.r2] == pytest.approx([figure(*pair) for figure in theirs])
