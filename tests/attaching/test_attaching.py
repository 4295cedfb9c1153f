import numpy as np
import pandas as pd
import pytest
from sklearn.datasets import load_breast_cancer
from sklearn.preprocessing import LabelEncoder
from sklearn.tree import DecisionTreeClassifier, export_graphviz, export_text

from gaintree.classifying import doubts, encode, predict_row, prediction_columns
from gaintree.engine.evaluation.cross_validation import Trial
from gaintree.engine.predict import predictions
from gaintree.engine.progress import NO_DEADLINE
from gaintree.errors import Refusal
from gaintree.formats.json_writer import document
from gaintree.formats.opening import open_tree
from gaintree.formats.printouts.fitted import tree_of_estimator
from gaintree.formats.registry import FORMATS
from gaintree.growing import TrainingData, evaluate_tree, gains_at
from gaintree.pictures.visible_nodes import View
from gaintree.tables.options import Limits
from tests.attaching.given_trees import attached, file_of, frame_of, random_table
from tests.support import example, grown

STUMP = "{'Wind': {'Weak': 'Yes', 'Strong': 'No'}}"
RECIPES = [
    {},
    {"preset": "c45"},
    {"preset": "j48"},
    {"preset": "cart"},
    {"preset": "cart", "branching": "one-vs-rest"},
    {"bins": "width:3"},
]


def answers(found):
    tree = found.tree
    return [tree.model.classes[at] for at in predictions(tree, found.dataset.matrix(tree.used_features))]


def codes(found):
    return [note.code for note in found.summary.notes]


def test_a_books_tree_gets_the_books_gains_and_keeps_its_answers():
    found = attached(STUMP, example("tennis"))
    root = gains_at(found.tree, found.dataset, 0)
    assert {row.feature: round(row.gain, 3) for row in root.features} == {
        "Outlook": 0.247,
        "Temperature": 0.029,
        "Humidity": 0.152,
        "Wind": 0.048,
    }
    assert (root.chosen, root.counts) == ("Wind", {"No": 5, "Yes": 9})
    assert root.explanation == ["The given tree splits on Wind.", "The highest gain is that of Outlook."]
    assert (found.summary.right, found.summary.rows) == (9, 14)


def test_a_leaf_keeps_an_answer_that_the_rows_contradict():
    found = attached("{'Wind': {'Weak': 'No', 'Strong': 'No'}}", example("tennis"))
    answer = predict_row(found.tree, {"Wind": "Weak"})[0]
    assert (answer.prediction, answer.probabilities["Yes"]) == ("No", 0.75)
    assert [note.code for note in answer.notes] == ["answer-is-not-the-majority"]


@pytest.mark.parametrize("recipe", RECIPES, ids=str)
@pytest.mark.parametrize("missing", [0, 0.15])
def test_a_saved_tree_with_its_own_table_is_the_grown_one(recipe, missing):
    table = random_table(1, missing=missing)
    own = grown(table, **recipe)
    found = attached(document(own.tree), table)
    assert found.tree.weight == pytest.approx(own.tree.weight)
    assert found.summary.right == own.summary.right
    assert "other-rows" not in codes(found)
    for node in own.tree.children(0) if "bins" not in recipe else []:
        theirs, ours = (
            gains_at(own.tree, own.fitted.training, node),
            gains_at(found.tree, found.dataset, node),
        )
        assert [row.score for row in ours.features] == pytest.approx([row.score for row in theirs.features])


@pytest.mark.parametrize("seed", range(12))
def test_on_other_rows_a_tree_answers_as_before_and_has_every_view(seed):
    regression, colours = seed % 4 == 3, ("red", "blue", "green", "dark")
    recipe = {} if regression else RECIPES[seed % len(RECIPES)]
    given = grown(random_table(seed, regression=regression), **recipe).tree
    few = random_table(seed + 100, 9, missing=0.35, regression=regression, colours=(*colours[1:], "new"))
    tree, dataset, _recipe, _summary = attached(given, few)
    assert not tree.weight.all()
    rows = frame_of(random_table(seed, regression=regression)).to_dict("records")
    for row in rows:
        assert predict_row(tree, row)[0].prediction == predict_row(given, row)[0].prediction
    for node in range(len(tree)):
        assert gains_at(tree, dataset, node).rows == pytest.approx(tree.weight[node])
        assert sum(gains_at(tree, dataset, node).counts.values()) == pytest.approx(
            0 if regression else tree.weight[node]
        )
    for name in FORMATS.keys() - {"png", "pdf"}:
        assert FORMATS[name].write(tree, View())
    assert document(open_tree(document(tree).encode())) == document(tree)
    program = {}
    exec(FORMATS["py"].write(tree, View()), program)
    for at, row in enumerate(rows):
        row = row | {["size", "colour", "weight", "shape"][at % 4]: None}
        assert program["predict"](row) == pytest.approx(predict_row(tree, row)[0].prediction)


def test_rounded_cuts_find_their_place_among_the_rows():
    frame = load_breast_cancer(as_frame=True).frame
    X, y = frame.iloc[:, :-1], frame.iloc[:, -1]
    theirs = DecisionTreeClassifier(random_state=0).fit(X, y)
    given = open_tree(export_text(theirs, feature_names=list(X), max_depth=30).encode())
    matrix = encode(given, X[[f.name for f in given.inputs]].to_dict("records"))
    right = list(map(str, theirs.predict(X)))
    assert [given.model.classes[at] for at in predictions(given, matrix)] != right
    assert [note.code for note in doubts(given, matrix)] == ["rows-near-rounded-cuts"]
    assert "lies near a rounded cut" in prediction_columns(given, matrix)[-1].values
    found = attached(given, file_of(frame))
    assert answers(found) == right
    assert "cuts-moved" in codes(found)


@pytest.mark.parametrize("encoding", ["one-hot", "ordinal", "unnamed"])
def test_encoded_categories_are_found_in_the_plain_table(encoding):
    frame = frame_of(table := random_table(3, 200))
    X, y = frame.iloc[:, :-1], frame["y"]
    if encoding == "one-hot":
        X = pd.get_dummies(X)
    else:
        X = X.assign(**{name: LabelEncoder().fit_transform(X[name]) for name in ("colour", "shape")})
    if encoding == "unnamed":
        X, y = X.to_numpy(), LabelEncoder().fit_transform(y)
    theirs = DecisionTreeClassifier(max_depth=5, random_state=0).fit(X, y)
    found = attached(tree_of_estimator(theirs), table)
    right = (
        np.array(["high", "low", "mid"])[theirs.predict(X)] if encoding == "unnamed" else theirs.predict(X)
    )
    assert answers(found) == list(right)
    assert "other-rows" not in codes(found)
    assert ("one-hot-columns" if encoding == "one-hot" else "ordinal-columns") in codes(found)
    assert ({"columns-taken-in-order", "classes-renamed"} <= set(codes(found))) == (encoding == "unnamed")


def test_classes_that_graphviz_only_numbers_are_found():
    frame = frame_of(example("iris"))
    theirs = DecisionTreeClassifier(random_state=0).fit(X := frame.iloc[:, :-1], frame.iloc[:, -1])
    assert answers(attached(export_graphviz(theirs), example("iris"))) == list(theirs.predict(X))


def test_the_target_is_the_column_that_has_the_classes():
    table = "Play|Wind|Day / Yes|Weak|Mon / No|Strong|Mon / Yes|Weak|Tue"
    assert attached(STUMP, table).tree.model.target == "Play"
    twice = "Play|Wind|Rain / Yes|Weak|No / No|Strong|Yes / Yes|Weak|No"
    assert attached(STUMP, twice).tree.model.target == "Play"
    assert attached(STUMP, twice, "rain").summary.right == 0


@pytest.mark.parametrize(
    ("table", "cause"),
    [
        ("Winds|Play / Weak|Yes / Strong|No", "asks about Wind, which the table lacks. It has “Winds”"),
        ("Wind|Play / Weak|Go / Strong|Stay", "“Play” has none of the tree's classes"),
        ("Wind|Play / Calm|Yes / Gale|No", "have none of that column's values"),
        ("Day|Wind / Mon|Weak / Tue|Strong / Wed|Weak", "cannot be its target"),
    ],
)
def test_a_table_that_does_not_fit_is_refused_with_the_cause(table, cause):
    with pytest.raises(Refusal, match=cause):
        attached(STUMP, table)


def test_a_value_with_no_branch_gets_a_leaf_that_answers_as_its_parent():
    found = attached(STUMP, "Wind|Play / Weak|Yes / Weak|Yes / Strong|No / Gale|No / Weak|Yes")
    assert answers(found) == ["Yes", "Yes", "No", "Yes", "Yes"]
    assert codes(found) == ["leaves-added"]


def test_it_is_evaluated_on_its_table_and_never_grown_again():
    tree, dataset, _recipe, _summary = attached(STUMP, example("tennis"))
    data = TrainingData(dataset, None)
    outcomes = evaluate_tree(tree, data, Trial(), None, Limits(), NO_DEADLINE)
    assert np.count_nonzero(outcomes.actual != outcomes.predicted) == 5
    with pytest.raises(Refusal, match="cannot be grown again"):
        evaluate_tree(tree, data, Trial(folds=3), None, Limits(), NO_DEADLINE)


def test_classes_are_taken_as_numbered_where_only_some_names_agree():
    found = attached("{'a': {'p': 0, 'q': 1, 'r': 2}}", "a|y / p|1 / q|2 / r|3")
    assert (found.summary.right, codes(found)) == (3, ["classes-renamed"])
    assert codes(attached(STUMP, "Wind|Play / Weak|Yes / Strong|Yes")) == ["classes-not-in-table"]


def test_folded_empty_leaves_stay_folded_and_answer_for_new_values():
    rows = [
        f"{side}|v{n}|{'ab'[n % 3 == 0]}" for side, ns in (("l", range(3)), ("r", range(3, 20))) for n in ns
    ]
    table = " / ".join(["side|v|y", *rows, *rows])
    given = grown(table, criterion="column-order").tree
    assert attached(given, table).tree.weight.tolist() == given.weight.tolist()
    found = attached(given, f"{table} / l|v9|a")
    assert answers(found)[-1] == predict_row(given, {"side": "l", "v": "v9"})[0].prediction
    assert "leaves-added" in codes(found)


def passengers():
    """A table with names of rows first and its target second, and the same as a student encodes it."""
    frame = frame_of(random_table(4, 200))
    frame.insert(0, "y", (frame.pop("y") == "high").astype(int))
    frame.insert(0, "name", [f"Person {number * 7}x" for number in range(len(frame))])
    colour = frame["colour"].map({"red": 0, "green": 1, "dark": 2, "blue": 3})
    shape = frame["shape"].map({"round": 0, "flat": 1, "long": 2})
    return frame, frame.iloc[:, 2:].assign(colour=colour, shape=shape)


@pytest.mark.parametrize("named", [True, False])
def test_categories_mapped_by_hand_and_other_names_of_classes_are_found_by_their_fit(named):
    frame, X = passengers()
    theirs = DecisionTreeClassifier(random_state=0).fit(X, frame["y"])
    names = {"feature_names": list(X), "class_names": ["died", "lived"]} if named else {}
    found = attached(export_graphviz(theirs, **names), file_of(frame))
    assert answers(found) == list(map(str, theirs.predict(X)))
    tree = found.tree
    assert "Person" not in document(tree)
    asked = tree.feature[tree.parent]
    for node in range(1, len(tree)):  # a branch lists no value that left further up
        above = [step for step in tree.path(node)[1:] if asked[step] == asked[node]]
        assert all(set(tree.codes(node)) <= set(tree.codes(step)) for step in above)


def test_scaled_numbers_are_refused_or_noted():
    frame = frame_of(example("iris"))
    X, y = frame.iloc[:, :-1], frame.iloc[:, -1]
    scaled = (X - X.mean()) / X.std()
    plain, prefixed = (
        tree_of_estimator(DecisionTreeClassifier(random_state=0).fit(columns, y))
        for columns in (scaled, scaled.add_prefix("scaler__"))
    )
    assert "cuts-beyond-the-rows" in codes(attached(plain, example("iris")))
    with pytest.raises(Refusal, match="other columns or other numbers"):
        attached(prefixed, example("iris"))


def test_a_test_table_may_lack_a_value_that_has_a_one_hot_column():
    frame = frame_of(random_table(3, 200))
    X = pd.get_dummies(frame.iloc[:, :-1])
    theirs = DecisionTreeClassifier(random_state=0).fit(X, frame["y"])
    given, kept = tree_of_estimator(theirs), frame["colour"] != "red"
    assert "colour_red" in [feature.name for feature in given.inputs]
    assert answers(attached(given, file_of(frame[kept]))) == list(theirs.predict(X[kept]))
