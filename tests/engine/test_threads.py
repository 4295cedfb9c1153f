"""A tree is the same on any number of threads, and so are its limits."""

from dataclasses import fields

import numpy as np
import pytest

from gaintree.engine import cores
from gaintree.engine.growing import grow as grower
from gaintree.engine.growing import parallel
from gaintree.engine.growing.grow import grow
from gaintree.engine.progress import Progress
from gaintree.engine.warmup import warm_up
from gaintree.errors import Refusal
from tests.engine.random_tables import patterned_dataset

KINDS = [
    {},
    {"values": 30},
    {"preset": "j48"},
    {"preset": "cart", "values": 30},
    {"branching": "one-vs-rest", "max_depth": 6},
    {"splits": [{"feature": "f0"}]},
    {"regression": True},
    {"regression": True, "branching": "values"},
]


@pytest.fixture(autouse=True)
def small_tables_are_shared_out(monkeypatch):
    warm_up()
    monkeypatch.setattr(cores, "LEAST_CELLS", 0)
    monkeypatch.setattr(cores, "THREADS", 3)


@pytest.mark.parametrize("kind", KINDS, ids=str)
def test_the_tree_is_the_same(kind, monkeypatch):
    join, subtrees = parallel.join, []
    monkeypatch.setattr(parallel, "join", lambda *parts: subtrees.extend(parts[1]) or join(*parts))
    for seed in range(8):
        dataset, trees = patterned_dataset(seed, missing_share=seed % 2 / 10, rows=600, **kind), []
        for threads in (1, 2, 5):
            monkeypatch.setattr(cores, "THREADS", threads)
            trees.append(grow(dataset))
        for field in fields(trees[0])[1:]:
            for tree in trees[1:]:
                np.testing.assert_array_equal(getattr(tree, field.name), getattr(trees[0], field.name))
    assert len(subtrees) > 20


def test_the_subtrees_share_one_budget(monkeypatch):
    dataset = patterned_dataset(0, rows=3000)
    monkeypatch.setattr(grower, "SPARE_NODES", len(grow(dataset)) - 5 * len(dataset))
    with pytest.raises(Refusal, match="too large"):
        grow(dataset)


def test_a_listener_stops_every_thread(monkeypatch):
    def kernel(data, rules, options, pending, signals):
        while not options.hand_over and not signals[parallel.STOP]:
            pass
        return real(data, rules, options, pending, signals)

    def cancel(share):
        raise InterruptedError

    real = parallel.compiled(parallel.build)
    monkeypatch.setattr(parallel, "compiled", lambda _: kernel)
    with pytest.raises(InterruptedError):
        grow(patterned_dataset(0, rows=600), Progress(cancel))
