"""What is kept of a student's work, and what it scores."""

import pytest

from gaintree.errors import Refusal
from tests.homework.student import dealer
from tests.homework.test_marking import BOOK, XOR
from tests.support import made_from
from webapp.homework.marking.answers import StudentAnswer
from webapp.homework.results import failed_steps, slips_of
from webapp.homework.setup import Setup, as_exercise
from webapp.homework.work import Work

ROOT = StudentAnswer(entropy="0.94", gains=BOOK, feature="Outlook")


def cut_at(threshold):
    return StudentAnswer(entropy="1", gains={"x": "1"}, feature="x", threshold=threshold)


def with_wrong_leaf(mode):
    dataset = as_exercise(made_from("x|y / 1|a / 2|a / 3|a / 7|b / 8|b / 9|b").dataset, None)
    work = Work(dataset, Setup(mode=mode), {})
    work.hand_in(work.by_path([]), cut_at("5"), whole=True)
    work.hand_in(work.by_path(["<="]), StudentAnswer(leaf="b"), whole=True)
    return work


def test_another_spelling_of_a_cut_keeps_the_answers_below_it():
    work, done = with_wrong_leaf("test"), []
    for threshold in ("4", "2.5"):
        work.hand_in(work.by_path([]), cut_at(threshold), whole=True)
        done.append(work.tally().done)
    assert done == [2, 1]


def test_a_solved_node_takes_no_other_answer():
    work = with_wrong_leaf("practice")
    before = work.tally()
    work.hand_in(work.by_path([]), cut_at("5"), whole=True)
    with pytest.raises(Refusal, match="already right"):
        work.hand_in(work.by_path([]), cut_at("4"), whole=True)
    assert work.tally() == before


@pytest.mark.parametrize(
    ("mode", "change", "points"),
    [("test", {}, 6), ("test", {"entropy": "47/", "feature": None}, 4), ("practice", {}, 0)],
)
def test_a_draft_counts_in_a_test(mode, change, points):
    work = Work(dealer("tennis").original, Setup(mode=mode), {})
    work.save(work.by_path([]).key, ROOT.model_copy(update=change), {})
    assert (work.tally().points, work.tally().out_of, work.tally().done) == (points, 21, 0)


def test_every_slip_is_listed_and_one_slip_fails_one_step():
    work = Work(dealer("tennis").original, Setup(), {})
    natural = StudentAnswer(entropy="0.652", gains={"Outlook": "0.171", "Humidity": "0.105"})
    for answer in (natural, StudentAnswer(entropy="-0.94")):
        work.hand_in(work.by_path([]), answer, whole=True)
    assert slips_of([work.tally()]) == [("Lost minus sign", 1), ("Natural logarithm", 1)]
    assert [each.step for each in failed_steps(work.dataset.model, [work.tally()])] == ["Entropy of the node"]


def test_in_a_test_a_saved_leaf_scores_as_one_that_was_handed_in():
    dataset, leaf = as_exercise(made_from(XOR).dataset, None), StudentAnswer(leaf="no")
    saved, handed = (Work(dataset, Setup(mode="test"), {}) for _ in range(2))
    saved.save(saved.by_path([]).key, leaf, {})
    handed.hand_in(handed.by_path([]), leaf, whole=True)
    assert saved.tally().share == handed.tally().share == 1
