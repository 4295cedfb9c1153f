"""Trees of real scikit-learn: printed in both ways, and fitted."""

from functools import cache

import numpy as np
import pandas as pd
import pytest
from sklearn import datasets
from sklearn.ensemble import RandomForestClassifier
from sklearn.pipeline import make_pipeline
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor, export_graphviz, export_text

from gaintree.engine.predict import predictions
from gaintree.errors import Refusal
from gaintree.formats.json_writer import document
from gaintree.formats.printouts.fitted import tree_of_estimator
from tests.formats.printout_checks import check_answers, check_exports, counts, opened

NAMES = ["花瓣 长度", 'a "b" <= c', "R&D | class: x", "size (cm)"]
CASES = ["iris", "wine", "digits", "diabetes", "random", "missing", "weighted", "median", "one leaf"]


@cache
def fitted(case):
    """The estimator, and a frame with its rows and some that it has not seen."""
    rng, weights = np.random.default_rng(1), None
    if hasattr(datasets, f"load_{case}"):
        frame, target = getattr(datasets, f"load_{case}")(return_X_y=True, as_frame=True)
        frame = frame * 100 if case == "diabetes" else frame
    else:
        frame = pd.DataFrame(rng.normal(0, 20, (200, 4)), columns=NAMES)
        target = (frame.to_numpy()[:, :2] > 0).sum(axis=1) + (rng.random(200) < 0.2)
        if case == "missing":
            frame.loc[target == 3, NAMES[2]] = np.nan
        weights = rng.random(200) + 0.5 if case == "weighted" else None
        target = target + rng.random(200) if case == "median" else np.array(["是", "a b", "c", "1"])[target]
    estimator = {
        "diabetes": DecisionTreeRegressor(max_depth=4),
        "median": DecisionTreeRegressor(max_depth=3, criterion="absolute_error"),
        "wine": DecisionTreeClassifier(criterion="entropy"),
        "digits": DecisionTreeClassifier(max_leaf_nodes=25),
        "one leaf": DecisionTreeClassifier(min_samples_split=999),
    }.get(case, DecisionTreeClassifier(max_depth=5))
    estimator.set_params(random_state=0).fit(frame, target, sample_weight=weights)
    return estimator, pd.concat([frame[:200], frame[:200].apply(rng.permutation)])


def check(tree, case, precision=0, least_sure=0.5):
    estimator, frame = fitted(case)
    check_answers(tree, frame.to_dict("records"), estimator.predict(frame), precision, least_sure)
    assert len(tree) == estimator.tree_.node_count


def graph(case, **options):
    estimator, frame = fitted(case)
    classes = [*map(str, estimator.classes_)] if hasattr(estimator, "classes_") else None
    return export_graphviz(estimator, **{"feature_names": frame.columns, "class_names": classes} | options)


@pytest.mark.parametrize("case", CASES)
def test_export_text_answers_as_scikit_learn(case):
    estimator, frame = fitted(case)
    for options in ({}, {"decimals": 5, "spacing": 1}, {"decimals": 1, "spacing": 6}, {"show_weights": True}):
        tree = opened(export_text(estimator, feature_names=frame.columns, max_depth=99, **options))
        decimals = options.get("decimals", 2)
        check(tree, case, 0.51 * 10**-decimals, least_sure=0.2)
        assert tree.model.source.decimals == (decimals if len(tree) > 1 else None)
    check_exports(tree)


@pytest.mark.parametrize("case", CASES)
def test_export_graphviz_answers_as_scikit_learn(case):
    for options in (
        {"label": "root", "node_ids": True, "filled": True, "rounded": True, "leaves_parallel": True},
        {"label": "none", "impurity": False, "rotate": True},
        {"label": "none", "proportion": True, "node_ids": True, "special_characters": True},
        {"special_characters": True, "filled": True, "precision": 6},
        {},
    ):
        tree = opened(graph(case, **options))
        check(tree, case, 0.00051)
        assert not (options.get("proportion") and tree.model.source.counted)
    check_exports(tree)


@pytest.mark.parametrize("case", CASES)
def test_a_fitted_tree_answers_as_scikit_learn(case):
    estimator, frame = fitted(case)
    tree = tree_of_estimator(estimator)
    check(tree, case, least_sure=0.7)
    check_exports(tree)
    assert tree.model.columns == tuple(frame.columns)
    assert tree.weight[0] == pytest.approx(estimator.tree_.weighted_n_node_samples[0])
    assert tree.model.source.counted == (case != "median")


def test_a_fitted_cut_parts_neighbouring_float32s_as_scikit_learn_does():
    for low in np.float32([0.1, 0.7, -3.3, 16777216, 1234.5678]):
        near = [low]
        while len(near) < 8:
            near.append(np.nextafter(near[-1], np.float32("inf")))
        rows = np.array([[float(str(number))] for number in near])
        for last in (5, 6, 7):
            estimator = DecisionTreeClassifier().fit([rows[0], rows[last] + abs(rows[last]) / 2**20], [0, 1])
            tried = np.vstack([rows, np.float32(rows + abs(rows) / 2**21).astype(str).astype(float)])
            assert predictions(tree_of_estimator(estimator), tried).tolist() == [*estimator.predict(tried)]


@pytest.mark.parametrize("start", [1.7e9, -1.7e9, 1.7e12])
def test_a_fitted_tree_parts_unix_times_as_scikit_learn_does(start):
    rows = start + np.arange(3000.0)[:, None] * (abs(start) // 1e9)
    estimator = DecisionTreeClassifier().fit(rows, np.arange(3000) // 300 % 2)
    assert predictions(tree_of_estimator(estimator), rows).tolist() == [*estimator.predict(rows)]


def test_counts_and_the_criterion_are_read():
    estimator, _frame = fitted("wine")
    text, drawn = opened(export_text(estimator, show_weights=True)), opened(graph("wine"))
    for tree in (text, drawn, tree_of_estimator(estimator)):
        assert counts(tree) == {"0": 59, "1": 71, "2": 48}
        assert tree.model.source.counted
    assert (drawn.model.recipe.criterion, text.model.recipe.criterion) == ("gain", None)
    assert not opened(export_text(estimator)).model.source.counted
    assert opened(graph("diabetes")).variance[0] == pytest.approx(5929.885)


def test_a_class_that_is_never_the_answer_leaves_the_counts_unknown():
    assert not opened(export_text(fitted("one leaf")[0], show_weights=True)).model.source.counted


def test_unnamed_features_and_classes_keep_their_places():
    estimator = DecisionTreeClassifier().fit([[0, 0, 0], [0, 0, 1]], [7, 9])
    assert opened(export_text(estimator)).model.columns == ("feature_0", "feature_1", "feature_2")
    assert tree_of_estimator(estimator).model.columns == ("x0", "x1", "x2")
    for options in ({}, {"class_names": True}, {"class_names": True, "special_characters": True}):
        model = opened(export_graphviz(estimator, **options)).model
        assert (model.columns, model.classes) == (("x[0]", "x[1]", "x[2]"), ("y[0]", "y[1]"))


def test_a_low_precision_is_noticed_and_round_numbers_are_not_taken_for_one():
    for case in ("iris", "diabetes"):
        assert [opened(graph(case, precision=n)).model.source.decimals for n in (1, 2, 5)] == [1, 2, 5]
    assert (
        opened(export_graphviz(DecisionTreeClassifier().fit([[0], [1]], [0, 1]))).model.source.decimals == 3
    )


@pytest.mark.parametrize("printer", [export_text, export_graphviz])
def test_what_is_pasted_around_a_tree_is_passed_over(printer):
    text = printer(fitted("iris")[0])
    for pasted in (
        "\ufeff" + text.replace("\n", "\r\n"),
        ">>> print(tree)\n" + text.replace("\n", "\n    ") + "\n>>> ",
        f"In [4]: tree\nOut[4]: {text!r}",
        f"Accuracy: 0.97\n{text}\nDone.",
    ):
        assert document(opened(pasted)) == document(opened(text))


@pytest.mark.parametrize("printer", [export_text, export_graphviz])
def test_a_tree_that_is_not_whole_or_not_alone_is_refused(printer):
    estimator = fitted("iris")[0]
    lines = printer(estimator).splitlines()
    for text, words in (
        (printer(estimator, max_depth=1), "max_depth"),
        (printer(DecisionTreeRegressor().fit([[0], [1]], [[0, 1], [1, 2]])), "several targets"),
        ("\n".join(lines[:-2]), "Paste all"),
        ("\n".join(lines * 2), "several trees"),
    ):
        with pytest.raises(Refusal, match=words):
            opened(text)


def test_what_is_no_single_fitted_tree_is_refused():
    rows, target = [[0], [1]], [0, 1]
    for model, words in (
        (DecisionTreeClassifier(), "not been fitted"),
        (DecisionTreeClassifier().fit(rows, [[0, 1], [1, 0]]), "several targets"),
        (RandomForestClassifier(2).fit(rows, target), "many trees"),
        (make_pipeline(DecisionTreeClassifier()).fit(rows, target), "pipeline"),
        (5, "type int"),
    ):
        with pytest.raises(Refusal, match=words):
            tree_of_estimator(model)
