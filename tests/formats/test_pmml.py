"""PMML, written and read, held against pypmml's answers."""

import json
import random
import re
import shutil
from itertools import product
from xml.etree import ElementTree

import numpy as np
import pytest
from pypmml import Model
from sklearn.datasets import load_diabetes, load_wine

from gaintree.classifying import encode
from gaintree.engine.model import UNSEEN, Source
from gaintree.engine.predict import classify, near_rounded_cut, predictions
from gaintree.engine.recipe import Recipe
from gaintree.engine.tree import NONE
from gaintree.errors import Refusal
from gaintree.formats import given
from gaintree.formats.json_reader import read_tree
from gaintree.formats.json_writer import document as saved
from gaintree.formats.opening import open_tree
from gaintree.formats.pmml.reader import is_pmml, read_pmml
from gaintree.formats.pmml.writer import pmml
from tests.formats import export_cases
from tests.formats.pmml_documents import (
    CASTS,
    CELLS,
    DOCUMENTS,
    LAST,
    TRUE,
    compound,
    damaged,
    derived,
    document,
    node,
    originals,
)
from tests.support import example, grown, unavailable


def real(load, **recipe):
    table = load()
    rows = [[*table.feature_names, "y"], *np.column_stack([table.data, table.target]).tolist()]
    return grown("\n".join("\t".join(map(str, row)) for row in rows).encode(), **recipe).tree


def with_no_rows():
    leaves = [given.Node("c", 0, values=["p"]), given.Node("a", 0, values=["q"])]
    branches = [given.Node("a", counts={"a": 3, "b": 1}), given.Node("b", feature="k", children=leaves)]
    return given.tree_of(given.Node(feature="x", cut=1, children=branches), Source("weka"), Recipe())


TREES = {name: lambda name=name: export_cases.case(name)[0] for name in export_cases.CASES} | {
    "wine": lambda: real(load_wine, preset="j48"),
    "diabetes": lambda: real(load_diabetes, max_depth=5),
    "regression by values": lambda: grown(export_cases.AMOUNTS, branching="values").tree,
    "regression by bins": lambda: grown(export_cases.AMOUNTS, bins="width:6").tree,
    "a question with no rows": with_no_rows,
    "awkward subsets": lambda: (
        grown(
            "\n".join(
                ["k\ty", *(f"{v}\t{'mn'[at % 2]}" for at, v in enumerate(export_cases.AWKWARD * 3))]
            ).encode()
            + "\n家居\tn".encode() * 9,
            preset="cart",
            keep=["k"],
        ).tree
    ),
}


@pytest.fixture(scope="module")
def score():
    """pypmml's answers to some rows, with None for no answer."""
    if not shutil.which("java"):
        unavailable("pypmml needs Java")

    def answers(text, rows):
        model = Model.fromString(text)
        return [record[model.outputNames[0]] for record in json.loads(model.predict(json.dumps(rows)))]

    yield answers
    Model.close()


def trial(tree):
    """Rows as PMML takes them (dates are numbers), and as gaintree's matrix."""
    rng, features = random.Random(3), tree.model.features
    matrix, rows = np.full((150, len(features)), np.nan), [{} for _ in range(150)]
    for at in tree.used_features:
        feature = features[at]
        if feature.values and feature.edges is None:
            cells = [*zip(feature.values, range(len(feature.values)), strict=True)] * 3 + [("77", UNSEEN)]
        else:
            cuts = feature.edges or tree.threshold[tree.feature == at].tolist()
            dated = feature.notation and feature.notation.kind != "number"
            near = [int(c // 1) + step if dated else c + step * 1e-9 for c in cuts for step in (-1, 0, 1)]
            cells = [(number, number) for number in near]
        for place, row in enumerate(rows):
            cell = cells[0] if tree.height > 100 and rng.random() < 0.998 else rng.choice(cells)
            row[feature.name], matrix[place, at] = (
                (None, np.nan) if place % 2 and rng.random() < 0.3 else cell
            )
    return rows, matrix


def answers_of(tree, matrix):
    found = predictions(tree, matrix).tolist()
    return found if tree.model.regression else [tree.model.classes[label] for label in found]


def blends_at(tree, cells):
    """The nodes on a row's way that blend their branches."""
    (batch,) = classify(tree, cells[None])
    above = {at for stop in batch.stop for at in tree.path(stop)[:-1]}
    return [at for at in above if np.isnan(cells[tree.feature[at]])]


@pytest.mark.parametrize("name", TREES)
def test_pypmml_answers_as_the_product_does(name, score):
    tree = TREES[name]()
    rows, matrix = trial(tree)
    found = score(pmml(tree), rows)
    for row, cells, theirs, ours in zip(rows, matrix, found, answers_of(tree, matrix), strict=True):
        blends = blends_at(tree, cells)
        if tree.model.regression:
            assert theirs == (None if blends else pytest.approx(ours, abs=1e-12)), row
        elif not blends:
            assert theirs == ours, row
        elif all(tree.depth[at : tree.end[at]].max() == tree.depth[at] + 1 for at in blends):
            # pypmml does not score the subtrees that it blends, so it is right only just above the leaves.
            (batch,) = classify(tree, cells[None])
            chances = batch.probabilities[0]
            assert chances[tree.model.classes.index(theirs)] == pytest.approx(chances.max()), row


def confidences(element, row):
    """weightedConfidence as the standard words it, for a tree of cuts and single values."""
    blended = {}
    for child in element.findall("{*}Node"):
        test = child.find("{*}SimplePredicate").attrib
        cell, how, value = row[test["field"]], test["operator"], test["value"]
        if cell is None:
            share = float(child.get("recordCount")) / float(element.get("recordCount"))
            for label, confidence in confidences(child, row).items() if share else ():
                blended[label] = blended.get(label, 0) + share * confidence
        elif cell == value if how == "equal" else (cell <= float(value)) == (how == "lessOrEqual"):
            return confidences(child, row)
    shares = element.findall("{*}ScoreDistribution")
    return blended or {share.get("value"): float(share.get("confidence")) for share in shares}


@pytest.mark.parametrize("name", ["values", "folded", "wine", "dates and units", "awkward"])
def test_weighted_confidence_gives_the_products_probabilities(name):
    tree = TREES[name]()
    rows, matrix = trial(tree)
    root = ElementTree.fromstring(pmml(tree)).find(".//{*}Node")
    found = [[confidences(root, row).get(label, 0) for label in tree.model.classes] for row in rows]
    assert np.isnan(matrix[:, tree.used_features]).any()
    assert np.allclose(found, np.concatenate([batch.probabilities for batch in classify(tree, matrix)]))


@pytest.mark.parametrize("name", TREES)
def test_our_own_reads_back_to_the_same_answers(name):
    tree = TREES[name]()
    back, matrix = read_pmml(pmml(tree).encode()), trial(tree)[1]
    assert [(f.name, f.values) for f in back.inputs] == [(f.name, f.values) for f in tree.inputs]
    assert answers_of(back, matrix[:, tree.used_features]) == pytest.approx(answers_of(tree, matrix))
    assert back.model.columns[: len(tree.model.columns)] == tree.model.columns
    assert back.model.source.blends
    assert back.model.source.counted == (name not in ("awkward", "deep"))
    assert saved(read_tree(saved(back).encode())) == saved(back)


@pytest.mark.parametrize(
    "edit", [("weightedConfidence", "lastPrediction"), ('"asIs"', '"asIs" missingValueReplacement="Rain"')]
)
def test_our_own_with_another_way_for_missing_values_is_marked(edit):
    text = pmml(grown(example("tennis")).tree).replace(*edit)
    assert not read_pmml(text.encode()).model.source.blends


def test_units_and_dates_are_read_back():
    tree, rows, answers, _missing = export_cases.case("dates and units")
    back = read_pmml(pmml(tree).encode())
    assert [feature.notation for feature in back.inputs] == [feature.notation for feature in tree.inputs]
    assert answers_of(back, encode(back, rows)) == answers


def test_marks_of_a_missing_value_are_declared(score):
    tree = grown("k|y / p|1.5 / p|1.5 / q|2.5 / q|2.5").tree
    assert score(pmml(tree), [{"k": cell} for cell in ("p", "?", "NA", "r")]) == [1.5, None, None, 2]


def test_a_feature_that_is_never_asked_about_keeps_its_values():
    text = pmml(grown(example("tennis")).tree)
    assert "Sunny" in text
    assert "Temperature" in text
    assert "Mild" not in text


@pytest.mark.parametrize("character", ["\x01", "\uffff"])
def test_a_character_that_xml_cannot_hold_is_refused(character):
    text = saved(grown(example("tennis")).tree).replace("Sunny", json.dumps(f"Sun{character}")[1:-1])
    with pytest.raises(Refusal, match=f"U\\+{ord(character):04X}"):
        pmml(read_tree(text.encode()))


@pytest.mark.parametrize("name", DOCUMENTS)
def test_other_programs_trees_answer_as_in_pypmml(name, score):
    tree = read_pmml(DOCUMENTS[name].encode())
    asked = [feature.name for feature in tree.inputs]
    rows = [dict(zip(asked, cells, strict=True)) for cells in product(*map(CELLS.get, asked))]
    theirs = score(DOCUMENTS[name], rows)
    assert len(set(theirs)) > 2
    assert answers_of(tree, encode(tree, rows)) == theirs
    assert (tree.model.source.maker, tree.model.source.blends) == ("pmml", False)
    assert tree.model.columns == (*CELLS, "y")


@pytest.mark.parametrize(
    ("name", "rows"), [("JPMML, compact", 27), ("rpart", 14), ("SPSS", 11), ("gaps between ranges", 4)]
)
def test_each_row_is_counted_once(name, rows):
    tree = read_pmml(DOCUMENTS[name].encode())
    assert (tree.weight[0], tree.model.source.counted) == (rows, True)


def test_shares_are_not_taken_for_counts():
    text = document(node(TRUE, None, node("x <= 1", "a", a=0.75, b=0.25), node(TRUE, "b", b=1)))
    assert not read_pmml(text.encode()).model.source.counted
    tree = read_pmml(text.replace('score="a" recordCount="1.0"', 'score="a" recordCount="8"').encode())
    assert (tree.counts(1), tree.model.source.counted) == ({0: 6, 1: 2}, True)


def test_a_model_need_not_name_its_target():
    text, changes = re.subn(r'<MiningField[^>]*usageType="(target|predicted)"[^>]*/>', "", stump())
    assert changes == 1
    assert answers_of(read_pmml(text.encode()), np.array([[1.0], [2.0]])) == ["a", "b"]


@pytest.mark.parametrize(
    ("cut", "cells"),
    [
        (0.1, [0.09999999, 0.1, 0.10000001]),
        *((cut, cut + np.arange(-300, 300)) for cut in (1.7e9, 1.7e9 + 100)),
    ],
)
def test_a_cast_rounds_to_single_precision_before_the_cut(cut, cells):
    """pypmml leaves the cast out."""
    for sign, passes in (("<=", np.less_equal), ("<", np.less)):
        for field, bound in (("float(x)", np.float32(cut)), ("double(float(x))", np.float64(cut))):
            tree = read_pmml(stump(f"{field} {sign} {cut}", before=CASTS).encode())
            expected = np.where(passes(np.array(cells, np.float32), bound), "a", "b").tolist()
            assert answers_of(tree, np.array(cells)[:, None]) == expected


def test_a_number_that_single_precision_would_round_onto_a_cut_is_marked():
    tree = read_pmml(DOCUMENTS["JPMML"].encode())
    matrix = encode(tree, [{"x": 1, "z": z, "colour": "red"} for z in (0.70000001, 0.71)])
    assert (near_rounded_cut(next(classify(tree, matrix)), matrix) != NONE).tolist() == [True, False]


def stump(test="x <= 1", **options):
    return document(node(TRUE, "a", node(test, "a"), node(TRUE, "b")), **options)


def with_x(attributes):
    return stump().replace('<MiningField name="x"', f'<MiningField name="x" {attributes}')


def test_a_declared_mark_of_a_missing_value_is_missing():
    tree = read_pmml(
        stump().replace('"double"/>', '"double"><Value value="-9" property="missing"/></DataField>').encode()
    )
    assert np.isnan(encode(tree, [{"x": -9}, {"x": 9}])[:, 0]).tolist() == [True, False]


CHAIN = '<Node score="a"><SimplePredicate field="x" operator="lessThan" value="1"/>'
REFUSED = {
    "MiningModel": stump().replace("TreeModel", "MiningModel"),
    "Apply ln": stump("u <= 1", before=derived(("u", "double", '<Apply function="ln"/>'))),
    r"integer\(x\)": stump("u <= 1", before=derived(("u", "integer", '<FieldRef field="x"/>'))),
    "contradict": stump("u <= 1", before=derived(("u", "double", '<FieldRef field="u"/>'))),
    "rescaleFactor": stump(before='<Targets><Target rescaleFactor="2"/></Targets>'),
    "castInteger": stump(before='<Targets><Target castInteger="round"/></Targets>'),
    "Regression": stump().replace("</Node>", "<Regression/></Node>", 1),
    "asExtremeValues": with_x('outliers="asExtremeValues" highValue="0"'),
    "asMissing": with_x('invalidValueTreatment="asMissing"').replace(
        '"double"/>', '"double"><Interval closure="openOpen" leftMargin="0"/></DataField>'
    ),
    "more than one field": stump().replace(
        '<MiningField name="z"', '<MiningField name="z" usageType="target"'
    ),
    "isScorable": stump(model='isScorable="false"'),
    "xor": stump(compound("xor", "x < 1", "x < 2")),
    "“x” and “z”": stump(compound("and", "x < 1", "z < 2")),
    "separate ranges of “x”": stump(compound("or", "x < 1", "x > 2")),
    "separate ranges of “z”": stump(compound("and", "z > 1", "z < 2")),
    "other values of “open”": stump("open = p"),
    "no such field": stump("w < 1"),
    "where a number belongs": stump("x < one"),
    "root": document(node("x < 1", "a")),
    "no score": document(node(TRUE, None)),
    "DOCTYPE": '<!DOCTYPE PMML [<!ENTITY a "b">]><PMML>&a;</PMML>',
    "xmlns": f'<PMML xmlns="{"x" * 999}"/>',
    "well-formed": stump()[:-20],
    "CompoundPredicate": stump(
        '<CompoundPredicate booleanOperator="or">' * 2000 + TRUE + "</CompoundPredicate>" * 2000
    ),
    "deeper than 300": document(node(TRUE, "a", CHAIN * 3000 + "</Node>" * 3000), LAST),
    "too many values": stump()
    .replace('<Value value="red"/>', "".join(f'<Value value="{n}"/>' for n in range(2000)))
    .replace("<Node", node(TRUE, "a", *(node(f"colour != {n}", "a") for n in range(700))) + "<Node", 1),
}


@pytest.mark.parametrize("cause", REFUSED)
def test_what_cannot_be_followed_is_refused_by_name(cause):
    assert is_pmml(REFUSED[cause].encode())
    with pytest.raises(Refusal, match=cause):
        read_pmml(REFUSED[cause].encode())


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_it_is_known_behind_a_mark_and_a_comment(encoding):
    content = stump().replace("?>", "?><!-- by <PMML> 家 -->").encode(encoding)
    assert is_pmml(content)
    assert len(read_pmml(content)) == 3


@pytest.mark.parametrize("encoding", ["iso-8859-2", "utf-8"])
def test_the_declared_encoding_holds_unless_the_text_was_pasted(encoding):
    text = stump().replace("?>", ' encoding="ISO-8859-2"?>').replace('"c"', '"ś"')
    assert read_pmml(text.encode(encoding)).model.classes == ("a", "b", "ś")


@pytest.mark.parametrize("content", [b"", b"PMML\tx\n<PMML \t1\n", b"<html><PMML>", b"<?a?>" * 2000])
def test_other_files_are_not_taken_for_it(content):
    assert not is_pmml(content)


def test_a_damaged_document_gives_a_tree_or_a_refusal():
    rng, texts, opened = random.Random(4), originals(), 0
    for _ in range(400):
        try:
            tree = read_pmml(damaged(rng.choice(texts), rng))
        except Refusal:
            continue
        opened += 1
        assert len(read_tree(saved(tree).encode())) == len(tree)
    assert 40 < opened < 360


def test_the_rest_of_a_given_tree_takes_any_other_value(score):
    document = pmml(open_tree(b"k = p: a (3)\nk != p: b (1)"))
    assert score(document, [{"k": "p"}, {"k": "new"}]) == ["a", "b"]
