"""The examples against their books' trees and figures, and iris against scikit-learn."""

import numpy as np
import pytest
from sklearn.datasets import load_breast_cancer, load_wine
from sklearn.tree import DecisionTreeClassifier

from gaintree.formatting import rounded
from gaintree.growing import gains_at
from tests.support import example, gains, grown, nested
from webapp.actions.examples import examples

# fmt: off
TREES = {
    "fish": {"no surfacing": {"0": "no", "1": {"flippers": {"0": "no", "1": "yes"}}}},
    "lenses": {"tearRate": {"reduced": "no lenses", "normal": {"astigmatic": {
        "yes": {"prescript": {"myope": "hard", "hyper": {"age": {
            "pre": "no lenses", "presbyopic": "no lenses", "young": "hard"}}}},
        "no": {"age": {"pre": "soft", "young": "soft", "presbyopic": {"prescript": {
            "hyper": "soft", "myope": "no lenses"}}}}}}}},
    "tennis": {"Outlook": {"Sunny": {"Humidity": {"High": "No", "Normal": "Yes"}}, "Overcast": "Yes",
                           "Rain": {"Wind": {"Weak": "Yes", "Strong": "No"}}}},
    "weather": {"outlook": {"sunny": {"humidity": {"<= 77.5": "yes", "> 77.5": "no"}}, "overcast": "yes",
                            "rainy": {"windy": {"false": "yes", "true": "no"}}}},
    "watermelon-2": {"纹理": {"模糊": "否", "稍糊": {"触感": {"硬滑": "否", "软粘": "是"}}, "清晰": {"根蒂": {
        "蜷缩": "是", "硬挺": "否",
        "稍蜷": {"色泽": {"青绿": "是", "浅白": "是", "乌黑": {"触感": {"硬滑": "是", "软粘": "否"}}}}}}}},
    "watermelon-3": {"纹理": {"清晰": {"密度": {"<= 0.3815": "否", "> 0.3815": "是"}},
                              "稍糊": {"触感": {"硬滑": "否", "软粘": "是"}}, "模糊": "否"}},
    "loans": {"有自己的房子": {"是": "是", "否": {"有工作": {"否": "否", "是": "是"}}}},
}
# The root's entropy and gains as printed. Zhou prints 0.109 for 0.1081, from rounded terms.
FIGURES = {
    "tennis": "0.940 0.247 0.029 0.152 0.048",  # as Witten and Frank round them
    "watermelon-3": "0.998 0.108 0.143 0.141 0.381 0.289 0.006 0.262 0.349",
    "watermelon-2-alpha": "0.998 0.252 0.171 0.145 0.424 0.289 0.006",
    "loans": "0.971 0.083 0.324 0.420 0.363",
}
# fmt: on


@pytest.mark.parametrize("name", TREES)
def test_an_examples_recipe_gives_its_books_tree(name):
    assert nested(example(name), **examples()[name].recipe) == TREES[name]


@pytest.mark.parametrize("name", FIGURES)
def test_the_root_has_the_books_figures(name):
    root = gains(example(name))
    assert " ".join(map(rounded, [root.entropy, *(row.gain for row in root.features)])) == FIGURES[name]


def test_split_information_and_gain_ratio_are_witten_and_franks():
    rows = gains(example("tennis")).features
    assert [rounded(row.split_info) for row in rows] == ["1.577", "1.557", "1.000", "0.985"]
    assert [rounded(row.gain_ratio) for row in rows] == ["0.156", "0.019", "0.152", "0.049"]


def test_ties_are_named_in_column_order():
    assert gains(example("watermelon-2"), 1).tied == ["根蒂", "脐部", "触感"]
    assert gains(example("iris")).tied == ["petal length", "petal width"]
    assert gains(example("tennis")).tied == []


def test_rows_with_missing_values_are_shared_as_zhou_shares_them():
    tree = grown(example("watermelon-2-alpha")).tree
    assert tree.weight[tree.children(0)] == pytest.approx([n + 2 * n / 15 for n in (7, 5, 3)])


def test_an_identifier_that_is_kept_has_the_highest_gain():
    root = gains(example("tennis"), keep=["Day"])
    assert (root.chosen, root.features[0].gain) == ("Day", pytest.approx(root.entropy))


@pytest.mark.parametrize("load", [load_wine, load_breast_cancer])
def test_every_node_gains_what_scikit_learn_gains_on_its_rows(load):
    rows, labels = load(return_X_y=True)
    lines = [
        [f"f{n}" for n in range(rows.shape[1] + 1)],
        *([*row, f"c{y}"] for row, y in zip(rows, labels, strict=True)),
    ]
    fitted, _ = grown(" / ".join("|".join(map(str, line)) for line in lines))
    tree, dataset = fitted.tree, fitted.training
    reached = {0: np.arange(len(rows))}
    for node in filter(lambda node: not tree.is_leaf(node), range(len(tree))):
        here = reached[node]
        stump = DecisionTreeClassifier(criterion="entropy", max_depth=1).fit(rows[here], labels[here]).tree_
        theirs = stump.impurity[0] - stump.impurity[1:] @ stump.n_node_samples[1:] / len(here)
        assert gains_at(tree, dataset, node).features[tree.feature[node]].gain == pytest.approx(theirs)
        left = rows[here, tree.feature[node]] <= tree.threshold[node]
        reached |= dict(zip(tree.children(node), (here[left], here[~left]), strict=True))
    assert len(reached) == len(tree) > 10
