"""Questions, comparisons, steps and regions."""

import math
from dataclasses import replace

import numpy as np
import pytest

from gaintree.classifying import encode, predict_row
from gaintree.engine.predict import predictions
from gaintree.lab.comparing import expected_questions, first_difference
from gaintree.lab.regions import regions, step_function
from gaintree.lab.twenty_questions import ask
from gaintree.pictures import colours
from gaintree.pictures.colours import tint
from gaintree.pictures.scene import scene
from gaintree.pictures.visible_nodes import View
from tests.support import example, grown


def test_every_animal_is_found_by_the_questions_on_its_path():
    fitted = grown(example("animals")).fitted
    tree, rows = fitted.tree, fitted.training.cases()
    for row, animal in zip(rows.matrix, rows.target, strict=True):
        answered = []
        while (state := ask(tree, row, answered)).node is not None:
            answered.append(int(tree.feature[state.node]))
        assert (state.probabilities[animal], state.uncertainties[-1]) == (1, 0)
        assert state.uncertainties[0] == pytest.approx(math.log2(len(rows.target)))
        assert len(answered) <= 6


def test_after_dont_know_every_open_branch_is_asked_about():
    tree = grown(example("tennis")).tree
    row, answered = {"Outlook": "", "Humidity": "High", "Wind": "Strong"}, []
    while (state := ask(tree, encode(tree, [row])[0], answered)).node is not None:
        answered.append(int(tree.feature[state.node]))
    assert [tree.model.features[f].name for f in answered] == list(row)
    assert state.probabilities.max() == pytest.approx(predict_row(tree, row)[0].probabilities["No"])


def test_trees_part_at_their_topmost_difference():
    usual = grown(example("tennis")).tree
    forced = grown(example("tennis"), splits=[{"path": ["Rain"], "feature": "Temperature"}]).tree
    assert first_difference(usual, forced) == (5, 5)
    assert first_difference(usual, grown(example("tennis"), preset="c45").tree) is None
    assert expected_questions(usual) == pytest.approx(24 / 14)


def test_no_box_moves_as_the_tree_grows():
    tree, view = grown(example("lenses")).tree, View(budget=48)
    whole = scene(tree, view)
    final = {box.node: (box.x + box.width / 2, box.y) for box in whole.boxes}
    for node in range(len(tree)):
        step = scene(tree, replace(view, until=node))
        assert (step.width, step.height) == (whole.width, whole.height)
        assert all(final[box.node] == (box.x + box.width / 2, box.y) for box in step.boxes)
        assert [box.node for box in step.boxes if not box.waits] == list(range(node + 1))


def test_each_row_lies_on_the_colour_of_its_prediction():
    fitted = grown(example("iris"), ignore=["petal length", "petal width"]).fitted
    tree, rows = fitted.tree, fitted.training.cases().matrix
    patches = regions(tree, fitted.training, 0, 1).patches
    for (x, y), predicted in zip(rows, predictions(tree, rows), strict=True):
        under = {p.colour for p in patches if p.left <= x <= p.right and p.bottom <= y <= p.top}
        assert tint(colours.of_answers(tree)(predicted)) in under


def test_the_step_function_is_li_hangs():
    fitted = grown(example("regression"), max_depth=1).fitted
    line = step_function(fitted.tree, fitted.training, 0).series[1].points
    np.testing.assert_allclose([point[:2] for point in line[1:3]], [(5.5, 5.06), (5.5, 8.176)])


def test_two_values_and_a_cut_between_them_part_the_rows_alike():
    assert first_difference(grown(example("fish")).tree, grown(example("fish"), preset="cart").tree) is None
