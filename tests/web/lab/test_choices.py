"""What the pages say of trees with choices by hand, however their address was reached."""

import re

import pytest

from tests.support import example

WIND, LEAF = {"feature": "Wind"}, {"path": ["Weak"], "feature": None}
OTHER_LEAF = {"path": ["Strong"], "feature": None}


@pytest.fixture
def grow(client):
    """Trees from one table for each source, whose link the client has."""
    tables = {}

    def grown(source="tennis", **recipe):
        if source not in tables:
            tables[source] = client.upload(source if "|" in source else example(source)).json
            client.get(tables[source]["url"])
        return client.settle(client.post("/api/trees", json={"table": tables[source]["id"], **recipe})).json[
            "id"
        ]

    return grown


def notices(page):
    return [text.strip() for text in re.findall(r'<p class="notice">([^<]*)', page.text)]


@pytest.mark.parametrize(
    ("before", "now", "words"),
    [
        ([], [WIND], "Without your choice, the tree has 5 leaves."),
        ([], [WIND, LEAF], "Without your choices, the tree has 5 leaves."),
        ([WIND, LEAF], [WIND, LEAF, OTHER_LEAF], "Without your last choice, the tree has"),
        ([{"feature": None}], [], "Before you undid your choice, the tree had 1 leaf."),
        ([{"feature": "Humidity"}], [WIND], "Before you changed your choice, the tree had 8 leaves."),
    ],
)
def test_the_banner_names_the_difference(client, grow, before, now, words):
    assert notices(client.get(client.after(grow(splits=now), grow(splits=before))))[0].startswith(words)


@pytest.mark.parametrize(
    ("before", "now"),
    [
        ({}, {}),
        ({"preset": "cart"}, {"splits": [WIND]}),
        ({}, {"max_depth": 1}),
        ({}, {"splits": [WIND | {"searched": True}]}),
        ({"splits": [WIND]}, {"splits": [WIND, LEAF, OTHER_LEAF]}),
        ({"source": "iris"}, {}),
    ],
)
def test_no_banner_stands_between_trees_that_no_step_joins(client, grow, before, now):
    assert notices(client.get(client.after(grow(**now), grow(**before)))) == []


def test_the_banner_of_an_edit_gives_the_old_figures(client, grow):
    page = client.get(client.after(grow("a|y / p|u / q|v / r|v"), grow("a|y / p|u / q|v")))
    assert notices(page) == ["Before your edit: Entropy 1.000 bits at the root, and 2 leaves."]


def test_only_the_tree_that_a_search_started_from_is_called_greedy(client, grow):
    found = client.get(f"/t/{grow('watermelon-2')}/compare/smallest/leaves", follow_redirects=True)
    smallest, other = found.request.path.rpartition("/")[2], grow("watermelon-2", preset="cart")
    assert "Greedy" in found.text
    assert "Greedy" not in client.get(f"/t/{other}/compare/{smallest}?fewest=leaves").text


def test_a_choice_under_a_pruned_node_leads_to_that_node(client, grow):
    page = client.send(f"/t/{grow(cp=0.24)}/nodes/1", feature="Wind")
    assert notices(page)[0] == "Pruning overruled a choice by hand, at or below the root."
    assert ("node" in page.request.args, "Undo my choice" in page.text) == (False, True)


@pytest.mark.parametrize(("threshold", "status"), [("70.5", 200), ("nan", 400), ("x", 400)])
def test_a_page_sends_its_cut_as_a_plain_number(client, grow, threshold, status):
    page = client.send(f"/t/{grow('weather')}/nodes/0", feature="temperature", threshold=threshold)
    assert (page.status_code, "≤ 70.5" in page.text) == (status, status == 200)


@pytest.mark.parametrize("recipe", [{"preset": "cart"}, {"criterion": "error"}, {"source": "regression"}])
def test_a_least_gain_that_is_no_entropy_has_no_unit(client, grow, recipe):
    page = client.get(f"/t/{grow(min_gain=9, **recipe)}?unit=nat").text
    assert ("Least gain: 9<" in page, "scores more than 9." in page) == (True, True)


@pytest.mark.parametrize(
    "recipe",
    [
        {"max_depth": 1},
        {"preset": "j48", "prune": "none"},
        {"preset": "j48", "confidence": 0.1},
        {"prune": "reduced-error"},
        {"prune": "cost-complexity"},
        {"ccp_alpha": 0.1, "max_depth": 3},
    ],
)
def test_building_by_hand_starts_from_the_same_rows_and_ends_with_the_same_recipe(client, grow, recipe):
    tree = grow(**recipe)
    bare = client.get(f"/t/{tree}/by-hand").location
    ours, theirs = (
        client.get(f"/api/trees/{name}/nodes/0").json for name in (bare.removeprefix("/t/"), tree)
    )
    assert (ours["chosen"], ours["counts"]) == (None, theirs["counts"])
    assert client.get(f"{bare}/finish").location == f"/t/{tree}"


def test_nothing_is_pruned_while_a_tree_is_built_but_a_point_of_the_curve_is(client, grow):
    built = grow(by_hand=True, cp=0.9, splits=[WIND])
    pruned = client.get(f"/t/{built}/pruning/cp/0.9").location.removeprefix("/t/")
    assert [client.get(f"/api/trees/{tree}").json["leaves"] for tree in (built, pruned)] == [2, 1]


def test_a_tree_built_under_a_depth_limit_of_0_can_be_finished_or_given_up(client, grow):
    built = grow(preset="j48", max_depth=0, prune="none", splits=[WIND])
    assert client.get(f"/t/{built}/finish").location.startswith(f"/t/{grow(preset='j48', splits=[WIND])}")
    options = re.search(r'href="(/d/\w+\?like=\w+)"', client.get(f"/t/{built}").text)[1]
    form = client.get(options).text
    assert re.search(r'name="max_depth"[^>]* value="(\d*)"', form)[1] == ""
    assert 'name="by_hand"' in form
