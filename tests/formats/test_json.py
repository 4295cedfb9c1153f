"""The tree as JSON: D3 reads it, and so does gaintree."""

import json
import subprocess

import pytest

from gaintree.engine.growing.grow import grow
from gaintree.errors import Refusal
from gaintree.formats.json_reader import read_tree
from gaintree.formats.json_writer import document
from gaintree.formats.text import outline
from gaintree.wording.terminal import one_line
from tests.engine.random_tables import random_dataset
from tests.support import example, grown

D3 = """
import { hierarchy } from "d3-hierarchy";
import { readFileSync } from "node:fs";
const root = hierarchy(JSON.parse(readFileSync(0, "utf8"))), ids = [];
root.eachBefore((node) => ids.push(node.data.id));
const rows = root.sum((node) => (node.children ? 0 : node.rows)).value;
console.log(JSON.stringify([ids, root.leaves().length, root.height, rows]));
"""


def test_d3_hierarchy_takes_it_as_it_is(node_modules):
    tree = grown(example("watermelon-2-alpha")).tree
    command = ["node", "--input-type=module", "-e", D3]
    done = subprocess.run(
        command, input=document(tree).encode(), cwd=node_modules.parent, capture_output=True, check=True
    )
    assert json.loads(done.stdout) == [list(range(len(tree))), tree.leaves, tree.height, pytest.approx(17)]


def test_a_saved_tree_reads_back_as_the_same_tree():
    for seed in range(60):
        saved = document(grow(random_dataset(seed)))
        again = document(read_tree(saved.encode()))
        rounded = [
            json.loads(text, parse_float=lambda figure: round(float(figure), 9)) for text in (saved, again)
        ]
        assert rounded[0] == rounded[1], seed


def test_values_of_a_column_that_is_never_asked_about_stay_out():
    assert "Mild" not in document(grown(example("tennis")).tree)


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ('"format": 1', '"format": 3', "newer"),
        ('"feature": "humidity"', '"feature": "damp"', "damaged"),
        ('"threshold": 77.5', '"threshold": null', "damaged"),
        ('"values": ["overcast"]', '"values": ["foggy"]', "damaged"),
        ('"counts": {"yes": 4}', '"counts": {"yes": 40}', "damaged"),
        ('"children": [', '"children": [' + "[" * 100_000, "damaged"),
    ],
    ids=lambda text: text[:20],
)
def test_a_damaged_tree_is_refused(old, new, words):
    with pytest.raises(Refusal, match=words):
        read_tree(document(grown(example("weather")).tree).replace(old, new).encode())


def test_text_shows_errors_and_spells_out_control_codes():
    tree = grown("x|y / p|a / q|b / q|b / q|a").tree
    assert outline(tree) == "x = p: a (1)\nx = q: b (3/1)\n"
    assert one_line("晴\x1b[2J\n") == "晴\\x1b[2J\\n"
