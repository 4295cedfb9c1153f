import pytest

from gaintree.formats.nested.parser import read_nested
from tests.homework.student import RECIPES, TABLES
from tests.homework.test_marking import XOR
from tests.support import example, made_from, nested
from webapp.homework.programs import first_fault

RAIN = {"Wind": {"Weak": "Yes", "Strong": "No"}}
TENNIS = {"Sunny": {"Humidity": {"High": "No", "Normal": "Yes"}}, "Overcast": "Yes", "Rain": RAIN}


def fault(source, tree, **recipe):
    found = first_fault(made_from(source, **recipe).dataset, read_nested(repr(tree)))
    return found and f"{found.node.place}: {found.why}"


@pytest.mark.parametrize("recipe", [*RECIPES.values(), {"branching": "one-vs-rest"}], ids=str)
@pytest.mark.parametrize("table", TABLES)
def test_every_convention_is_right(table, recipe):
    lines = [line.split("\t") for line in example(table).decode().splitlines()]
    mirrored = "".join("\t".join([*line[-2::-1], line[-1]]) + "\n" for line in lines).encode()
    used = made_from(example(table)).dataset.model.positions
    other = {"empty_leaves": False, "min_gain": 0, "ignore": [n for n in lines[0][:-1] if n not in used]}
    for tree in (
        nested(example(table), **recipe),
        nested(mirrored, class_ties="last-sorted", **recipe | other),
    ):
        assert fault(example(table), tree, **recipe) is None


def test_the_books_own_print_is_right_and_so_is_stopping_at_zero_gain():
    assert fault(example("fish"), {"no surfacing": {0: "no", 1.0: {"flippers": {0: "no", 1: "yes"}}}}) is None
    assert [fault(XOR, "yes"), fault(XOR, nested(XOR))] == [None, None]


@pytest.mark.parametrize(
    ("change", "why"),
    [
        ({"Sunny": RAIN}, "Outlook = Sunny: Your tree splits on “Wind”, which scores 0.020. “Humidity”"),
        ({"Sunny": "No", "Rain": "Yes"}, "Outlook = Sunny: Your tree stops here"),
        ({"Overcast": "No"}, "Outlook = Overcast: Your leaf says “No”"),
        ({"Overcast": RAIN}, "growth stops at this node"),
        ({"Rain": {"Wind": {"Weak": "Yes"}}}, "exactly one branch for “Strong”"),
        ({"Rain": {"Outlook": TENNIS}}, "used higher up"),
        ({"Rain": {"Gust": {"Weak": "Yes"}}}, "“Gust” is none of these"),
    ],
)
def test_the_first_wrong_node_is_named_with_its_cause(change, why):
    assert why in fault(example("tennis"), {"Outlook": TENNIS | change})


@pytest.mark.parametrize(
    ("tree", "unread"),
    [
        ({"x<=2.5": {"是": "a", "否": "b"}}, None),
        ({"x > 2.5?": {1: "b", 0: "a"}}, None),
        ({"x <= 2.5": {True: "b", False: "a"}}, False),
        ({"x": {"low": "a", "high": "b"}}, True),
        ({"x <= 2.5": {"yes": 0, "no": 1}}, True),
        ({0: {"<= 2.5": "a", "> 2.5": "b"}}, True),
    ],
)
def test_a_cut_may_be_in_the_name_and_what_is_not_understood_is_not_judged(tree, unread):
    found = first_fault(made_from("x|y / 1.1|a / 2.1|a / 3.1|b / 4.1|b").dataset, read_nested(repr(tree)))
    assert (found and found.unread) is unread
