import re

import pytest

from tests.support import example


def test_cuts_and_targets_are_listed_only_with_the_tables_link(client, stranger):
    table, tree = client.grow(example("regression"), max_depth=1)
    client.get(table["url"])
    path = f"/t/{tree}/nodes/0/features/0?cut=1.5"
    for secret in ("4.91", "≤ 1.5", "≤ 8.5"):
        assert (secret in client.get(path).text, secret in stranger.get(path).text) == (True, False)


@pytest.mark.parametrize(
    "recipe", [{}, {"preset": "cart"}, {"target": "pay"}, {"target": "pay", "branching": "values"}]
)
def test_a_trees_link_alone_does_not_tell_of_a_rows_other_values(client, stranger, recipe):
    rows = [f"{'ab'[n > 5]}|Town{n}x|{n}000.25|{'ny'[n > 5]}" for n in (3, 1, 2, 5, 4, 0, 6)]
    table, tree = client.grow(
        " / ".join(["group|town|pay|ill", *rows]), max_depth=0, splits=[{"feature": "group"}], **recipe
    )
    client.get(table["url"])
    pages = [f"/t/{tree}{view}" for n in range(3) for view in (f"?node={n}", f"/nodes/{n}/features/1")]
    assert "Town" in client.get(pages[-1]).text
    for page in [*pages, f"/api/trees/{tree}/nodes/0"]:
        assert not any(secret in stranger.get(page).text for secret in ("Town", "1000.25")), page


def test_a_cut_that_j48_forbids_is_not_marked_as_the_winner(client):
    table, tree = client.grow(example("weather"), preset="j48")
    client.get(table["url"])
    listed = client.get(f"/t/{tree}/nodes/0/features/1").text.partition('id="tried"')[2]
    assert re.findall(r'class="(winner|barred)">.*?≤ (\d+)<', listed, re.S) == [
        ("barred", "64"),
        ("winner", "70"),
        ("barred", "83"),
    ]


def test_finishing_a_bare_root_gives_the_algorithms_own_tree(client):
    table, tree = client.grow(example("watermelon-3"), preset="j48")
    client.get(table["url"])
    bare = client.get(f"/t/{tree}/by-hand").location
    assert client.get(f"{bare}/finish").location == f"/t/{tree}"


def test_trees_that_name_one_cut_differently_do_not_part_there(client):
    trees = [client.grow(example("watermelon-3"), preset=preset)[1] for preset in ("id3", "j48")]
    assert (
        "The first splits on 触感, where the second stops."
        in client.get("/t/{}/compare/{}".format(*trees)).text
    )


def test_odd_cuts_and_huge_numbers_give_a_page(client):
    table, tree = client.grow("sky|a|b|y / p|1e308|1.5|n / q|-1e308|2.5|y")
    client.get(table["url"])
    assert {
        client.get(f"/t/{tree}/{view}").status_code
        for view in ("nodes/0/features/0?cut=2", "nodes/0/features/1", "regions")
    } == {200}


@pytest.mark.parametrize(
    "view", ["regions", "regions/alone", "by-hand", "finish", "compare/presets", "compare/smallest/leaves"]
)
def test_what_shows_rows_or_grows_a_tree_needs_the_tables_link(client, view):
    _, tree = client.grow(example("iris"))
    assert client.get(f"/t/{tree}/{view}").status_code == 403


def test_the_api_stays_in_bits_whatever_a_page_showed(client):
    _, tree = client.grow(example("tennis"))
    assert "0.17103" in client.get(f"/t/{tree}?unit=nat&decimals=5").text
    assert "0.247" in client.get(f"/api/trees/{tree}/nodes/0?unit=nat").json["explanation"][0]


@pytest.mark.parametrize(
    "view",
    [
        "nodes/0/features/9",
        "nodes/99/features/0",
        "steps/0",
        "steps/99",
        "compare/gone",
        "nodes/0/features/1?cut=999",
        "ask?row.humidity=x&row.temperature=x",
        "ask?row.humidity=x&row.outlook=sunny",
    ],
)
def test_an_odd_address_is_refused(client, view):
    assert client.get(f"{client.get('/examples/weather').location}/{view}").status_code in (400, 404)


def test_a_cut_that_cannot_be_made_keeps_what_was_typed(client):
    page = client.send(client.get("/examples/weather").location + "/nodes/1", feature="humidity", cut="500")
    assert (page.status_code, "no row on one side" in page.text, 'value="500"' in page.text) == (
        400,
        True,
        True,
    )


def test_a_picture_marks_the_node_that_is_chosen(client):
    tree = client.grow(example("tennis"))[1]
    assert len({client.get(f"/t/{tree}.svg?chosen={node}").data for node in (0, 1, 2)}) == 3
