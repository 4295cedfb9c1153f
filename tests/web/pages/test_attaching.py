import html
import io
import re

import pytest

from gaintree.formats.json_writer import document
from tests.attaching.given_trees import random_table
from tests.support import example, grown

STUMP = "{'Wind': {'Weak': 'Yes', 'Strong': 'No'}}"


def opened(client, tree=STUMP):
    return client.send("/open", tree=tree, paste="").request.path


def with_table(client, table, tree=STUMP):
    return client.send(f"{opened(client, tree)}/attach", file=(io.BytesIO(table), "rows.tsv"))


def test_a_pasted_tree_gets_gains_an_evaluation_and_an_explanation(client):
    page = with_table(client, example("tennis"))
    assert "0.247" in page.text
    assert "accuracy on this table <b>64.3%" in page.text
    assert "5 of 14 rows" in client.get(f"{page.request.path}/evaluation").text
    why = client.get(f"{page.request.path}/why").text
    assert "Your tree splits on Wind (gain 0.048), and ID3 on Outlook (0.247)." in why
    beside = client.get(f"{page.request.path}/why/ours", follow_redirects=True).text
    assert "The first splits on Wind, and the second on Outlook." in beside
    assert "http-equiv" not in beside


def test_a_refusal_keeps_the_table_and_the_target(client):
    page = client.send(
        f"{opened(client)}/attach", file=(io.BytesIO(example("tennis")), "t.tsv"), target="Pley"
    )
    assert page.status_code == 400
    assert 'value="Pley"' in page.text
    table = re.search(r'value="(\w+)" selected', page.text)[1]
    assert "0.247" in client.send(page.request.path, table=table).text


def test_the_explanation_repeats_what_was_guessed(client):
    path = with_table(client, example("tennis"), "{'Wind': {'Weak': 1, 'Strong': 0}}").request.path
    assert "1 = Yes, 0 = No" in client.get(f"{path}/why").text


def test_an_example_is_attached_as_a_copy_that_can_be_deleted(client):
    page = client.send(f"{opened(client)}/attach", table="tennis")
    assert "0.247" in page.text
    client.send(re.search(r"/d/\w+", page.text)[0] + "/delete")
    assert client.get(page.request.path).status_code == 404


def test_the_trees_link_shows_no_rows_and_grows_nothing(app, client):
    path = with_table(client, example("tennis")).request.path
    stranger = app.test_client()
    assert "/d/" not in stranger.get(path).text
    assert {stranger.get(path + page).status_code for page in ("/why", "/why/nearest")} == {403}
    for page in ("/by-hand", "/pruning", "/homework", "/attach", "/compare/smallest/leaves"):
        assert client.get(path + page).status_code == 400


def test_the_api_gives_no_key_and_the_tree_goes_with_its_table(client):
    table = client.upload(example("tennis")).json
    made = client.post(
        "/api/trees/import", data={"file": (io.BytesIO(STUMP.encode()), "t"), "table": table["id"]}
    )
    assert (made.status_code, made.json["owner_key"]) == (201, None)
    tree = f"/trees/{made.json['id']}"
    assert client.post(f"/api{tree}/evaluations", json={}).json["accuracy"] == pytest.approx(9 / 14)
    assert client.post(f"/api{tree}/evaluations", json={"folds": 3}).json["field"] == "folds"
    assert client.settle(client.get(f"/api/tables/{table['id']}{tree}/why?preset=c45")).json["node"] == 0
    assert client.get(f"/api/tables/{table['id']}{tree}/curve").status_code == 400
    client.delete(f"/api/tables/{table['id']}", headers={"Authorization": f"Bearer {table['owner_key']}"})
    assert client.get(f"/api{tree}").status_code == 404


@pytest.mark.parametrize(("seed", "preset"), [(0, "j48"), (1, "cart"), (2, None)])
def test_every_link_works_where_few_rows_reach_a_large_tree(client, seed, preset):
    regression = preset is None
    tree = grown(random_table(seed, 40, regression=regression), preset=preset, max_depth=3).tree
    few = random_table(seed + 50, 8, missing=0.3, regression=regression, colours=("red", "new"))
    path = with_table(client, few, document(tree)).request.path
    todo = [path, *(f"{path}?node={node}" for node in range(len(tree))), f"{path}?row.size=0"]
    done = set()
    while todo:
        if (address := todo.pop()) not in done:
            done.add(address)
            page = client.get(address, follow_redirects=True)
            assert page.status_code == 200, address
            if page.mimetype == "text/html" and page.request.path.startswith(path):
                links = map(html.unescape, re.findall(rf'href="({path}[^"#]*)', page.text))
                todo += [
                    link for link in links if "?" not in link or ("/why" in link and "language" not in link)
                ]
    assert len(done) > 30
