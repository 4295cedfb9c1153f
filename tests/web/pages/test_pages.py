import csv
import html
import io
import re

import pytest

from gaintree.formats.registry import FORMATS
from tests.support import example, tsv
from webapp.actions.examples import examples


def test_users_text_stays_text_on_every_page(client):
    source = tsv("<u>job|</script>y / <i>intern|{0} / R&D|%(x)s / R&D|%(x)s")
    table = client.send("/", file=(io.BytesIO(source), "<s>file.tsv")).request.path
    tree = client.send(table, target="1", use0="on").request.path
    views = [
        "",
        "?node=1",
        "?show=json",
        "?row.<u>job=<i>new",
        "/gains",
        "/share",
        "/ask",
        "/steps/1",
        "/nodes/0/features/0",
        "/pruning",
    ]
    for path in ["/", table, f"{table}/edit", f"{table}/delete", *(tree + view for view in views)]:
        page = client.get(path)
        assert page.status_code == 200
        assert not any(tag in page.text for tag in ("<u>", "<i>", "<s>", "</script>y")), path


def test_a_refused_paste_comes_back_with_its_line(client):
    typed = "a,b,y\n1,2,x\n1,2,x\n3,x\n4,5,y"
    page = client.send("/", text=typed)
    assert (page.status_code, "ine 4" in page.text, typed in page.text) == (400, True, True)


def test_an_ambiguous_file_is_asked_about_and_not_uploaded_again(client, stranger):
    page = client.send("/", file=(io.BytesIO(tsv("day|y / 01/02/2024|a / 03/04/2024|b")), "d.tsv")).text
    retry = "/u/" + page.split('action="/u/')[1][:32]
    assert stranger.send(retry, dates="day-first").status_code == 404
    assert "2024-04-03" in client.send(retry, dates="day-first").text


def test_a_refused_recipe_keeps_what_was_typed(client):
    table = client.upload(example("tennis")).json["id"]
    page = client.send(f"/d/{table}", target="5", use1="on", max_depth="two", min_leaf="3")
    assert (page.status_code, "“Greatest depth” must be a whole number" in page.text) == (400, True)
    assert all(typed in page.text for typed in ('value="two"', 'value="3"'))


def test_the_recipe_form_records_departures_from_the_default(client):
    table = client.upload(example("tennis")).json["id"]
    tree = client.send(
        f"/d/{table}", target="4", use0="on", use1="on", use5="on", min_gain="0,1"
    ).request.path
    recipe = client.get(f"/api/trees{tree[2:]}").json["recipe"]
    assert (recipe["target"], recipe["keep"], recipe["min_gain"]) == ("Wind", ["Day"], 0.1)
    assert recipe["ignore"] == ["Temperature", "Humidity"]


def test_a_bad_number_in_the_form_is_named_and_kept(client):
    page = client.get(client.get("/examples/weather").location + "?row.outlook=sunny&row.humidity=7O")
    assert (page.status_code, 'value="7O"' in page.text, "“7O”" in page.text) == (400, True, True)


def test_a_file_of_rows_gets_a_file_of_predictions(client):
    tree = client.get("/examples/weather").location
    rows = tsv("who|windy|humidity|outlook / =1+1|true|70|sunny / 张|true|90|?")
    reply = client.send(tree, file=(io.BytesIO(rows), "rows.tsv"))
    header, first, second = csv.reader(reply.data.decode("utf-8-sig").splitlines())
    assert header[4:] == ["prediction", "P(no)", "P(yes)", "note"]
    assert (first[0], first[4:], second[4:6]) == ("'=1+1", ["yes", "0", "1", ""], ["no", "0.714286"])
    page = client.send(tree, file=(io.BytesIO(tsv("outlook|windy / sunny|true")), "rows.tsv"))
    assert "lacks the column “humidity”" in page.text


@pytest.mark.parametrize("ending", ["csv", "xlsx"])
def test_a_download_uploaded_again_gives_the_same_tree(client, ending):
    table, tree = client.grow(example("watermelon-3"))
    _, again = client.grow(client.get(f"/d/{table['id']}/table.{ending}").data)
    assert client.get(f"/t/{again}.json").json == client.get(f"/t/{tree}.json").json


@pytest.mark.parametrize(
    ("path", "words"),
    [
        ("/t/0123", "no tree at this link"),
        ("/d/0123", "no table at this link"),
        ("/jobs/0123", "no such job"),
        ("/examples/..", "no such example"),
        ("/nowhere", "nothing at this address"),
        ("TREE?node=99", "no node 99"),
        ("TREE?node=x", "by its number"),
        ("TREE.gif", "png, svg"),
    ],
)
def test_a_dead_link_says_what_is_wrong(client, path, words):
    page = client.get(path.replace("TREE", client.get("/examples/fish").location))
    assert (page.status_code, words in html.unescape(page.text)) == (404, True)


@pytest.mark.parametrize(
    "query", ["at=-5", "at=99999999999999999999999", "open=x.1.99&fold=..0", "depth=0", "start=2&node=1"]
)
def test_odd_addresses_still_show_the_tree(client, query):
    assert client.get(f"{client.get('/examples/fish').location}?{query}").status_code == 200


def test_the_printable_page_has_every_node(client):
    page = client.get(client.get("/examples/lenses").location + "/gains").text
    assert (page.count('class="card stack printed"'), page.count('<table class="gains">')) == (15, 6)


def test_share_counts_small_leaves_and_offers_a_coarser_tree(client):
    table, tree = client.grow(example("iris"))
    client.get(table["url"])
    assert "6 leaves hold fewer than 5 rows" in client.get(f"/t/{tree}/share").text
    coarser = client.send(f"/t/{tree}/coarser").request.path
    assert "fewer than 5 rows" not in client.get(f"{coarser}/share").text


def test_the_coarser_tree_has_no_small_leaf_under_a_category_either(client):
    table, tree = client.grow(" / ".join(["x|y", *["A|p"] * 6, *["B|q"] * 6, "C|p", "D|q"]))
    client.get(table["url"])
    coarser = client.send(f"/t/{tree}/coarser").request.path
    assert [child["rows"] for child in client.get(f"{coarser}.json").json["children"]] == [7, 7]


@pytest.mark.parametrize("name", [".", "C:", "\x01"])
def test_an_unreadable_file_with_hardly_a_name_is_refused(client, name):
    assert client.send("/", file=(io.BytesIO(b"\x89PNG\r\n\x1a\n\xff\0"), name)).status_code == 400


def test_renaming_a_column_keeps_the_recipe(client):
    table = client.upload(example("tennis")).json["id"]
    page = client.send(f"/d/{table}", stay="1", name1="Sky", target="4", use1="on", max_depth="3")
    assert table not in page.request.path
    assert all(
        kept in page.text for kept in ('value="Sky"', 'value="3"', 'aria-label="Predict Wind" checked')
    )


def test_a_stored_tree_does_not_follow_a_change_of_defaults(site, client, monkeypatch):
    table, tree = client.grow(
        " / ".join(["name|x|y", *(f"{n}|{'pq'[n < 'd']}|{'ab'[n < 'e']}" for n in "abcdefg")])
    )
    before = client.get(f"/api/trees/{tree}/nodes/0").json
    site.cache.evict({table["id"], tree})
    monkeypatch.setattr("gaintree.tables.datasets.identifiers.ENOUGH_ROWS", 7)
    assert client.get(f"/api/trees/{tree}/nodes/0").json == before


def test_a_class_keeps_its_colour_when_the_first_row_changes(client):
    trees = [
        client.grow(example("tennis").replace(b"\tNo\n", label, 1))[1] for label in (b"\tNo\n", b"\tYes\n")
    ]
    colours = [re.findall(r'fill="(#\w+)"/></svg>(\w+)', client.get(f"/t/{tree}").text) for tree in trees]
    assert colours[0] == colours[1] != []


@pytest.mark.parametrize("name", examples())
def test_every_page_of_every_example_opens(client, name):
    tree = client.get(f"/examples/{name}", follow_redirects=True).request.path.removesuffix("/ask")
    for view in (
        "?show=picture&depth=2",
        "?node=1&show=json",
        "/gains",
        "/evaluation",
        "/pruning",
        "/pruning/tree.png",
        "/nodes/0/features/0",
        "/steps/2",
        "/steps/2.png",
        "/ask",
        "/compare",
        "/regions",
        "/by-hand",
        *(f".{f}" for f in FORMATS),
    ):
        assert client.get(tree + view, follow_redirects=True).status_code == 200, view


def test_a_tree_outlives_its_validation_table(client):
    held = client.upload(example("tennis")).json
    table, tree = client.grow(example("tennis"), prune="reduced-error", validation=held["id"])
    client.get(table["url"])
    client.delete(f"/api/tables/{held['id']}", headers={"Authorization": f"Bearer {held['owner_key']}"})
    for view in ("", "/pruning", "/evaluation"):
        page = client.get(f"/t/{tree}{view}")
        assert (page.status_code, "was deleted" in page.text) == (200, bool(view))


@pytest.mark.parametrize(
    "targets", [[1700000000000 + n for n in range(4)], ["1.0", "1.0000000000000002"] * 2]
)
def test_targets_too_close_for_round_ticks_are_still_plotted(client, targets):
    table, tree = client.grow(
        " / ".join(["x|y", *(f"{n}.5|{y}" for n, y in enumerate(targets))]), numeric=["y"]
    )
    client.get(table["url"])
    assert all(
        "<polyline" in client.get(f"/t/{tree}/{view}", follow_redirects=True).text
        for view in ("evaluation", "regions")
    )
