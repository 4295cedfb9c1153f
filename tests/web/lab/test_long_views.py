"""Checking a program and comparing trees become jobs when they are long, with the same answers."""

import re
import time

import pytest

from gaintree.lab import comparing
from tests.support import example
from webapp.homework import program_checks

WRONG = "{'Wind': {'Weak': 'Yes', 'Strong': 'No'}}"
VERDICT = re.compile(r'<p class="(?:alert|notice|good)".*?</textarea>', re.S)


def after_waiting(client, reply):
    deadline = time.monotonic() + 120
    while "data-job=" in reply.text:
        assert time.monotonic() < deadline
        time.sleep(0.02)
        reply = client.get(reply.request.url, follow_redirects=True)
    return reply


def test_a_long_check_is_a_job_that_ends_on_the_same_form(client, stranger, monkeypatch):
    table, tree = client.grow(example("tennis"))
    client.get(f"/d/{table['id']}")
    texts = [client.get(f"/t/{tree}.nested").text, WRONG, "{'Nothing': {'a': 'b'}}", "{'unclosed'"]
    quick = [after_waiting(client, client.send(f"/t/{tree}/check", text=text)) for text in texts]
    assert [reply.status_code for reply in quick] == [200, 200, 200, 400]
    monkeypatch.setattr(program_checks, "QUICK_BYTES", 0)
    for text, expected in zip(texts, quick, strict=True):
        reply = after_waiting(client, client.send(f"/t/{tree}/check", text=text))
        assert (reply.status_code, "job" in reply.request.args) == (expected.status_code, True)
        assert VERDICT.search(reply.text)[0] == VERDICT.search(expected.text)[0]
    assert stranger.get(reply.request.url).status_code == 403
    assert stranger.get(f"/jobs/{reply.request.args['job']}", follow_redirects=True).status_code == 403
    monkeypatch.undo()
    assert "first wrong node" in after_waiting(client, client.send(reply.request.url, text=WRONG)).text


@pytest.mark.parametrize(("recipe", "said"), [({}, "in the same way"), ({"max_depth": 1}, "first part")])
def test_trees_that_are_alike_for_long_are_compared_by_a_job(client, monkeypatch, recipe, said):
    (_, one), (_, other) = client.grow(example("tennis")), client.grow(example("tennis"), **recipe)
    monkeypatch.setattr(comparing, "QUICK_NODES", 2)
    waiting = client.get(f"/t/{one}/compare/{other}")
    assert waiting.status_code == 202
    assert said in client.settle(waiting).text
