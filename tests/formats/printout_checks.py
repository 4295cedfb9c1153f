"""Tables for other programs, and what must hold of every tree that they print."""

import random

import numpy as np

from gaintree.classifying import encode
from gaintree.engine.predict import classify, near_rounded_cut
from gaintree.engine.tree import NONE
from gaintree.formats.json_writer import document
from gaintree.formats.opening import is_tree, open_tree
from gaintree.formats.registry import FORMATS
from gaintree.pictures.visible_nodes import View

SIGNS = ["<0", "0<=X<200", ">= 200", "new car", "a: b", "(0,10]", "Paris, TX", "x = 1", "top 10"]
MOST_TEX_NODES = 60


def random_rows(seed, classes, missing=0.0, count=200):
    """Records whose last column is the target: one of `classes`, or without any an amount."""
    rng, rows = random.Random(seed), []
    for _ in range(count):
        size, kind, tone = rng.gauss(0, 30), rng.randrange(len(SIGNS)), rng.randrange(3)
        row = {"size in cm": size, "kind": SIGNS[kind], "tone": "pqr"[tone], "age": rng.randrange(9)}
        score = kind + 2 * (size > 10) + (tone == 1) + (rng.random() < 0.15)
        row = {name: "?" if rng.random() < missing else cell for name, cell in row.items()}
        rows.append(row | {"y": classes[score % len(classes)] if classes else score + rng.random()})
    return rows


def opened(text):
    assert is_tree(text.encode())
    return open_tree(text.encode())


def check_answers(tree, rows, expected, precision=0, least_sure=0.5):
    """Every row gets the maker's answer, unless gaintree says that it may not."""
    asked = [feature.name for feature in tree.inputs]
    matrix, at, sure = encode(tree, [{name: row[name] for name in asked} for row in rows]), 0, 0
    for batch in classify(tree, matrix):
        doubtful = near_rounded_cut(batch, matrix[at:]) != NONE
        if not tree.model.source.blends:
            doubtful |= batch.blended | batch.stopped_early
        theirs = np.array(expected[at : at + len(batch)])[~doubtful]
        ours = batch.predictions[~doubtful]
        if tree.model.regression:
            np.testing.assert_allclose(ours, theirs.astype(float), rtol=1e-12, atol=precision)
        else:
            assert [tree.model.classes[label] for label in ours] == [*map(str, theirs)]
        at, sure = at + len(batch), sure + len(ours)
    assert at == len(expected)
    assert sure >= least_sure * at


def check_exports(tree, pictures=("svg",)):
    for name, form in FORMATS.items():
        if (name in pictures or not form.picture) and (name != "tex" or len(tree) <= MOST_TEX_NODES):
            assert form.write(tree, View(depth=2))
    saved = document(tree)
    assert document(open_tree(saved.encode())) == saved


def counts(tree, node=0):
    return {tree.model.classes[label]: weight for label, weight in tree.counts(node).items()}
