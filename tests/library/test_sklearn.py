import numpy as np
import pandas as pd
import polars as pl
import pytest
from sklearn.compose import ColumnTransformer
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.tree import DecisionTreeRegressor
from sklearn.utils.estimator_checks import parametrize_with_checks

import gaintree
from gaintree.engine.recipe import Recipe
from gaintree.sklearn import TreeClassifier, TreeRegressor


@parametrize_with_checks([TreeClassifier(), TreeRegressor()])
def test_the_checks_of_scikit_learn(estimator, check):
    check(estimator)


def test_the_parameters_are_the_fields_of_the_recipe():
    about_a_table = {"target", "ignore", "keep", "numeric", "weight", "class_counts", "validation"}
    assert set(TreeClassifier().get_params()) == set(Recipe.model_fields) - about_a_table - {
        "splits",
        "by_hand",
    }


@pytest.mark.parametrize("preset", ["id3", "c45", "j48", "cart"])
def test_categories_and_missing_values_need_no_encoding(tennis, preset):
    X, y = tennis.iloc[:, -5:-1].copy(), tennis.PlayTennis
    X.loc[2, "Outlook"] = None
    tree = gaintree.grow(X, y, preset=preset, class_ties="first-sorted")
    for rows in (X, X.astype("category"), pl.DataFrame(X), X.to_numpy(), X.to_numpy().tolist()):
        model = TreeClassifier(preset).fit(rows, y)
        assert model.predict_proba(rows) == pytest.approx(tree.predict_proba(X))
    assert model.tree_.gains()["gain"].to_pylist() == tree.gains()["gain"].to_pylist()


def test_no_column_is_dropped_and_no_target_is_guessed():
    X = pd.DataFrame({"id": range(30), "count": [0, 1] * 15})
    classifier = TreeClassifier().fit(X[:25], np.arange(25) // 13 * 100)
    assert classifier.feature_importances_.tolist() == [1, 0]
    assert classifier.predict(X[-1:]).tolist() == [100]
    assert TreeRegressor(max_depth=0).fit(X, X["count"]).predict(X[:1]).tolist() == [0.5]


def test_numbers_are_cut_unless_they_are_named_as_categories():
    X, y = [[0], [1], [2]], list("aba")
    assert (TreeClassifier().fit(X, y).tree_.depth, TreeClassifier(nominal=[0]).fit(X, y).tree_.depth) == (
        2,
        1,
    )


def test_nominal_may_be_a_mask():
    X, y = [[0, 0], [1, 1], [2, 2]], list("aba")
    gains = TreeClassifier(nominal=np.array([False, True])).fit(X, y).tree_.gains()
    assert gains["threshold"].to_pylist() == [0.5, None]
    with pytest.raises(ValueError, match="True"):
        TreeClassifier(nominal=[True]).fit(X, y)


def test_importances_are_those_of_scikit_learn():
    X = np.random.default_rng(0).random((80, 3))
    ours, theirs = (
        kind(max_depth=2).fit(X, X @ [3, 2, 0]) for kind in (TreeRegressor, DecisionTreeRegressor)
    )
    assert ours.feature_importances_ == pytest.approx(theirs.feature_importances_)


def test_a_search_over_a_pipeline_in_two_processes(iris):
    X, y = iris.iloc[:, :4].assign(side=["l", "r"] * 75), iris.iloc[:, 4]
    scaled = ColumnTransformer([("scale", StandardScaler(), [0, 1])], remainder="passthrough")
    grid = {"treeclassifier__max_depth": np.array([1, 3])}
    search = GridSearchCV(make_pipeline(scaled, TreeClassifier("cart")), grid, cv=2, n_jobs=2).fit(X, y)
    assert search.best_estimator_[-1].tree_.depth == 3
    assert search.best_score_ > 0.9


def test_a_refusal_is_a_value_error_too():
    with pytest.raises(ValueError, match="max_depth must be at least 0") as caught:
        TreeClassifier(max_depth=-1).fit([[0], [1]], [0, 1])
    assert isinstance(caught.value, gaintree.Refusal)
