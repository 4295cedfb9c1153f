import math
import random

import pytest

from tests.homework.student import RECIPES, TABLES, Pencil, dealer, rows_at
from tests.support import made_from
from webapp.errors import Refusal
from webapp.lab.homework.answers import Answer, chosen_way, figure
from webapp.lab.homework.marking import first_wrong, mark
from webapp.lab.homework.nodes import Node, solution
from webapp.lab.homework.rounding import Hand
from webapp.lab.homework.setting import Setup, as_exercise
from webapp.lab.homework.slips import of_score
from webapp.lab.homework.work import Work

BOOK = {"Outlook": "0.246", "Temperature": "0,029", "Humidity": "0.151", "Wind": "0.048"}
XOR = "a|b|y / f|f|no / f|t|yes / t|f|yes / t|t|no"


def root_of(table):
    return Node.root(dealer(table).original)


def wrong(node, decimals=3, **fields):
    step = first_wrong(mark(node, Answer(**fields), decimals))
    return step and (step.name, step.mistake)


@pytest.mark.parametrize("recipe", RECIPES)
@pytest.mark.parametrize("table", TABLES)
def test_honest_work_is_never_marked_wrong(table, recipe):
    for seed in range(4):
        dataset, dice = dealer(table, recipe, 3).deal(str(seed)), random.Random(f"{table}{recipe}{seed}")
        pencil, todo = Pencil.at_random(dataset.model, dice), [Node.root(dataset)]
        while todo:
            node = todo.pop()
            answer = Answer(leaf=node.majority[-1]) if node.stop else pencil.answer(rows_at(node))
            assert first_wrong(mark(node, answer, pencil.decimals)) is None, (
                seed,
                pencil,
                node.place,
                answer,
            )
            todo += node.children(way) if (way := chosen_way(node, answer)) else []


def slipped(node):
    """Each slip, with the unrounded scores that it gives."""
    rows, model = rows_at(node), node.model
    right = Pencil(model, 9).scored(rows)
    pencils = {
        "natural-log": Pencil(model, 9, base=math.e),
        "base-10-log": Pencil(model, 9, base=10),
        "unweighted": Pencil(model, 9, weighted=False),
    }
    for code, pencil in pencils.items():
        yield code, {name: s[0] for name, s in pencil.scored(rows).items() if s[3] == right[name][3]}
    yield "lost-minus", {name: -each[0] for name, each in right.items()}
    yield "conditional-entropy", {name: each[2] for name, each in right.items()}
    whole = Pencil(model, 9).scored(rows_at(Node.root(node.dataset)))
    yield "whole-table", {name: whole[name][0] for name in right}


@pytest.mark.parametrize("decimals", [2, 3, 4])
@pytest.mark.parametrize("recipe", ["gain", "ratio", "gini", "cart"])
def test_a_slip_is_caught_and_named_wherever_it_changes_a_score(recipe, decimals):
    """The figures are typed unrounded, so only a slip that gives the very same one excuses another name."""
    caught, leeway = set(), (15 if recipe == "ratio" else 6) * 10**-decimals
    for table in ("tennis", "lenses", "weather", "watermelon-2-alpha"):
        root = Node.root(dealer(table, recipe, 2).deal(f"{table}{decimals}"))
        for node in (node for node, way in solution(root) if way):
            for code, scores in slipped(node):
                steps = mark(node, Answer(gains={name: str(x) for name, x in scores.items()}), decimals)
                for name, x in scores.items():
                    at, where = list(node.model.positions).index(name), (table, node.place, code, name)
                    ways = node.near_usual(at, leeway)
                    if all(abs(x - way.score) > leeway for way in ways):
                        step = next(step for step in steps if step.name == f"gain:{name}")
                        given = of_score(Hand(node, decimals), at, ways)
                        same = {other for other, span in given if abs(span.exact - x) < 1e-7}
                        assert not step.right, where
                        assert {code, step.mistake} <= same, where
                        caught.add(step.mistake)
    assert caught >= {"lost-minus", "conditional-entropy"} | ({"natural-log"} if recipe == "gain" else set())


@pytest.mark.parametrize("typed", ["-0.01", "0"])
def test_a_gain_that_no_rounding_gives_is_wrong_at_two_decimals(typed):
    steps = mark(root_of("tennis"), Answer(gains={"Temperature": typed}), 2)
    assert not next(step for step in steps if step.name == "gain:Temperature").right


def test_the_figures_of_a_leaf_are_marked_and_its_blanks_tell_nothing():
    root = root_of("tennis")
    below = {node.path[-1].name: node for node in root.children(root.best)}
    pure, shallow = below["Overcast"], Node.root(dealer("tennis", depth=1).original)
    limit = next(node for node in shallow.children(shallow.best) if node.path[-1].name == "Sunny")
    assert wrong(pure, entropy="0.94", leaf="Yes") == ("entropy", "whole-table")
    assert wrong(pure, gains={"Wind": "7"}, leaf="Yes") == ("gain:Wind", None)
    assert wrong(pure, entropy="0", gains={"Wind": "0"}, leaf="Yes") is None
    assert wrong(limit, entropy="0.673", leaf="No") == ("entropy", "natural-log")
    assert wrong(limit, entropy="0.971", gains={"Humidity": "0.971"}, leaf="No") is None
    assert wrong(pure, entropy="0") == wrong(below["Sunny"], entropy="0.971") == ("gain:Temperature", "blank")


def test_the_usual_slips_of_gini_are_named():
    root = Node.root(dealer("tennis", "cart").original)
    assert wrong(root, entropy="0.541") == ("entropy", "sum-of-squares")
    assert wrong(root, entropy="0.940") == ("entropy", "other-impurity")
    assert wrong(root, entropy="0.459", gains={"Outlook": "0.116"}) == ("gain:Outlook", "branch-per-value")


def test_gaps_left_out_of_the_split_information_are_named():
    source = "a|y / p|no / p|no / q|yes / q|yes / q|yes / ?|yes"
    root = Node.root(as_exercise(made_from(source, preset="c45").dataset, None))
    found = [wrong(root, entropy="0.918", gains={"a": x}, feature="a") for x in ("0.555", "0.833")]
    assert found == [None, ("gain:a", "gap-branch")]


def test_few_of_a_long_columns_cuts_are_worked_in_every_habit(monkeypatch):
    dice, worked, prefers = random.Random(1), [], Hand.may_prefer
    source = " / ".join(["x|y", *(f"{row}|{dice.choice('abcdefgh')}" for row in range(200))])
    root = Node.root(as_exercise(made_from(source, criterion="gini").dataset, 1))
    monkeypatch.setattr(Hand, "may_prefer", lambda *args: worked.append(args) or prefers(*args))
    mark(root, Answer(entropy="1", gains={"x": "0.9"}, feature="x"), 2)
    assert 0 < len(worked) < 20


@pytest.mark.parametrize(
    ("change", "found"),
    [
        ({}, None),
        ({"entropy": "47/50"}, None),
        ({"entropy": "0.652"}, ("entropy", "natural-log")),
        ({"entropy": "0.283"}, ("entropy", "base-10-log")),
        ({"entropy": "−0.940"}, ("entropy", "lost-minus")),
        ({"entropy": "0.459"}, ("entropy", "other-impurity")),
        ({"entropy": "0.9"}, ("entropy", "few-decimals")),
        ({"entropy": "0.943"}, ("entropy", None)),
        ({"gains": BOOK | {"Wind": "0.060"}, "feature": "Wind"}, ("gain:Wind", None)),
        ({"feature": "Temperature"}, ("feature", "lowest-score")),
        ({"feature": "Humidity"}, ("feature", "not-highest")),
        ({"feature": None, "leaf": "Yes"}, ("feature", "early-leaf")),
    ],
)
def test_the_first_wrong_step_of_mitchells_root(change, found):
    assert (
        wrong(root_of("tennis"), **{"entropy": "0.94", "gains": BOOK, "feature": "Outlook"} | change) == found
    )


def test_a_cut_is_right_anywhere_between_the_same_two_values():
    root = root_of("weather")
    sunny = next(node for node in root.children(root.best) if node.path[-1].name == "sunny")
    answer = Pencil(root.model).answer(rows_at(sunny)).model_dump()
    found = [
        wrong(sunny, **answer | {"threshold": cut}) for cut in ("70", "155/2", "77。5", "77,5", "<= 84", "85")
    ]
    assert found == [None, None, None, None, None, ("feature", "wrong-cut")]


def test_zero_gain_allows_any_split_and_any_tied_class():
    root, zeros = Node.root(as_exercise(made_from(XOR).dataset, None)), {"a": "0", "b": "0"}
    assert [wrong(root, entropy="1", gains=zeros, feature=name) for name in "ab"] == [None, None]
    assert [wrong(root, leaf=label) for label in ("no", "yes")] == [None, None]


@pytest.mark.parametrize("text", ["abc", "1/0", "nan", "1e999", "0.9.4", "٣"])
def test_what_is_no_figure_is_refused(text):
    with pytest.raises(Refusal, match="no figure"):
        figure(text, "entropy")


def test_a_test_follows_a_wrong_choice_and_marks_below_it_on_its_own_terms():
    work = Work(dealer("tennis").original, Setup(mode="test"), {})
    work.hand_in(work.by_path([]), Answer(entropy="0.94", gains=BOOK, feature="Wind"), whole=True)
    weak = work.by_path(["weak"])
    work.hand_in(weak, Pencil(weak.model).answer(rows_at(weak)), whole=True)
    assert (work.tally().points, work.tally().done) == (5 + 5, 2)


def test_practice_scores_each_step_at_its_first_try():
    work = Work(dealer("tennis").original, Setup(), {})
    root = work.by_path([])
    for answer in (Answer(entropy="0.652"), Answer(entropy="0.94", gains=BOOK, feature="Outlook")):
        work.hand_in(root, answer, whole=True)
    work.give_up(work.by_path(["Overcast"]))
    work.hand_in(work.by_path(["Overcast"]), Answer(leaf="Yes"), whole=True)
    tally = work.tally()
    assert (tally.points, tally.out_of, tally.done, tally.nodes, tally.shown) == (5, 21, 2, 8, 1)
