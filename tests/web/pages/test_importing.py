"""A tree without its table."""

import io
import re

import pytest

from gaintree.formats.registry import FORMATS
from tests.support import example
from webapp.actions import hosting, importing

FISH = "{'no surfacing': {0: 'no', 1: {'flippers': {0: 'no', 1: 'yes'}}}}"
WORKING = ["", "?node=1", "?node=2&show=picture", "?show=json", "/ask", "/compare", "/share"]
WORKING += ["/embed", "/projector", "/qr.svg", "/preview.png", *(f".{name}" for name in FORMATS)]
NEEDING_ROWS = ["/gains", "/steps/1", "/evaluation", "/pruning", "/regions", "/nodes/0/features/0"]
NEEDING_ROWS += ["/by-hand", "/compare/presets", "/compare/smallest/leaves"]


def imported(client, text):
    return client.settle(
        client.post("/api/trees/import", data={"file": (io.BytesIO(text.encode()), "t.txt")})
    )


@pytest.mark.parametrize("form", ["json", "nested"])
def test_every_page_works_or_says_that_there_is_no_table(client, form):
    table, grown = client.grow("x|z|y / p|1|a / q|2|b / q|5|a / q|3|b / r|8|b")
    tree = imported(client, client.get(f"/t/{grown}.{form}").text).json["id"]
    paths = [f"/t/{tree}{view}" for view in WORKING]
    paths += [f"/t/{tree}/compare/{grown}", f"/t/{grown}/compare/{tree}", f"/g/{tree}.{grown}"]
    paths += [client.after(grown, tree), client.after(tree, grown), f"/d/{table['id']}?like={tree}"]
    assert [path for path in paths if client.get(path).status_code != 200] == []
    assert "part the rows in the same way" in client.get(f"/t/{tree}/compare/{grown}").text
    for path in [*(f"/t/{tree}{view}" for view in NEEDING_ROWS), f"/api/trees/{tree}/nodes/0"]:
        reply = client.get(path)
        assert (reply.status_code, "without its table" in reply.text) == (400, True), path


def test_trees_that_differ_are_compared_without_gains(client):
    tree, grown = imported(client, FISH).json["id"], client.grow(example("tennis"))[1]
    page = client.get(f"/t/{tree}/compare/{grown}").text
    assert "The first splits on no surfacing, and the second on Outlook." in page


@pytest.mark.parametrize("text", [FISH, FISH.replace("'no'", "1.5").replace("'yes'", "2.5")])
def test_the_pages_of_a_dict_speak_of_no_rows(client, text):
    tree = imported(client, text).json["id"]
    for view in ("?row.flippers=1", "/embed?row.no surfacing=0", "/ask", "/ask?row.no surfacing=1"):
        reply = client.get(f"/t/{tree}{view}")
        assert reply.status_code == 200
        assert re.findall("training row|bits? left|give or take|The mean of", reply.text) == [], view


def test_it_says_which_keys_were_read_as_numbers(client):
    tree = imported(client, "{'age': {'<=30': 'a', '>30': 'b'}}").json["id"]
    assert "are read as ranges of numbers" in client.get(f"/t/{tree}").text


def test_it_classifies_a_file(client):
    tree = imported(client, FISH).json["id"]
    reply = client.send(f"/t/{tree}", file=(io.BytesIO(b"flippers,no surfacing\n1,1\n0,1\n"), "rows.csv"))
    assert [line.split(",")[2] for line in reply.text.splitlines()] == ["prediction", "yes", "no"]


def test_it_is_listed_for_its_importer_who_alone_deletes_it(client, stranger, site, monkeypatch):
    path = client.send("/open", file=(io.BytesIO(FISH.encode()), "secret.txt")).request.path
    monkeypatch.setattr(hosting, "RETENTION_SECONDS", -1)
    hosting.clean_up(site)
    assert "secret.txt" in client.get("/").text
    assert (
        "secret.txt"
        not in stranger.get("/").text + stranger.get(path).text + client.get(f"{path}/embed").text
    )
    assert stranger.send(f"{path}/delete").status_code == 403
    assert client.get(f"{path}/delete").status_code == client.get(f"{path}.png").status_code == 200
    client.send(f"{path}/delete")
    assert client.get(path).status_code == client.get(f"{path}.png").status_code == 404


def test_the_api_deletes_with_the_owner_key_but_never_a_grown_tree(client):
    tree, (table, grown) = imported(client, FISH).json, client.grow(example("fish"))

    def delete(tree_id, key):
        return client.delete(f"/api/trees/{tree_id}", headers={"Authorization": f"Bearer {key}"}).status_code

    assert "owner_key" not in client.get(f"/api/trees/{tree['id']}").json
    assert delete(tree["id"], table["owner_key"]) == delete(grown, table["owner_key"]) == 403
    assert [delete(tree["id"], tree["owner_key"]) for _ in range(2)] == [204, 404]


def test_a_refusal_keeps_what_was_pasted(client):
    reply = client.send("/open", tree="{<b>: 1", paste="")
    assert (reply.status_code, "{&lt;b&gt;: 1</textarea>" in reply.text) == (400, True)
    assert client.post("/api/trees/import").status_code == 400


def test_a_large_file_is_opened_as_a_job(client):
    padded = FISH + " " * importing.QUICK_BYTES
    first = client.post("/api/trees/import", data={"file": (io.BytesIO(padded.encode()), "t.txt")})
    assert (first.status_code, client.settle(first).json["leaves"]) == (202, 3)
    assert "ends too soon" in imported(client, padded.replace("}}}}", "")).json["message"]


def test_a_long_paste_that_a_job_refuses_comes_back(client):
    job = client.send("/open", tree="{'kept': " + " " * importing.QUICK_BYTES, paste="").request.path
    client.settle(client.get(f"/api{job}"))
    page = client.get(job).text
    assert "{&#39;kept&#39;: " in page
    assert 'role="alert"' in page


def test_a_lone_leaf_classifies(client):
    tree = imported(client, "'yes'").json["id"]
    assert client.get(f"/t/{tree}/ask").status_code == 200
    assert (
        client.post(f"/api/trees/{tree}/classify", json={"rows": [{}]}).json["results"][0]["prediction"]
        == "yes"
    )
