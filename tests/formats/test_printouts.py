"""Our own text read back, outlines as they are pasted, and what is no tree."""

import random
import subprocess
import sys

import pytest

from gaintree.classifying import encode, predict_row
from gaintree.engine.predict import classify
from gaintree.errors import Refusal
from gaintree.formats.json_writer import document
from gaintree.formats.opening import is_tree, open_tree
from gaintree.formats.pmml.writer import pmml
from gaintree.formats.text import outline
from tests.formats.export_cases import CASES, case
from tests.formats.printout_checks import check_exports, counts, opened
from tests.formats.running import in_sqlite, predictor

EXPLORER = """=== Run information ===

Scheme:       weka.classifiers.trees.J48 -C 0.25 -M 2
Relation:     trips
Instances:    14
Attributes:   4
              day
              sky
              wind speed
              go
Test mode:    10-fold cross-validation

=== Classifier model (full training set) ===

J48 pruned tree
------------------

wind speed <= 7.5
|   sky = clear: yes (5.5/1.25)
|   sky = grey: no (3.5)
|   sky = fog: yes (0.0)
wind speed > 7.5: no (5.0/1.0)

Number of Leaves  : \t4

Size of the tree : \t6

=== Confusion Matrix ===

 a b   <-- classified as
 7 2 | a = no
 1 4 | b = yes
"""
ID3 = "Id3\n\n\nsky = clear\n|  wind = low: yes\n|  wind = high: null\nsky = grey: no\nsky = fog: no\n"
SUBTREES = "a <= 1: x (2.0)\na > 1 [S1]\n\nSubtree [S1]\n\nb = p: x (1.0)\nb = q: y (3.0)\n"
RPART = """node), split, n, loss, yval, (yprob)
1) root 10 4 b (0.4000000 0.6000000)
  2) x>=2.5 4 0 a (1.0000000 0.0000000) *
  3) x< 2.5 6 0 b (0.0000000 1.0000000) *
"""
AMOUNTS = "1) root 4 10 2\n  2) k=p,q 2 0.5 0.5 *\n  3) k=r 2 0.5 3.5 *\n"
TEXT = "|--- x <= 0.5\n|   |--- weights: [1, 0] class: a\n|--- x >  0.5\n|   |--- weights: [0, 2] class: b"
GRAPH = r"""digraph Tree {
node [shape=box] ;
0 [label="X[0] <= 0.5\ngini = 0.5\nsamples = 2\nvalue = [1, 1]"] ;
1 [label="gini = 0.0\nsamples = 1\nvalue = [1, 0]"] ;
0 -> 1 ;
2 [label=<gini = 0.0<br/>samples = 1<br/>value = [0, 1]>, fillcolor="#399de5"] ;
0 -> 2 ;
}"""
OURS = (
    "k in {p, q}\n|   d <= 2024-01-05: 1.5 (2)\n|   d > 2024-01-05: 2 (1,200)\n"
    "k = r\n|   s <= 2: 0 (1)\n|   s in (2, 5]: 7 (<0.001)\n|   s > 5: 3 (1)\nk = 其他取值: 3 (0)\n"
)
SAMPLES = [EXPLORER, ID3, SUBTREES, RPART, AMOUNTS, TEXT, GRAPH, OURS]
PIECES = [*'|:,()[]{}<>=*-.\n "\\09', " = ", " != ", ": ", " in {", "1e999", "inf", "nan", "9" * 400, "null"]


def predict(tree, **row):
    return predict_row(tree, row)[0].prediction


def mutated(text, rng):
    for _ in range(rng.choice((1, 1, 2, 4))):
        parts = text.splitlines(keepends=True) if (by_line := rng.random() < 0.3) else [*text]
        at = rng.randrange(len(parts) + 1)
        new = rng.choice(["", rng.choice(parts or [""]) if by_line else rng.choice(PIECES)])
        parts[at : at + rng.choice((0, 1, 1, 3))] = [new]
        text = "".join(parts)
    return text


@pytest.mark.parametrize("name", [name for name in CASES if name != "awkward"])
def test_our_own_text_is_read_back(name):
    tree, rows, answers, missing = case(name)
    again = opened(outline(tree))
    assert (again.model.source.maker, len(again)) == ("gaintree", len(tree))
    if again.model.source.counted:
        assert outline(again) == outline(tree)
    at_leaves = [stop for batch in classify(tree, encode(tree, rows)) for stop in ~batch.stopped_early]
    whole = [at for at in range(len(rows)) if at_leaves[at] and not missing[at]][:60]
    assert whole
    expected = [answers[at] for at in whole]
    found = [predict(again, **rows[at]) for at in whole]
    assert found == (pytest.approx(expected, abs=0.00051) if tree.model.regression else expected)
    if name != "deep":
        check_exports(again)


@pytest.mark.parametrize("text", SAMPLES)
def test_every_form_is_drawn_and_exported(text):
    check_exports(opened(text), pictures=("svg", "png", "pdf"))


def test_a_run_in_the_explorer_names_the_columns_and_the_target():
    tree = opened(EXPLORER)
    assert (tree.model.target, tree.model.classes) == ("go", ("no", "yes"))
    assert tree.model.columns == ("day", "sky", "wind speed", "go")
    assert counts(tree) == {"no": 8.75, "yes": 5.25}


def test_wekas_tree_is_known_without_its_heading():
    for text, preset in ((EXPLORER.split("-\n\n")[1], "j48"), (ID3.removeprefix("Id3"), "id3")):
        model = opened(text).model
        assert (model.source.maker, model.recipe.preset, model.target) == ("weka", preset, "class")
        assert "class" not in model.columns


def test_a_null_leaf_answers_as_its_parent():
    assert predict(opened(ID3), sky="clear", wind="high") == "yes"


def test_a_subtree_is_put_in_its_place():
    assert predict(opened(SUBTREES), a=2, b="q") == "y"


def test_rows_that_r_writes_with_an_exponent_are_read():
    text = (
        RPART.replace("10 4 b", "1e+05 40000 b").replace("4 0 a", "40000 0 a").replace("6 0 b", "60000 0 b")
    )
    assert counts(opened(text)) == {"a": 40000, "b": 60000}


def test_pmml_is_opened_in_the_encoding_that_it_declares():
    xml = (
        pmml(opened(TEXT.replace("class: a", "class: é"))).replace("UTF-8", "ISO-8859-1", 1).encode("latin-1")
    )
    assert is_tree(xml)
    assert predict(open_tree(xml), x=0) == "é"


def test_a_bound_of_rpart_is_on_the_upper_side():
    assert [predict(opened(RPART), x=x) for x in (2.4999, 2.5)] == ["b", "a"]


def test_the_rest_takes_values_that_the_text_never_names():
    tree, rows = opened("k = p: a (3)\nk != p: b (1)"), [{"k": "p"}, {"k": "new"}]
    assert [predict(tree, **row) for row in rows] == ["a", "b"]
    assert [*map(predictor(tree), rows)] == in_sqlite(tree, rows) == ["a", "b"]


def test_the_rest_is_not_named_after_the_values_that_the_text_happens_to_show():
    one = "k = p: a (3)\nk != p: b (1)\n"
    two = "k = p: a (3)\nk != p\n|   k = q: b (1)\n|   k != q: a (1)\n"
    assert [outline(opened(text)) for text in (one, two)] == [one, two]


def test_errors_are_counted_only_where_they_must_be_of_the_other_class():
    assert counts(opened("x <= 1: a (5/2)\nx > 1: b (3)")) == {"a": 3, "b": 5}
    for text in (
        "x <= 1: a (50)\nx > 1: b (100/50)",
        "a (14/5)",
        "x = 1: a (5/1)\nx = 2: b (1)\nx = 3: c (1)",
    ):
        assert not opened(text).model.source.counted


def test_colons_and_signs_are_settled_by_the_other_lines():
    tree = opened(
        "t = a: b: yes (1)\nt = c: yes (1)\nt = d\n|   u > 1 <= 2: no: x (1)\n|   u > 1 > 2: yes (1)"
    )
    assert [predict(tree, t="a: b"), predict(tree, **{"t": "d", "u > 1": 0})] == ["yes", "no: x"]


REFUSED = {
    "a colon": ("x = a: b: c (1)\nx = d: e (1)", "more than one way"),
    "a sign": ("x = y = a: b (1)\nx = y = c: d (1)", "more than one way"),
    "a comma": ("x in {p, q, r}\n|   x = p, q: a (1)\n|   x = r: b (1)\nx = s: b (1)", "more than one way"),
    "a comma in R": (AMOUNTS.replace("k=r", "k=r,q"), "more than one way"),
    "half a cut": ("x <= 1\n|   y <= 2: a (1)\nx > 1: b (1)", "Paste all"),
    "no leaf": ("x = p\n|   y = q: a (1)\n|   y = r\nx = s: b (1)", "Paste all"),
    "a lost line": (EXPLORER.replace("|   sky = fog: yes (0.0)\n", ""), "Paste all"),
    "a lost node": (RPART.rpartition("  3)")[0], "Paste all"),
    "a lost subtree": (SUBTREES.replace(" [S1]\n", ": x (1.0)\n", 1), "Paste all"),
    "two runs": (EXPLORER * 2, "several trees"),
    "another learner": (EXPLORER.replace("J48 pruned tree", "REPTree"), "J48 or Id3"),
    "a loop": (GRAPH.replace("0 -> 2", "0 -> 0"), "Paste all"),
    "twice": ("x = p: a (1)\nx = p: b (1)", "twice"),
    "too deep": ("".join(f"{'|   ' * depth}x = p\n" for depth in range(400)), "deeper"),
    "prose": ("Once upon a time", "export_text"),
}


@pytest.mark.parametrize("name", REFUSED)
def test_a_bad_printout_gets_a_clear_refusal(name):
    text, words = REFUSED[name]
    with pytest.raises(Refusal, match=words):
        open_tree(text.encode())


@pytest.mark.parametrize(
    "text",
    [
        "| a | class: b |\n|--- |--- |\n| 1 | x <= 2 |\n",
        "rule,y\nx = 1: a (2),m\nx = 2: b (3),n\n",
        "x <= 5,y\nx > 5,n\n",
        "size,weight (2)\n",
        "model\nId3\nJ48 pruned tree\nCART\n",
        f'name,tree\nfirst,"\n{TEXT}\n"\n',
    ],
)
def test_a_table_is_not_taken_for_a_tree(text):
    assert not is_tree(text.encode())


def test_looking_at_a_table_imports_no_reader():
    code = "import sys, gaintree.formats.opening as o; o.is_tree(b'a,b\\n1,2'); print(*sys.modules)"
    modules = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert "gaintree.formats.printouts.detection" in modules
    assert "gaintree.formats.given" not in modules


def test_a_spoilt_printout_is_refused_or_makes_a_tree_that_can_be_saved():
    rng, trees = random.Random(1), 0
    for text in SAMPLES * 120:
        try:
            saved = document(open_tree(mutated(text, rng).encode()))
        except Refusal:
            continue
        trees += 1
        assert document(open_tree(saved.encode())) == saved
    assert 50 < trees < 900
