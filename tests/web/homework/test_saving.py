"""What is saved is never lost, and is what counts."""

import csv
import re
from urllib.parse import parse_qsl

import pytest

from gaintree.engine.progress import Progress
from tests.homework.test_marking import BOOK
from tests.web.homework.test_pages import ROOT, answer, begin, hidden_fields, set_up
from webapp.homework.attempts import MARKED_LIVE
from webapp.storage import exercises as stored

RIGHT = {"entropy": "0.940", "choice": "feature.0"} | {
    f"gain.feature.{at}": BOOK[name] for at, name in enumerate(["Outlook", "Temperature", "Humidity", "Wind"])
}


class Tab:
    """A page that stays as it was loaded, and saves as its script does."""

    def __init__(self, client, attempt, node=""):
        self.client, self.url = client, attempt["url"]
        self.hidden = hidden_fields(client.get(f"{self.url}?node={node}"))
        self.fields = dict(parse_qsl(self.hidden["seen"]))

    def press(self, **button):
        return self.client.send(self.url, **self.hidden | self.fields | button)

    def type(self, fields):
        self.fields |= fields
        reply = self.press(act="autosave").json
        if reply["outcome"] == "saved":
            self.hidden["seen"], self.fields = reply["fields"], dict(parse_qsl(reply["fields"]))
        return reply


def points(client, made):
    (row,) = csv.DictReader(client.get(made["teacher_url"] + ".csv").text.lstrip("\ufeff").splitlines())
    return int(row["Steps right"])


@pytest.mark.parametrize("mode", ["practice", "test"])
def test_an_older_page_adds_to_newer_work(client, mode):
    attempt = begin(client, set_up(client, mode=mode)[1])
    Tab(client, attempt).type({"entropy": "0.5", "gain.feature.0": "0.1"})
    older, newer = Tab(client, attempt), Tab(client, attempt)
    newer.type({"entropy": "0.94", "gain.feature.0": "", "choice": "feature.1"})
    older.type({"gain.feature.3": "0.048"})
    expected = {"entropy": "0.94", "choice": "feature.1", "gain.feature.3": "0.048"}
    assert older.fields == Tab(client, attempt).fields == expected


@pytest.mark.parametrize(("keep", "entropy"), [("typed", "0.5"), ("saved", "0.94")])
def test_the_student_settles_a_conflict(client, keep, entropy):
    attempt = begin(client, set_up(client)[1])
    older = Tab(client, attempt)
    Tab(client, attempt).type({"entropy": "0.94", "gain.feature.0": "0.247"})
    reply = older.type({"entropy": "0.5", "gain.feature.1": "0.029"})
    assert (reply["outcome"], reply["message"].splitlines()[1:]) == (
        "conflict",
        ["Entropy of the node: 0.94"],
    )
    page = older.press(act="hand-in")
    assert (page.status_code, 'value="0.5"' in page.text, hidden_fields(page)) == (400, True, older.hidden)
    assert Tab(client, attempt).fields["entropy"] == "0.94"
    older.press(keep=keep)
    gains = {"gain.feature.0": "0.247", "gain.feature.1": "0.029"}
    assert Tab(client, attempt).fields == {"entropy": entropy, **gains}


def test_a_conflict_names_cuts_subsets_and_choices(client):
    attempt = begin(client, set_up(client, "weather", preset="cart")[1])
    older = Tab(client, attempt)
    names = ["choice", "cut.feature.2", "values.feature.0", "gain.feature.1"]
    Tab(client, attempt).type(dict(zip(names, ["feature.2", "80", "0", "0.1"], strict=True)))
    lines = older.type(dict(zip(names, ["leaf.0", "75", "1", "0.2"], strict=True)))["message"].splitlines()
    assert {"Split or leaf: humidity", "Cut of humidity: 80"} < set(lines)
    assert len(lines) == 5


def test_a_save_whose_answer_was_lost_is_no_conflict_and_a_late_one_changes_nothing(client):
    attempt = begin(client, set_up(client)[1])
    tab = Tab(client, attempt)
    tab.press(act="autosave", entropy="0.9")
    assert tab.press(act="autosave", entropy="0.94", seen=["", "entropy=0.9"]).json["outcome"] == "saved"
    tab.press(act="autosave", entropy="0.9")
    assert Tab(client, attempt).fields == {"entropy": "0.94"}


def test_a_late_save_does_not_undo_a_return_to_the_earlier_figure(client):
    attempt = begin(client, set_up(client, mode="test")[1])
    tab = Tab(client, attempt)
    tab.type({"entropy": "0.94"})
    returned = tab.press(act="autosave", seen=["entropy=0.94", "entropy=0.5"], turn="7-7:3")
    tab.press(act="autosave", entropy="0.5", turn="7-7:2")
    assert (returned.json["outcome"], Tab(client, attempt).fields) == ("saved", {"entropy": "0.94"})
    tab.press(act="autosave", entropy="0.9", turn="8-8:1")
    assert Tab(client, attempt).fields == {"entropy": "0.9"}


def test_cuts_and_subsets_of_other_features_are_saved_too(client):
    attempt = begin(client, set_up(client, "weather", preset="cart")[1])
    typed = {"choice": "feature.2", "cut.feature.2": "82.5", "cut.feature.1": "84", "values.feature.0": "1"}
    Tab(client, attempt).type(typed)
    assert Tab(client, attempt).fields == typed


def test_in_a_test_a_saved_correction_is_what_is_marked(client):
    made = set_up(client, mode="test")[1]
    attempt = begin(client, made)
    tab = Tab(client, attempt)
    tab.type(RIGHT | {"entropy": "0.652", "choice": "feature.3"})
    tab.press(act="hand-in")
    assert points(client, made) == 4
    tab.type(RIGHT)
    assert points(client, made) == 6
    client.send(made["teacher_url"] + "/released")
    root, *below = client.get(f"/api/attempts/{attempt['id']}").json["nodes"]
    assert (root["correct"], [node["path"] for node in below]) == (True, [["Sunny"], ["Overcast"], ["Rain"]])
    assert 'value="0.940"' in client.get(attempt["url"]).text


def test_a_half_typed_cut_keeps_the_branches(client):
    attempt = begin(client, set_up(client, "weather", mode="test")[1])
    tab = Tab(client, attempt)
    tab.type({"choice": "feature.2", "cut.feature.2": "82.5"})
    tab.press(act="hand-in")
    tab.type({"cut.feature.2": "8"})
    assert len(client.get(f"/api/attempts/{attempt['id']}").json["nodes"]) == 3


def test_work_under_a_split_that_another_tab_changed_waits_for_its_return(client):
    attempt = begin(client, set_up(client, mode="test")[1])
    answer(client, attempt, **ROOT)
    sunny = Tab(client, attempt)
    answer(client, attempt, **ROOT | {"feature": "Wind"})
    assert "no longer in your tree" in sunny.type({"entropy": "0.971"})["message"]
    assert "no longer in your tree" in sunny.press(act="hand-in").text
    answer(client, attempt, **ROOT)
    assert Tab(client, attempt).fields == {"entropy": "0.971"}


def test_a_solved_node_does_not_say_saved(client):
    attempt = begin(client, set_up(client)[1])
    older = Tab(client, attempt)
    answer(client, attempt, **ROOT)
    reply = older.type({"entropy": "0.5"})
    assert (reply["outcome"], "already right" in reply["message"]) == ("refused", True)


@pytest.mark.parametrize("blank", ["choice", "entropy", "gain.feature.2"])
def test_an_unfinished_node_uses_no_first_try_and_gets_no_marks(client, blank):
    made = set_up(client)[1]
    tab = Tab(client, begin(client, made))
    tab.type(RIGHT | {"gain.feature.0": "0.171", "choice": "feature.1", blank: ""})
    page = tab.press(act="hand-in").text
    assert ("still empty" in page, "natural" in page, points(client, made)) == (True, False, 0)
    tab.type(RIGHT)
    tab.press(act="hand-in")
    assert points(client, made) == 6


def test_a_name_tells_that_work_exists_and_does_not_open_it(client, stranger):
    made = set_up(client)[1]
    own = client.send(made["student_url"], student="Li Na").request.path
    assert client.send(made["student_url"], student="lina").request.path == own
    told = stranger.send(made["student_url"], student="lina")
    assert ("already work under this name" in told.text, own[3:] in told.text) == (True, False)
    assert own in client.get(f"{made['teacher_url']}/attempts/{own[3:]}").text
    other = stranger.send(made["student_url"], student="lina", anew="").request.path
    assert re.fullmatch("/a/[0-9a-f]{32}", other)
    assert other != own


@pytest.mark.parametrize(
    "fields",
    [{"node": "x"}, {"seen": "%ff&&=;choice=leaf.9"}, {"choice": "leaf.9", "values.feature.0": "99"}],
)
def test_a_damaged_form_changes_nothing(client, fields):
    attempt = begin(client, set_up(client, mode="test")[1])
    statuses = {Tab(client, attempt).press(act=act, **fields).status_code for act in ("autosave", "hand-in")}
    assert (statuses <= {200, 400, 404}, Tab(client, attempt).fields) == (True, {})


def test_drafts_are_marked_a_few_at_a_time_and_all_once_they_are_needed(site, client):
    def scored():
        return sum(tally["points"] == 6 for *_who, tally in stored.tallies(site.database, made["id"]))

    made = set_up(client, mode="test")[1]
    for number in range(2 * MARKED_LIVE + 1):
        Tab(client, begin(client, made, f"s{number}")).type(RIGHT)
    changed = [row[3] for row in stored.tallies(site.database, made["id"])]
    assert scored() == 0
    assert ("still being marked" in client.get(made["teacher_url"]).text, scored()) == (True, MARKED_LIVE)
    closed = client.send(made["teacher_url"] + "/closed")
    assert ("still being marked" in closed.text, scored()) == (False, 2 * MARKED_LIVE + 1)
    assert [row[3] for row in stored.tallies(site.database, made["id"])] == changed


def test_a_correction_that_an_earlier_version_did_not_count_keeps_its_marks(site, client):
    made = set_up(client, mode="test")[1]
    attempt = begin(client, made)
    answer(client, attempt, **ROOT | {"entropy": "0.652"})
    (record,) = stored.find_attempts(site.database, id=attempt["id"])
    entries = {key: entry | {"typed": ROOT} for key, entry in record.entries.items()}
    stored.change_attempt(site.database, record, entries=entries)
    tab = Tab(client, attempt, *entries)
    tab.type({})
    page = client.get(f"{attempt['url']}?node={tab.hidden['node']}").text
    assert ("Hand it in again" in page, points(client, made)) == (True, 5)
    tab.press(act="hand-in")
    assert points(client, made) == 6


def test_marks_do_not_stand_beside_figures_that_were_typed_since(client):
    made = set_up(client)[1]
    tab = Tab(client, attempt := begin(client, made))
    tab.type(RIGHT | {"entropy": "0.652"})
    assert "has a wrong step" in tab.press(act="hand-in").text
    tab.type({"entropy": "0.940", "gain.feature.0": "0.9"})
    client.send(made["teacher_url"] + "/released")
    page = client.get(attempt["url"]).text
    assert ("✗" in page, "✓" in page, points(client, made)) == (False, False, 5)


def test_a_blank_is_no_wrong_step(client):
    tab = Tab(client, begin(client, set_up(client)[1]))
    tab.type({"entropy": "0.940"})
    page = tab.press(act="hand-in").text
    assert ("still empty" in page, "has a wrong step" in page) == (True, False)


@pytest.mark.parametrize(
    ("typed", "why"), [({"entropy": "0.940."}, "is no figure"), ({"choice": "feature.2"}, "humidity")]
)
def test_in_a_test_a_draft_that_cannot_count_says_so(client, typed, why):
    attempt = begin(client, set_up(client, "weather", mode="test")[1])
    message = Tab(client, attempt).type(typed)["message"]
    assert ("scores nothing yet" in message, why in message) == (True, True)
    assert "scores nothing yet" in client.get(attempt["url"]).text


def test_a_form_that_comes_after_closing_is_told_that_it_is_not_saved(client):
    made = set_up(client, mode="test")[1]
    tab = Tab(client, attempt := begin(client, made))
    client.send(made["teacher_url"] + "/released")
    assert "Not saved. Your teacher has closed" in tab.press(act="hand-in", entropy="0.94").text
    assert client.get(attempt["url"] + "/solution").cache_control.no_store


def test_drafts_that_take_long_to_mark_are_left_to_a_job(client, monkeypatch):
    made = set_up(client, mode="test")[1]
    Tab(client, begin(client, made)).type(RIGHT)
    monkeypatch.setattr("webapp.homework.attempts.request_deadline", lambda: Progress(deadline=0))
    assert "still being marked" in client.send(made["teacher_url"] + "/closed").text
    waiting = client.get(made["teacher_url"] + ".csv")
    assert (waiting.status_code, client.settle(waiting).status_code, points(client, made)) == (202, 200, 6)
