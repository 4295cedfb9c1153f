import pandas as pd
import pytest
from sklearn.preprocessing import LabelEncoder
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

from gaintree.differences import explain
from gaintree.formats.opening import open_tree
from gaintree.formats.printouts.fitted import tree_of_estimator
from gaintree.formats.text import outline
from gaintree.tables.options import Limits
from tests.attaching.given_trees import attached, frame_of, random_table
from tests.support import example, grown, table_of, tsv

TABLE = random_table(5, 300)
THREE_VALUES = "v|y / " + " / ".join(["a|yes", "b|no", "c|yes"] * 4)


def why(tree, table, preset=None):
    found = attached(tree, table)
    return explain(found.tree, table_of(table), found.recipe, Limits(), preset)


def fitted(table, encode=lambda X: X, kind=DecisionTreeClassifier, **options):
    frame = frame_of(table)
    estimator = kind(**{"random_state": 0} | options)
    return tree_of_estimator(estimator.fit(encode(frame.iloc[:, :-1]), frame.iloc[:, -1]))


def test_the_books_own_tree_has_no_difference():
    found = why(outline(grown(example("tennis")).tree), example("tennis"))
    assert (found.cause, found.node, found.nearest_is_same) == (None, None, True)


def test_a_worse_split_says_by_how_much():
    tree = (
        "{'Wind': {'Weak': {'Outlook': {'Sunny': 'No', 'Overcast': 'Yes', 'Rain': 'Yes'}}, 'Strong': 'No'}}"
    )
    found = why(tree, example("tennis"))
    assert (found.cause, found.node) == ("worse", 0)
    assert found.sentences[0] == "Your tree splits on Wind (gain 0.048), and ID3 on Outlook (0.247)."
    assert "worse by 0.199" in found.sentences[1]


def test_a_tie():
    found = why("{'b': {'p': 'yes', 'q': 'no'}}", "a|b|c / x|p|yes / y|q|no")
    assert (found.cause, found.node, found.nearest["ignore"]) == ("tie", 0, ["a"])


def test_a_wrong_answer_and_tied_classes():
    assert why("{'a': {'x': 'no', 'y': 'no'}}", "a|c / x|yes / x|yes / y|no").cause == "answer"
    assert why("{'a': {'x': 'no', 'y': 'no'}}", "a|c / x|yes / x|no / y|no").cause == "tie"


def test_one_hot_columns_against_a_split_by_value():
    assert why(fitted(tsv(THREE_VALUES), pd.get_dummies), THREE_VALUES, "id3").cause == "one-hot"
    found = why(fitted(TABLE, pd.get_dummies, criterion="entropy", min_samples_leaf=20), TABLE, "id3")
    assert found.nearest["branching"] == "one-vs-rest"
    assert found.nearest_is_same


def test_numbered_categories_can_only_be_cut_in_their_order():
    numbered = fitted(tsv(THREE_VALUES), lambda X: X.apply(LabelEncoder().fit_transform))
    assert why(numbered, THREE_VALUES).cause == "branching"


@pytest.mark.parametrize(
    ("recipe", "against", "cause"),
    [
        ({"preset": "id3", "max_depth": 2}, "id3", "limit"),
        ({"preset": "c45"}, "id3", "criterion"),
        ({"preset": "cart", "min_leaf": 15}, "cart", "limit"),
        ({"preset": "cart", "cp": 0.02}, "cart", "pruning"),
        ({"preset": "cart", "criterion": "gain", "max_depth": 4}, "cart", "criterion"),
        ({"preset": "j48"}, "c45", "pruning"),
        ({"preset": "cart", "ignore": ["size"], "max_depth": 3}, "cart", "columns"),
    ],
    ids=str,
)
def test_the_nearest_recipe_grows_a_printed_tree_again(recipe, against, cause):
    printed = outline(grown(TABLE, **recipe).tree)
    found = why(open_tree(printed.encode()), TABLE, against)
    assert found.cause == cause
    assert found.nearest_is_same
    assert grown(TABLE, **found.nearest).summary.right == grown(TABLE, **recipe).summary.right


@pytest.mark.parametrize("options", [{"max_depth": 3}, {"min_samples_leaf": 25}, {"ccp_alpha": 0.3}], ids=str)
def test_scikit_learns_limits_are_found_again(options):
    table = random_table(8, 300, regression=True)
    found = why(fitted(table, pd.get_dummies, DecisionTreeRegressor, **options), table)
    assert found.nearest_is_same


def test_missing_values_that_the_maker_sent_one_way():
    """Its first leaf is pure, until a share of the rows with no x comes in."""
    known = [f"{x}|{z}|{'a' if x < 3 else 'bc'[z > 2]}" for x in (1, 2, 3, 4) for z in (1, 2, 3, 4)]
    table = " / ".join(["x|z|y", *known, "?|1|b", "?|4|c"])
    found = why(fitted(tsv(table)), table)
    assert (found.cause, found.path) == ("missing", ["x ≤ 2.5"])
