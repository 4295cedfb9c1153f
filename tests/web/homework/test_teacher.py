"""Releasing, the right tree, the stated margin, and worksheets."""

import re

import pytest

from tests.support import example


def set_up(client, source="tennis", **fields):
    table = client.upload(example(source)).json
    made = client.post("/api/exercises", json={"table": table["id"], **fields}).json
    return made, client.post(f"/api/exercises/{made['id']}/attempts", json={"student": "s1"}).json


def text_of(reply):
    return " ".join(re.sub("<[^>]*>", " ", reply.text).split())


@pytest.mark.parametrize("mode", ["practice", "test"])
def test_the_right_tree_is_shown_only_while_the_answers_are_released(client, stranger, mode):
    made, attempt = set_up(client, mode=mode)
    stranger.post(f"/api/attempts/{attempt['id']}/answers", json={"feature": "Wind"})
    own, tree, found = made["teacher_url"], attempt["url"] + "/solution", []
    assert client.get(own + "/release").status_code == 200
    for button in ("take-back", "closed", "released", "open", "closed", "take-back", "open", "released"):
        client.send(f"{own}/{button}")
        found.append(stranger.get(tree).status_code)
    assert found == [403, 403, 200, 200, 200, 403, 403, 200]
    assert "Outlook = Sunny → Split on Humidity" in text_of(stranger.get(tree))
    assert client.get(own + "/release").status_code == 302


def test_a_release_that_is_taken_back_hides_a_tests_marks_and_keeps_them(client):
    made, attempt = set_up(client, mode="test")
    answers, own, found = f"/api/attempts/{attempt['id']}/answers", made["teacher_url"], []
    client.post(answers, json={"entropy": "0.652", "feature": "Outlook"})
    results = client.get(own + ".csv").text
    for button in ("released", "take-back", "released", "take-back"):
        client.send(f"{own}/{button}")
        found.append(client.get(f"/api/attempts/{attempt['id']}").json["nodes"][0]["mistake"])
    assert found == ["natural-log", None, "natural-log", None]
    assert client.post(answers, json={"leaf": "Yes"}).status_code == 403
    assert client.get(own + ".csv").text == results


def test_the_teacher_reads_the_margin_before_and_after_setting(client):
    table, tree = client.grow(example("tennis"), preset="c45")
    client.get(table["url"])
    form, own = client.get(f"/t/{tree}/homework"), client.send(f"/t/{tree}/homework", decimals="4")
    assert "±0.008 with 3 decimals, ±0.08 with 2. For a gain ratio" in text_of(form)
    assert "within ±0.0008 of the exact one. For a gain ratio" in text_of(own)


@pytest.mark.parametrize("variants", [False, True])
def test_every_worksheet_has_as_many_lines_and_more_than_any_tree_has_nodes(client, variants):
    address, names = set_up(client, "lenses", variants=variants)[0]["teacher_url"] + "/print", "a\nb\nc\nd"
    keys = client.send(address, names=names, keys="").text.split("<article")[1:]
    grids = client.send(address, names=names).text.split('class="blanks"')[1:]
    (lines,) = {grid.split("tbody>")[1].count("<tr>") for grid in grids}
    assert lines > max(key.count("<h2>") for key in keys) > 12
