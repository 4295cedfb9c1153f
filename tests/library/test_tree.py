"""What a tree offers, whether it was grown or opened."""

import base64
import json
import re

import numpy as np
import polars as pl
import pytest
from matplotlib.figure import Figure
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor, export_text

import gaintree
from gaintree.formats.registry import FORMATS
from tests.support import example, gains
from webapp.folders import DATA


@pytest.fixture
def tree(tennis):
    return gaintree.grow(tennis)


@pytest.mark.parametrize("name", ["tennis", "iris", "regression"])
def test_a_gain_table_has_the_rows_of_the_api(name):
    found = gaintree.grow(DATA / f"{name}.tsv").gains(node=np.int64(1))
    wanted = gains(example(name), 1).model_dump()["features"]
    assert found.to_pylist() == pl.DataFrame(found).to_dicts() == wanted
    assert list(found.to_pandas()) == list(wanted[0])


def test_arithmetic_ends_in_the_gain(tree):
    worked = tree.arithmetic("humidity", node=1)
    assert worked.sections[2].equations[-1].result == pytest.approx(0.971, abs=1e-3)
    assert "<mn>0.971</mn>" in worked._repr_html_()
    assert "= 0.971" in worked.latex


def test_one_row_may_leave_values_out(tree, tennis):
    assert tree.predict(tennis.iloc[2]).tolist() == ["Yes"]
    assert tree.predict({"Outlook": "Sunny", "Humidity": "High"}).tolist() == ["No"]
    assert tree.predict_proba({"Outlook": "Sunny"})[0] == pytest.approx([0.6, 0.4])
    assert tree.predict_proba({"Outlook": "Sunny", "Humidity": ""})[0] == pytest.approx([0.6, 0.4])
    assert tree.predict([]).shape == (0,)
    assert tree.predict_proba([]).shape == (0, 2)


def test_evaluation(iris):
    tree = gaintree.grow(iris[::2], preset="cart")
    test = iris[1::2]
    right = np.mean(tree.predict(test) == test.iloc[:, -1])
    assert tree.evaluate(test=test).accuracy == right < 1
    assert tree.evaluate(test=test.iloc[:, :4].to_numpy(), y=test.iloc[:, 4].tolist()).accuracy == right
    assert tree.evaluate().method.startswith("10-fold")
    assert "3-fold cross-validation on 75 rows, seed 7" in repr(tree.evaluate(3, seed=7))


def test_a_validation_table_prunes():
    path = DATA / "watermelon-pruning.tsv"
    pruned = gaintree.grow(path, prune="reduced-error", validation=DATA / "watermelon-validation.tsv")
    assert pruned.gains().report.rows == 10
    assert pruned.nodes < gaintree.grow(path).nodes


def test_it_draws_on_the_axes_that_it_is_given(tree):
    left, right = Figure().subplots(1, 2)
    assert tree.draw(left, depth=1) is left
    assert (len(left.artists[0].scene.boxes), len(right.artists)) == (4, 0)


def test_every_format_is_exported_and_saved(tree, tmp_path):
    for name, form in FORMATS.items():
        tree.save(path := tmp_path / f"tree.{name}")
        assert tree.export(name) == (path.read_bytes() if form.binary else path.read_bytes().decode())


def test_a_saved_tree_opens_again(tree, tennis, tmp_path):
    tree.save(path := tmp_path / "tree.json")
    for source in (path, str(path), tree.export("json"), json.loads(tree.export("nested")), tree):
        assert gaintree.open(source).predict(tennis).tolist() == tennis.PlayTennis.tolist()
    assert gaintree.open(path, tennis).gains().to_pylist() == tree.gains().to_pylist()


def test_a_fitted_tree_answers_as_its_maker(iris):
    X, y = iris.iloc[:, :4], iris.iloc[:, 4].factorize()[0]
    for rows in (X, X.to_numpy()):
        theirs = DecisionTreeClassifier(max_depth=3, random_state=0).fit(rows, y)
        for opened in (gaintree.open(theirs), gaintree.open(theirs, rows, y)):
            assert opened.predict(rows).tolist() == theirs.predict(rows).tolist()
            assert opened.predict_proba(rows) == pytest.approx(theirs.predict_proba(rows))
        assert opened.evaluate().accuracy == theirs.score(rows, y)
    theirs = DecisionTreeRegressor(max_depth=3, random_state=0).fit(X, y)
    assert gaintree.open(theirs).predict(X) == pytest.approx(theirs.predict(X))


def test_a_printout_takes_an_array_only_if_it_numbers_its_columns(iris):
    X, y = iris.iloc[:, :4].to_numpy(), iris.iloc[:, 4]
    theirs = DecisionTreeClassifier(random_state=0).fit(X, y)
    assert gaintree.open(export_text(theirs)).predict(X).tolist() == theirs.predict(X).tolist()
    assert gaintree.open(export_text(theirs), X, y).evaluate().accuracy == 1
    with pytest.raises(gaintree.Refusal, match="order of its columns"):
        gaintree.open(export_text(theirs, feature_names=list("abcd"))).predict(X)


def test_a_row_that_its_maker_may_answer_otherwise_warns():
    opened = gaintree.open(DecisionTreeClassifier().fit([[0], [1]], [0, 1]))
    with pytest.warns(UserWarning, match="1 row meets a missing value") as caught:
        opened.predict([[np.nan], [0]])
    assert caught[0].filename == __file__


def test_why_different_offers_a_recipe_that_grows_the_tree(iris):
    X, y = iris.iloc[:, :4], iris.iloc[:, 4]
    opened = gaintree.open(DecisionTreeClassifier(max_depth=1).fit(X.iloc[:, :3], y), iris)
    found = opened.why_different()
    assert found.cause == "limit"
    assert gaintree.grow(iris, **found.nearest).predict(X).tolist() == opened.predict(X).tolist()
    assert "max_depth=1" in found._repr_html_()
    assert opened.why_different("c45").preset == "c45"


def test_what_shows_itself_is_inert_and_escaped():
    bad = "<script>x</script>"
    tree = gaintree.grow({bad: [bad, "b", bad, "b"], f"{bad}y": [bad, "q", bad, "q"]})
    why = gaintree.open(tree, {bad: [bad, "b"], f"{bad}y": ["q", bad]}).why_different()
    for shown in (
        tree,
        tree.gains(1),
        tree.arithmetic(bad),
        tree.evaluate(),
        why,
        gaintree.read({bad: [bad]}),
    ):
        html = shown._repr_html_()
        assert "&lt;script&gt;" in html
        assert not re.search(r"<script|<svg| id=|https?:", html)
        rules = re.findall(r"^(.*?) \{", re.search("<style>(.*)</style>", html, re.S)[1], re.M)
        assert all(re.match(r"(div)?\.gaintree", rule) for rule in rules)


def test_a_large_tree_shows_its_top():
    dice = np.random.default_rng(0)
    tree = gaintree.grow(dice.random((200, 14)), dice.integers(0, 2, 200), preset="cart")
    html = tree._repr_html_()
    picture = base64.b64decode(re.search(r'base64,(.*?)"', html)[1]).decode()
    assert re.search(r"\+\d+ nodes", picture)
    assert "top of the tree" in html
    assert "and 2 more" in html
    assert "\n" not in repr(tree)


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda tree: tree.gains(99), "no node 99"),
        (lambda tree: tree.gains("root"), "whole number"),
        (lambda tree: tree.arithmetic("Outlok"), "Did you mean “Outlook”"),
        (lambda tree: tree.predict({"Outlok": "Sunny"}), "Did you mean “Outlook”"),
        (lambda tree: tree.predict({"Outlook": ["Sunny"]}), "lack the columns"),
        (lambda tree: tree.predict([["Sunny"]]), "in order"),
        (lambda tree: tree.evaluate(1), "at least 2"),
        (lambda tree: tree.evaluate(5, holdout=0.5), "two ways"),
        (lambda tree: tree.draw(Figure().subplots(2)), "one matplotlib Axes"),
        (lambda tree: tree.save(None), "takes a path"),
        (lambda _: gaintree.grow({"x": [0.5, 1.5]}, [0, 1]).predict([["1"], ["a"]]), "in row 2, is not"),
        (lambda tree: tree.export("gif"), "these formats"),
        (lambda tree: tree.save("nowhere/tree.json"), "Cannot write"),
        (lambda tree: tree.why_different(), "grew this tree itself"),
        (lambda tree: tree.browse("localhost"), "looks like"),
        (lambda tree: gaintree.open(tree).gains(), "data="),
        (lambda tree: gaintree.open(tree).evaluate(), "data="),
        (lambda tree: gaintree.open(tree, DATA / "tennis.tsv").evaluate(5), "cannot be grown again"),
        (lambda tree: gaintree.open(DecisionTreeClassifier()), "not been fitted"),
        (lambda tree: gaintree.grow(DATA / "regression.tsv").predict_proba([]), "no classes"),
    ],
)
def test_bad_input_is_refused(tree, call, cause):
    with pytest.raises(gaintree.Refusal, match=cause):
        call(tree)
