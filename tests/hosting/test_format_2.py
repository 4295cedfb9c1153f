"""Trees and homework that were stored under the earlier rule for identifiers keep their features."""

import json
import sqlite3
from contextlib import closing

import pytest

from tests.hosting.test_format_1 import FILES, assert_holds
from webapp.actions import trees
from webapp.homework import attempts, exercises
from webapp.storage import backup
from webapp.storage.database import FILE
from webapp.storage.exercises import find_exercises

KNOWN = json.loads((FILES / "format-2.json").read_text("utf-8"))


@pytest.fixture
def client(start, store, tmp_path):
    (old := tmp_path / "old").mkdir()
    with closing(sqlite3.connect(old / FILE)) as database:
        database.executescript((FILES / "format-2.sql").read_text("utf-8"))
    if "database" not in store:
        return start(home=old)
    started = start(**store)
    backup.restore(started.site.database, old / FILE)
    return started


def features(client, tree_id):
    return list(trees.load(client.site, trees.find(client.site, tree_id)).model.positions)


def grow_again(client, name):
    return client.post("/api/trees", json={"table": KNOWN["trees"][name]["table"]}).json["id"]


def test_format_2_opens_whole(client):
    for path, answer in KNOWN["answers"].items():
        assert_holds(client.get(path).json, answer)
    for tree_id, figures in KNOWN["evaluations"].items():
        found = client.settle(client.post(f"/api/trees/{tree_id}/evaluations", json={"folds": 3}))
        assert_holds(found.json, figures)


@pytest.mark.parametrize(
    ("name", "before", "now"),
    [("repeated id", ["Id", "fever"], ["fever"]), ("ages", ["column 2"], ["column 1", "column 2"])],
)
def test_a_new_tree_follows_the_rule_and_a_stored_one_hands_on_its_features(client, name, before, now):
    stored, new = KNOWN["trees"][name], grow_again(client, name)
    assert (features(client, stored["id"]), features(client, new)) == (before, now)
    assert grow_again(client, name) == new

    client.get(f"/d/{stored['table']}")
    chosen = client.send(f"/t/{stored['id']}/nodes/0", feature=before[0]).request.path.split("/")[2]
    assert chosen != stored["id"]
    assert features(client, chosen) == before
    key = client.send(f"/t/{stored['id']}/homework").request.path.rpartition("/")[2]
    assert list(exercises.find(client.site, teacher_key=key).model.positions) == before


def test_stored_marks_add_up_to_the_stored_score(client):
    (exercise,) = find_exercises(client.site.database)
    (result,) = exercises.results(client.site, exercises.Exercise(exercise))
    assert result.tally.steps
    assert attempts.find(client.site, result.attempt).work.tally() == result.tally


def test_a_tree_that_the_rule_does_not_touch_keeps_its_link(client):
    assert grow_again(client, "unaffected") == KNOWN["trees"]["unaffected"]["id"]
