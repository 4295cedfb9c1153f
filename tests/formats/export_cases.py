"""Trees of every kind, each with rows that try its every branch."""

import json
import random
from functools import cache

from gaintree.classifying import encode
from gaintree.engine.notation import show_number
from gaintree.engine.predict import classify
from gaintree.formats.json_writer import document
from gaintree.formats.opening import open_tree
from tests.support import example, grown

AWKWARD = [
    "men's",
    '5" disk',
    "back\\slash\\",
    "50%",
    "$x_1^2$",
    "家居",
    "a{b}]#&~",
    "<b>&amp;",
    "x'); --",
    "\\N",
    "[É]",
]


def _table(header, row, count=150):
    rng = random.Random(1)
    return "\n".join([header, *("\t".join(map(str, row(rng))) for _ in range(count))]).encode()


def _noisy(rng):
    cells = [rng.choice("pqrst"), rng.choice(["Hot", "Cold", "Mild"]), round(rng.uniform(-5, 5), 3)]
    return [*("?" if rng.random() < 0.1 else cell for cell in cells), rng.choice(["yes", "no", "maybe"])]


NOISY = _table("kind\theat\tsize\ty", _noisy)
AMOUNTS = _table("kind\theat\tsize\ty", lambda rng: [*_noisy(rng)[:3], round(rng.gauss(0, 9), 2)], 60)
DIGITS = _table("a\tb\ty", lambda rng: [rng.choice("0123"), rng.choice(["1.5", "2"]), rng.choice("mn")], 30)
DATED = _table(
    "day\tmoment\tprice\ty",
    lambda rng: [
        f"2024-{rng.randint(1, 12):02}-{rng.randint(1, 28):02}",
        f"2023-05-06 {rng.randint(0, 23):02}:{rng.randint(0, 59):02}:07",
        f"${rng.randint(1, 90)}.5",
        rng.choice("mn"),
    ],
    60,
)
MANY = _table("a\tb\ty", lambda rng: [f"a{rng.randrange(8)}", f"b{rng.randrange(25)}", rng.choice("mno")])


def _awkward():
    """No table keeps a line end in a name, but a saved tree may."""
    nested = {'it\'s "a" \\ 100% $名': {value: AWKWARD[at - 1] for at, value in enumerate(AWKWARD)}}
    nested = {"LINES": {"LINES": nested, "plain": "LINES"}}
    saved = document(open_tree(json.dumps(nested).encode()))
    return open_tree(saved.replace("LINES", "two\\nlines\\r").encode())


def deep(levels):
    nested = '"end"'
    for level in range(levels):
        nested = f'{{"f{level}": {{"on": {nested}, "off": "c{level % 3}"}}}}'
    return open_tree(nested.encode())


CASES = {
    "values": lambda: grown(NOISY).tree,
    "no empty leaves": lambda: grown(MANY, empty_leaves=False, keep=["b"]).tree,
    "subsets": lambda: grown(NOISY, preset="cart").tree,
    "one against the rest": lambda: grown(NOISY, branching="one-vs-rest").tree,
    "bins": lambda: grown(NOISY, bins="width:5", empty_leaves=False).tree,
    "subsets of bins": lambda: grown(NOISY, bins="width:6", preset="cart").tree,
    "regression": lambda: grown(AMOUNTS).tree,
    "digits": lambda: grown(DIGITS, nominal=["a", "b"]).tree,
    "dates and units": lambda: grown(DATED).tree,
    "bins of dates": lambda: grown(DATED, bins="frequency:3").tree,
    "folded": lambda: grown(MANY, splits=[{"feature": "a"}], keep=["b"]).tree,
    "ties": lambda: grown("x|y / p|b / q|a / r|a / r|b", class_ties="last-sorted").tree,
    "case": lambda: grown("gene|y / AA|m / Aa|n / aa|o").tree,
    "Chinese": lambda: grown(example("watermelon-3")).tree,
    "one leaf": lambda: grown(example("tennis"), max_depth=0).tree,
    "awkward": _awkward,
    "deep": lambda: deep(300),
}


@cache
def case(name):
    """The tree, rows, and for each the product's answer and whether it met a missing value."""
    tree, rng = CASES[name](), random.Random(2)
    choices = {tree.model.features[at].name: _cells(tree, at) for at in tree.used_features}
    rows = [{name: rng.choice(cells) for name, cells in choices.items()} for _ in range(400)]
    if name == "deep":
        whole = dict.fromkeys(choices, "on")
        rows = [whole, *(whole | {f"f{n}": cell} for n in (0, 1, 150, 299) for cell in ("off", "new", None))]
    matrix = encode(tree, rows)
    found = [one for batch in classify(tree, matrix) for one in batch.predictions.tolist()]
    answers = found if tree.model.regression else [tree.model.classes[label] for label in found]
    return tree, rows, answers, [_meets_a_missing_value(tree, cells) for cells in matrix]


def _meets_a_missing_value(tree, cells):
    (batch,) = classify(tree, cells[None])
    above = {node for stop in batch.stop for node in tree.path(stop)[:-1]}
    return any(cells[tree.feature[node]] != cells[tree.feature[node]] for node in above)


def _cells(tree, position):
    feature = tree.model.features[position]
    if feature.values and feature.edges is None:
        return [
            *feature.values * 3,
            feature.values[0].upper(),
            f" {feature.values[-1]}",
            "new",
            "?",
            "NA",
            None,
        ]
    cuts = feature.edges or tree.threshold[tree.feature == position].tolist()
    if feature.notation.kind == "number":
        return [None, *(cut + step for cut in cuts for step in (-1e-9, 0, 1e-9))]
    return [None, *(show_number(cut // 1 + step, feature.notation) for cut in cuts for step in (-1, 0, 1))]
