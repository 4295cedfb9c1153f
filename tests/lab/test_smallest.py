"""The search for the smallest tree, against plain enumeration."""

import numpy as np
import pytest

from gaintree.engine.progress import NO_DEADLINE
from gaintree.errors import Refusal
from gaintree.lab.comparing import expected_questions, filled_leaves
from gaintree.lab.smallest import Search
from tests.support import example, grown

MEASURES = {
    "questions": lambda tree: round(expected_questions(tree) * tree.weight[0]),
    "leaves": filled_leaves,
}


def least(rows, goal):
    if len({row[-1] for row in rows}) == 1:
        return int(goal == "leaves")
    splits = [
        [[row for row in rows if row[f] == v] for v in {row[f] for row in rows}]
        for f in range(len(rows[0]) - 1)
    ]
    own = len(rows) * (goal == "questions")
    return own + min(sum(least(part, goal) for part in parts) for parts in splits if len(parts) > 1)


def searched(source, goal, **limit):
    greedy = grown(source).fitted
    search = Search(greedy.training, goal)
    proven = search.run(greedy.tree, NO_DEADLINE, **limit)
    return greedy.tree, grown(source, splits=search.choices()), proven


@pytest.mark.parametrize("goal", MEASURES)
def test_it_finds_what_enumeration_finds(goal):
    beaten = 0
    for seed in range(60):
        rng = np.random.default_rng(seed)
        cases = {
            tuple(rng.choice(list("pqr"[: 2 + seed % 2]), 4)): rng.choice(list("abc"[: 2 + seed % 3 // 2]))
            for _ in range(14)
        }
        rows = [(*cells, label) for cells, label in cases.items() for _ in range(rng.integers(1, 4))]
        greedy, smallest, proven = searched(" / ".join(["w|x|y|z|class", *map("|".join, rows)]), goal)
        assert (proven, MEASURES[goal](smallest.tree)) == (True, least(rows, goal)), seed
        assert smallest.summary.right == len(rows)
        beaten += least(rows, goal) < MEASURES[goal](greedy)
    assert beaten > 5


def test_greedy_loses_on_the_stairs():
    greedy, smallest, _ = searched(example("stairs"), "leaves")
    assert (greedy.leaves, smallest.tree.leaves) == (8, 4)


def test_out_of_time_it_is_no_worse_than_greedy_and_claims_no_proof():
    greedy, smallest, proven = searched(example("stairs"), "questions", seconds=1e-9)
    assert (proven, expected_questions(smallest.tree)) == (False, expected_questions(greedy))


def test_contradicting_rows_are_fitted_as_well_as_they_can_be():
    source = "a|b|y / p|u|no / p|u|no / p|u|yes / p|v|no / q|u|yes / q|v|yes"
    _, smallest, _ = searched(source, "leaves")
    assert (smallest.tree.leaves, smallest.summary.right) == (2, grown(source).summary.right)


def test_numbers_are_refused_by_name():
    with pytest.raises(Refusal, match="“temperature”"):
        searched(example("weather"), "leaves")
