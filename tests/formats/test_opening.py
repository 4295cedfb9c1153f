"""Trees that come from files: saved ones, and the book's nested dicts."""

import json
import pickle
import shlex
import subprocess
import sys
from pathlib import Path

import pytest

from gaintree.classifying import predict_row
from gaintree.errors import Refusal
from gaintree.formats import opening
from gaintree.formats.json_writer import document
from gaintree.formats.nested.writer import nested
from gaintree.formats.opening import open_tree
from gaintree.formats.registry import FORMATS
from gaintree.formats.text import outline
from gaintree.pictures.visible_nodes import View
from tests.formats.export_cases import CASES, case
from tests.support import grown, walk

FISH = {"no surfacing": {0: "no", 1: {"flippers": {0: "no", 1: "yes"}}}}
FORMAT_1 = (Path(__file__).parent / "files/format-1.json").read_text("utf-8")  # never write this file anew


def predict(tree, **row):
    return predict_row(tree, row)[0].prediction


def test_a_tree_of_format_1_opens_whole():
    def holds(new, old):
        if isinstance(old, dict):
            return all(holds(new[key], value) for key, value in old.items() if key != "format")
        return (
            all(holds(*pair) for pair in zip(new, old, strict=True)) if isinstance(old, list) else new == old
        )

    tree = open_tree(FORMAT_1.encode())
    assert holds(json.loads(document(tree)), json.loads(FORMAT_1))
    assert [predict(tree, outlook="sunny", humidity=value) for value in (77.5, 78)] == ["yes", "no"]


@pytest.mark.parametrize("name", CASES)
def test_every_kind_of_tree_is_the_same_when_saved_and_opened(name):
    saved = document(case(name)[0])
    assert document(open_tree(saved.encode())) == saved


@pytest.mark.parametrize(
    "name", ["values", "subsets", "bins", "subsets of bins", "regression", "dates and units"]
)
def test_our_own_nested_dict_answers_alike_wherever_a_row_reaches_a_leaf(name):
    tree, rows, answers, missing = case(name)
    again = open_tree(nested(tree).encode())
    whole = [
        (row, answer)
        for row, answer, lacks_a_value in zip(rows[:120], answers, missing, strict=False)
        if not lacks_a_value and tree.is_leaf(predict_row(tree, row)[0].stops[0].node)
    ]
    assert len(whole) > 20
    assert [predict(again, **row) for row, _answer in whole] == [answer for _row, answer in whole]


def test_a_nested_dict_shows_no_counts_and_blends_by_its_leaves():
    tree = open_tree(f"myTree = {FISH}".encode("utf-16"))
    assert outline(tree).splitlines()[-1] == "|   flippers = 1: yes"
    assert predict_row(tree, {})[0].probabilities == pytest.approx({"no": 2 / 3, "yes": 1 / 3})
    assert outline(open_tree(document(tree).encode())) == outline(tree)


def test_the_sides_of_a_cut_may_come_in_any_order():
    tree = open_tree(b"{'class': {'>0.381': {'class': {'<=1.234': 1, '>1.234': 2}}, '<=0.381': 0}}")
    assert [predict(tree, **{"class": value}) for value in (0.381, 1.2, 2)] == ["0", "1", "2"]


@pytest.mark.parametrize("key", ["", ",", "<= 5.0", "<= soon"])
def test_keys_that_only_look_like_bins_are_categories(key):
    tree = open_tree(json.dumps({"x": {key: "a", "<= 5": "b", "> 5": "c"}}).encode())
    assert tree.inputs[0].values == (key, "<= 5", "> 5")


def printed_as_advised(pickled, folder):
    (folder / "tree.pkl").write_bytes(pickled)
    with pytest.raises(Refusal, match="pickle") as refused:
        open_tree(pickled)
    _python, *options = shlex.split(refused.value.message.partition("prints: ")[2])
    assert "\n" not in refused.value.message
    return open_tree(subprocess.check_output([sys.executable, *options], cwd=folder))


@pytest.mark.parametrize("protocol", range(pickle.HIGHEST_PROTOCOL + 1))
def test_a_pickle_is_refused_with_a_line_that_prints_it(protocol, tmp_path):
    assert len(printed_as_advised(pickle.dumps(FISH, protocol), tmp_path)) == 5


@pytest.mark.parametrize("encoding", ["utf-8", "gbk"])
def test_chinese_opens_from_a_file_and_from_python_2(encoding, tmp_path):
    words = ("纹理", "清晰", "好瓜", "模糊", "坏瓜")
    printed = [repr(word.encode(encoding))[1:] for word in words]
    pickled = "(dp0\nS{}\n(dS{}\nS{}\nsS{}\nS{}\nss.".format(*printed).encode()
    form = "{{{}: {{{}: {}, {}: {}}}}}"
    for tree in (
        open_tree(form.format(*map(repr, words)).encode(encoding)),
        open_tree(form.format(*printed).encode()),
        printed_as_advised(pickled, tmp_path),
    ):
        assert outline(tree) == "纹理 = 清晰: 好瓜\n纹理 = 模糊: 坏瓜\n"


def test_escapes_that_are_letters_stay_letters():
    assert open_tree(rb"{'caf\xe9': {0: 1}}").inputs[0].name == "café"
    assert open_tree(rb"{u'Gr\xf6\xdfe': {0: 1}}").inputs[0].name == "Größe"


@pytest.mark.parametrize(
    "form", ["Out[3]: {}", ">>> myTree\n{}\n>>> ", "In [3]: t\nOut[3]:\n{}", ">>> t = {}"]
)
def test_a_consoles_prompts_are_passed_over(form):
    assert len(open_tree(form.format(FISH).encode())) == 5


@pytest.mark.parametrize("preset", ["id3", "cart"])
@pytest.mark.parametrize(
    "values",
    [
        ["Oslo", "Paris, TX"],
        ["Paris, TX", "Paris", "TX", 'a "b", c\\'],
        ["<=30", ">30"],
        ["< 30", ">= 30"],
        ["<= 2", "(2, 5]", "> 5"],
        ["a", "!= a"],
        ["= a", "a", "in {a, b}", "any other value"],
    ],
    ids=str,
)
def test_categories_come_back_from_a_nested_dict_as_they_were(values, preset):
    classes = {value: "mn"[at % 2] for at, value in enumerate(values)}
    rows = ['"{}"|{}'.format(value.replace('"', '""'), label) for value, label in classes.items()]
    tree = grown(" / ".join(["x|y", *rows * 3]), preset=preset, nominal=["x"]).tree
    again = open_tree(nested(tree).encode())
    assert sorted(again.inputs[0].values) == sorted(values)
    assert {value: predict(again, x=value) for value in values} == classes


def test_a_key_with_a_comma_is_one_category():
    assert open_tree(b"{'x': {'Oslo': 1, 'Paris, TX': 2}}").inputs[0].values == ("Oslo", "Paris, TX")


def test_amounts_and_classes_come_back_as_they_were():
    amounts = grown("x|y / 1|100 / 2|100 / 3|200 / 4|200", numeric=["y"]).tree
    assert predict(open_tree(nested(amounts).encode())) == 150
    classes = grown("x|y / p|1.5 / q|2.5", nominal=["y"]).tree
    assert predict(open_tree(nested(classes).encode()), x="q") == "2.5"


@pytest.mark.parametrize(
    ("keys", "below", "above"),
    [
        (("<0.38", ">=0.38"), 0.3799999, 0.38),
        (("＜ 0", "≥ 0"), -1e-9, 0),
        (("<= 5", "> 5.0"), 5, 5.01),
        (("<2024-03-01", ">=2024-03-01"), "2024-02-29", "2024-03-01"),
    ],
)
def test_a_cut_keeps_the_side_of_its_bound(keys, below, above):
    tree = open_tree(json.dumps({"d": {keys[1]: "good", keys[0]: "bad"}}).encode())
    assert [predict(tree, d=value) for value in (below, above)] == ["bad", "good"]


REFUSED = {
    "cut short": (FORMAT_1[:200], "damaged"),
    "newer": ('{"format": 3}', "newer"),
    "one value, two branches": (FORMAT_1.replace('["overcast"]', '["sunny"]'), "damaged"),
    "no value": (FORMAT_1.replace('["overcast"]', "[]"), "damaged"),
    "no column": (FORMAT_1.replace('"columns": ["outlook"', '"columns": ["other"'), "damaged"),
    "no date": (FORMAT_1.replace('"number"', '"date"').replace("77.5", "1e30"), "damaged"),
    "half a letter": (FORMAT_1.replace("sunny", "\\ud800"), "damaged"),
    "too deep": ("{'x': {0: " * 301 + "1" + "}}" * 301, "deeper"),
    "the rest": ('{"x": {"a": 1, "!= a": 2}}', "which values"),
    "folded": ('{"x": {"a": 1, "any other value": 2}}', "which values"),
    "no side for 5": ("{'x': {'<5': 1, '>5': 2}}", "unclear"),
    "a cut and a category": ("{'x': {'<=5': 1, '>5': {'x': {'a': 1, 'b': 2}}}}", "unclear"),
    "curly quotes": ("{‘x’: {0: ‘no’}}", "straight quotes"),
    "twins": ('{"x": {"a b": 1, "a  b": 2}}', "twice"),
    "no class": ("{'x': {0: None}}", "every leaf a class"),
    "nothing": (" \n", "first"),
    "a table": ("a,b\n1,2", "no nested dict"),
}


@pytest.mark.parametrize("name", REFUSED)
def test_a_bad_file_gets_a_clear_refusal(name):
    text, words = REFUSED[name]
    with pytest.raises(Refusal, match=words):
        open_tree(text.encode())


def test_a_huge_or_binary_file_is_refused(monkeypatch):
    with pytest.raises(Refusal, match="UTF-8"):
        open_tree(b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0\0\0\1\0")
    monkeypatch.setattr(opening, "LARGEST_MEGABYTES", 1)
    with pytest.raises(Refusal, match="too large"):
        open_tree(FORMAT_1.encode() + b" " * 10**6)


def test_a_saved_tree_with_any_field_spoilt_is_refused_or_still_answers():
    for place, node in enumerate(walk(json.loads(FORMAT_1))):
        for key in node:
            for junk in (None, -1, 0, "x", [], {}, 1e308):
                root = json.loads(FORMAT_1)
                list(walk(root))[place][key] = junk
                try:
                    tree = open_tree(json.dumps(root).encode())
                except Refusal:
                    continue
                assert predict(tree) in ("yes", "no")


@pytest.mark.parametrize(
    "keys",
    [
        *([f"< {bound}", f">= {bound}"] for bound in ("0.38", "0", "-2", "1000000", "$12.5")),
        *([f"<= {bound}", f"> {bound}"] for bound in ("0.38", "0", "0.30000000000000004")),
    ],
    ids=str,
)
def test_a_cut_is_shown_as_it_was_written(keys):
    written = {"x": dict(zip(keys, "ab", strict=True))}
    tree = open_tree(json.dumps(written).encode())
    assert json.loads(nested(open_tree(document(tree).encode()))) == written
    assert outline(tree) == f"x {keys[0]}: a\nx {keys[1]}: b\n"
    assert FORMATS["tex"].write(tree, View()).isascii()
