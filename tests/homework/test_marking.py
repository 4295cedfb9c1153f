import math
import random

import pytest

from gaintree.engine.growing.grow import grow
from gaintree.engine.tree import Reason
from gaintree.errors import Refusal
from tests.homework.student import METHODS, RECIPES, TABLES, Pencil, dealer, rows_at
from tests.support import example, made_from
from webapp.homework import sheets
from webapp.homework.marking import nodes
from webapp.homework.marking.answers import StudentAnswer, chosen_split, figure
from webapp.homework.marking.arithmetic import Arithmetic
from webapp.homework.marking.margins import margin_of, score_spans
from webapp.homework.marking.marker import first_wrong, mark
from webapp.homework.marking.nodes import Node, solution
from webapp.homework.marking.slips import of_score
from webapp.homework.results import margin_rule
from webapp.homework.setup import Setup, as_exercise, with_depth
from webapp.homework.work import Work

BOOK = {"Outlook": "0.246", "Temperature": "0,029", "Humidity": "0.151", "Wind": "0.048"}
XOR = "a|b|y / f|f|no / f|t|yes / t|f|yes / t|t|no"


def root_of(table):
    return Node.root(dealer(table).original)


def wrong(node, decimals=3, **fields):
    step = first_wrong(mark(node, StudentAnswer(**fields), decimals))
    return step and (step.name, step.mistake)


def assert_marked_right(dataset, pencil):
    """The student splits wherever the rows have two classes and the recipe allows it."""
    todo = [Node.root(dataset)]
    while todo:
        node = todo.pop()
        answer = pencil.answer(rows_at(node)) if node.may_split else StudentAnswer(leaf=node.majority[-1])
        assert first_wrong(mark(node, answer, pencil.decimals)) is None, (pencil, node.place, answer)
        todo += node.children(way) if (way := chosen_split(node, answer)) else []


@pytest.mark.parametrize("recipe", RECIPES)
@pytest.mark.parametrize("table", TABLES)
def test_honest_work_is_never_marked_wrong(table, recipe):
    for decimals in range(2, 7):
        dataset = dealer(table, recipe, 3).deal(str(decimals))
        for method in METHODS:
            assert_marked_right(dataset, Pencil.by_method(dataset.model, decimals, method))
        dice = random.Random(f"{table}{recipe}{decimals}")
        assert_marked_right(dataset, Pencil.at_random(dataset.model, dice))


@pytest.mark.parametrize("recipe", ["gain", "c45", "gini"])
def test_rounded_work_is_right_with_the_most_classes_and_values(recipe):
    dice = random.Random(recipe)
    rows = (f"v{dice.randrange(20)}|w{dice.randrange(9)}|c{dice.randrange(8)}" for _ in range(200))
    dataset = as_exercise(made_from(" / ".join(["a|b|y", *rows]), **RECIPES[recipe]).dataset, 1)
    for decimals in range(2, 7):
        for method in sorted(METHODS.keys() - {"truncated"}):
            assert_marked_right(dataset, Pencil.by_method(dataset.model, decimals, method))
    assert margin_of(dataset.model, 3) < 0.015


@pytest.mark.parametrize("decimals", range(2, 7))
@pytest.mark.parametrize("recipe", ["gain", "ratio", "gini"])
def test_the_stated_margin_is_the_one_that_marks(recipe, decimals):
    root, unit = Node.root(dealer("tennis", recipe).original), 10**-decimals
    pencil, rows = Pencil(root.model, 10), rows_at(root)
    assert f"±{8 * unit:.{decimals}f} " in margin_rule(root.model, decimals)
    wind = 8 / pencil.spread([8, 6]) if recipe == "ratio" else 8
    for name, exact, units in (
        ("entropy", pencil.impurity(rows), 8),
        ("gain:Outlook", pencil.scored(rows)["Outlook"][0], 8),
        ("gain:Wind", pencil.scored(rows)["Wind"][0], wind),
    ):
        found = []
        for off in (-units - 0.01, -units + 0.01, units - 0.01, units + 0.01):
            typed = f"{exact + off * unit:.10f}"
            steps = mark(
                root, StudentAnswer(entropy=typed, gains={"Outlook": typed, "Wind": typed}), decimals
            )
            found += [step.right for step in steps if step.name == name]
        assert found == [False, True, True, False], name


def test_three_rounded_terms_of_the_contact_lenses_add_up_to_a_right_entropy():
    steps = [mark(root_of("lenses"), StudentAnswer(entropy=x), 3)[0] for x in ("1.311", "1.327", "1.341")]
    assert [step.right for step in steps] == [False, True, False]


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
    caught, leeway = set(), 8 * 10**-decimals
    for table in ("tennis", "lenses", "weather", "watermelon-2-alpha"):
        root = Node.root(dealer(table, recipe, 2).deal(f"{table}{decimals}"))
        for node in (node for node, way in solution(root) if way):
            for code, scores in slipped(node):
                steps = mark(
                    node, StudentAnswer(gains={name: str(x) for name, x in scores.items()}), decimals
                )
                for name, x in scores.items():
                    at, where = list(node.model.positions).index(name), (table, node.place, code, name)
                    if not any(span.holds(x) for span in score_spans(node, at, leeway)):
                        step = next(step for step in steps if step.name == f"gain:{name}")
                        given = of_score(Arithmetic(node, leeway), at)
                        same = {other for other, span in given if abs(span.exact - x) < 1e-7}
                        assert not step.right, where
                        assert {code, step.mistake} <= same, where
                        caught.add(step.mistake)
    assert caught >= {"lost-minus", "conditional-entropy"} | ({"natural-log"} if recipe == "gain" else set())


@pytest.mark.parametrize("mode", ["practice", "test"])
def test_either_course_is_right_where_under_a_tenth_of_a_row_is_of_another_class(mode):
    source = "a|b|y / p|u|yes / ?|v|no / ?|u|yes" + " / q|u|no / q|v|no" * 7
    dataset, shares = as_exercise(made_from(source).dataset, None), []
    for splits in (False, True):
        work = Work(dataset, Setup(mode=mode), {})
        work.hand_in(root := work.by_path([]), Pencil(dataset.model).answer(rows_at(root)), whole=True)
        node = work.by_path(["p"])
        assert (node.stop, sheets.class_counts(node)) == (Reason.NEARLY_PURE, "no: 0.067, yes: 1.067")
        worked = StudentAnswer(entropy="0.323", gains={"b": "0.323"})
        course = {"feature": "b"} if splits else {"leaf": "yes"}
        work.hand_in(node, worked.model_copy(update=course), whole=True)
        assert (first_wrong(work.entry(node).marks), len(work.children(node))) == (None, 2 * splits)
        shares.append((work.tally().points, work.tally().out_of))
    assert shares[0] == shares[1]
    assert sheets.worked(node, 3).verdict == "Leaf: yes · Split on b"
    shallow = Node.root(as_exercise(made_from(source).dataset, 1))
    assert wrong(shallow.children(shallow.best)[0], feature="b") == ("feature", "late-leaf")


@pytest.mark.parametrize("limits", [{}, {"min_split": 5}, {"min_leaf": 3}, {"min_gain": 0.1}], ids=str)
@pytest.mark.parametrize("recipe", ["gain", "c45", "cart"])
@pytest.mark.parametrize("table", TABLES)
def test_the_key_is_the_engines_tree(table, recipe, limits):
    dataset = made_from(example(table), **RECIPES[recipe], **limits).dataset
    tree, key = grow(dataset), list(solution(Node.root(dataset)))
    filled = tree.weight > 0
    assert [way.feature if way else -1 for _, way in key] == tree.feature[filled].tolist()
    assert [node.counts.sum() for node, _ in key] == pytest.approx(tree.weight[filled])
    reasons = [node.stop or node.table.reason for node, _ in key]
    assert reasons == tree.reason[filled].tolist()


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


@pytest.mark.parametrize("recipe", ["gain", "c45", "cart"])
@pytest.mark.parametrize("table", ["lenses", "weather", "watermelon-2-alpha"])
def test_keys_that_share_their_lines_are_the_same_as_single_ones(table, recipe):
    written = {}
    for dataset in map(dealer(table, recipe, 3).deal, "abcdefgh"):
        assert sheets.answer_key(dataset, 3, written) == sheets.answer_key(dataset, 3)


def test_a_students_key_is_worked_out_once(monkeypatch):
    dataset, scored, gain_table = dealer("tennis").deal("once"), [], nodes.gain_table
    monkeypatch.setattr(nodes, "gain_table", lambda *args: scored.append(args) or gain_table(*args))

    def request():
        work = Work(sheets.dataset_from(dataset.model, sheets.cells_of(dataset)), Setup(mode="test"), {})
        worst = min(root.varied, key=lambda at: root.table.splits[at].score)
        work.hand_in(work.by_path([]), StudentAnswer(feature=dataset.model.features[worst].name), whole=True)
        work.tally()
        return len(scored)

    root = Node.root(dataset)
    assert 0 < request() == request()
    assert Node.root(with_depth(dataset, 0)).stop == Reason.MAX_DEPTH != root.stop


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
        ({"entropy": "0.949"}, ("entropy", None)),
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


@pytest.mark.parametrize(
    "text",
    [
        "0.940 bits",
        "0.94bit",
        "0,94 Bits",
        "0.940比特",
        "０．９４０　比特",
        "０.９４（比特）",
        "≈ 0.94",
        "47/50 bit",
    ],
)
def test_a_figure_may_have_its_unit(text):
    assert figure(text, "entropy") == 0.94


@pytest.mark.parametrize("text", ["bits", "0.652 nats", "abc", "1/0", "nan", "1e999", "0.9.4", "٣"])
def test_what_is_no_figure_is_refused(text):
    with pytest.raises(Refusal, match="no figure"):
        figure(text, "entropy")


def test_a_test_follows_a_wrong_choice_and_marks_below_it_on_its_own_terms():
    work = Work(dealer("tennis").original, Setup(mode="test"), {})
    work.hand_in(work.by_path([]), StudentAnswer(entropy="0.94", gains=BOOK, feature="Wind"), whole=True)
    weak = work.by_path(["weak"])
    work.hand_in(weak, Pencil(weak.model).answer(rows_at(weak)), whole=True)
    assert (work.tally().points, work.tally().done) == (5 + 5, 2)


def test_practice_scores_each_step_at_its_first_try():
    work = Work(dealer("tennis").original, Setup(), {})
    root = work.by_path([])
    for answer in (
        StudentAnswer(entropy="0.652"),
        StudentAnswer(entropy="0.94", gains=BOOK, feature="Outlook"),
    ):
        work.hand_in(root, answer, whole=True)
    work.give_up(work.by_path(["Overcast"]))
    work.hand_in(work.by_path(["Overcast"]), StudentAnswer(leaf="Yes"), whole=True)
    tally = work.tally()
    assert (tally.points, tally.out_of, tally.done, tally.nodes, tally.shown) == (5, 21, 2, 8, 1)


def test_loose_figures_do_not_make_a_clear_loser_the_root():
    gains = {"Outlook": "0.2", "Temperature": "0", "Humidity": "0.2", "Wind": "0"}
    root = Node.root(as_exercise(made_from(example("tennis")).dataset, None))
    assert wrong(root, 2, entropy="1", gains=gains, feature="Humidity") == ("feature", "not-highest")
    assert wrong(root, 2, entropy="1", gains=gains, feature="Outlook") is None


def test_typing_zeros_does_not_make_a_leaf_right():
    rows = ["f|no"] * 5 + ["f|yes"] * 3 + ["t|no"] * 3 + ["t|yes"] * 5  # a gain of 0.046
    root = Node.root(as_exercise(made_from(" / ".join(["a|y", *rows])).dataset, None))
    assert wrong(root, 2, entropy="1", gains={"a": "0"}, leaf="no") == ("feature", "early-leaf")
