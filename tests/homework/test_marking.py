import math
import random
from collections import Counter

import pytest

from tests.homework.student import RECIPES, TABLES, Pencil, dealer, rows_at
from tests.support import made_from
from webapp.errors import Refusal
from webapp.lab.homework.answers import Answer, chosen_way, figure
from webapp.lab.homework.marking import first_wrong, mark
from webapp.lab.homework.nodes import Node, solution
from webapp.lab.homework.setting import Setup, as_exercise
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
    """Each slip, with the scores that it gives."""
    rows, model = rows_at(node), node.model
    right = Pencil(model, 4).scored(rows)
    pencils = {
        "natural-log": Pencil(model, 4, base=math.e),
        "base-10-log": Pencil(model, 4, base=10),
        "unweighted": Pencil(model, 4, weighted=False),
    }
    for code, pencil in pencils.items():
        yield code, {name: s[0] for name, s in pencil.scored(rows).items() if s[3] == right[name][3]}
    yield "lost-minus", {name: -each[0] for name, each in right.items()}
    yield "conditional-entropy", {name: round(each[2], 4) for name, each in right.items()}
    whole = Pencil(model, 4).scored(rows_at(Node.root(node.dataset)))
    yield "whole-table", {name: whole[name][0] for name in right}


@pytest.mark.parametrize("recipe", ["gain", "ratio", "gini"])
def test_a_slip_is_caught_wherever_it_changes_a_score(recipe):
    named, caught = Counter(), Counter()
    for table in ("tennis", "lenses", "watermelon-2-alpha"):
        for node in (n for n, way in solution(Node.root(dealer(table, recipe, 2).deal("a"))) if way):
            right = Pencil(node.model, 4).scored(rows_at(node))
            for code, scores in slipped(node):
                changed = {name: str(x) for name, x in scores.items() if abs(x - right[name][0]) > 0.002}
                for step in mark(node, Answer(gains=changed), 4):
                    if step.name.removeprefix("gain:") in changed:
                        assert (step.right, bool(step.mistake)) == (False, True), (table, node.place, code)
                        caught[code] += 1
                        named[code] += step.mistake == code
    assert len(caught) == (6 if recipe == "gain" else 4)
    assert all(named[code] >= 0.7 * caught[code] for code in caught), (named, caught)  # two can coincide


@pytest.mark.parametrize(
    ("change", "found"),
    [
        ({}, None),
        ({"entropy": "47/50"}, None),
        ({"entropy": "0.652"}, ("entropy", "natural-log")),
        ({"entropy": "0.283"}, ("entropy", "base-10-log")),
        ({"entropy": "−0.940"}, ("entropy", "lost-minus")),
        ({"entropy": "0.9"}, ("entropy", "few-decimals")),
        ({"entropy": "0.943"}, ("entropy", None)),
        ({"gains": BOOK | {"Wind": "0.060"}, "feature": "Wind"}, ("gain:Wind", None)),
        ({"feature": "Temperature"}, ("feature", "lowest-score")),
        ({"feature": "Humidity"}, ("feature", None)),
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
    found = [wrong(sunny, **answer | {"threshold": cut}) for cut in ("70", "77,5", "<= 84", "85")]
    assert found == [None, None, None, ("feature", "wrong-cut")]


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
