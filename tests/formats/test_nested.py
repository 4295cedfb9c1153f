import json
from xml.etree import ElementTree

import pytest
from hypothesis import given
from hypothesis import strategies as st

from gaintree.errors import Refusal
from gaintree.formats.nested.parser import LONGEST, Question, read_as_written, read_nested
from webapp.web.public_address import qr_svg

WORDS = st.text(st.characters(max_codepoint=0x2FFFF, exclude_categories=["Cs"]), max_size=5)
TREES = st.recursive(
    WORDS, lambda below: st.builds(Question, WORDS, st.dictionaries(WORDS, below, min_size=1)), max_leaves=8
)


def plain(tree):
    return tree if isinstance(tree, str) else {tree.feature: {k: plain(v) for k, v in tree.branches.items()}}


@given(TREES)
def test_json_and_python_both_read_back(tree):
    for write in (json.dumps, repr, ascii):
        assert read_as_written(write(plain(tree))) == tree


def test_a_key_is_read_as_its_label():
    assert [*read_nested("{'x': {'in {a, b}': 1, '= <=3': 2}}").branches] == ["a, b", "<=3"]


def test_what_numpy_and_python_print_becomes_text():
    text = "tree = {u'a': {np.int64(0): np.str_('no'), 1.5e-3: None, np.True_: -1,},}\n"
    assert read_nested(text) == Question("a", {"0": "no", "1.5e-3": "", "True": "-1"})


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "ends too soon"),
        ("{'a': {0: 'no'", "ends too soon"),
        ("{'a': {0: print(1)}}", "cannot be read from “print"),
        ("{'a': {}}", "cannot be read"),
        ("{'a': 'no'}", "only key"),
        ("{'a': {0: 1}, 'b': {0: 1}}", "only key"),
        ("{'a': {0: 1, '0': 2}}", "twice"),
        ("{'a': {0: " * 5000, "deeper than 300"),
        (" " * (LONGEST + 1), "too long"),
    ],
    ids=lambda value: value[:20],
)
def test_a_refusal_names_its_cause(text, cause):
    with pytest.raises(Refusal, match=cause):
        read_nested(text)


def test_a_qr_code_is_an_svg_that_scales():
    picture = ElementTree.fromstring(qr_svg("http://localhost:8000/"))
    assert (picture.get("viewBox"), picture.get("width")) == ("0 0 33 33", None)
