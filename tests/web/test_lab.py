import pytest

from tests.support import example


def test_cuts_and_targets_are_listed_only_with_the_tables_link(client, stranger):
    table, tree = client.grow(example("regression"), max_depth=1)
    client.get(table["url"])
    path = f"/t/{tree}/nodes/0/features/0?cut=1.5"
    for secret in ("4.91", "≤ 1.5", "≤ 8.5"):
        assert (secret in client.get(path).text, secret in stranger.get(path).text) == (True, False)


def test_a_trees_link_alone_does_not_name_the_rows_of_a_kept_identifier(client, stranger):
    table, tree = client.grow(example("tennis"), keep=["Day"], max_depth=1, splits=[{"feature": "Wind"}])
    client.get(table["url"])
    path = f"/t/{tree}/nodes/0/features/0"
    assert ("D11" in client.get(path).text, "D11" in stranger.get(path).text) == (True, False)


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
