"""What the links on a tree's pages carry."""

import html
import re

import pytest

from benchmarks.routes import Walk
from tests.support import example
from webapp.web.public_address import qr_svg

SHOWN = "node=2&open=2&depth=3&show=picture&unit=nat&decimals=5&row.Outlook=Rain"


def links(page):
    """But the language's, which is this page's own address."""
    return [html.unescape(found) for found in re.findall(r'(?:href|src|action)="([^"]*)"(?! lang)', page)]


@pytest.mark.parametrize("view", ["/share", "/projector", "/embed"])
def test_no_shared_address_has_the_tree_from_before_or_anything_unknown(client, view):
    (_, tree), (_, before) = client.grow(example("tennis")), client.grow(example("fish"))
    page = client.get(f"/t/{tree}{view}?{SHOWN}&was={before}&note={before}&row.Day={before}").text
    assert before not in re.sub(r"<a [^>]*data-language[^>]*>", "", page)
    assert SHOWN in html.unescape(page)


def test_nor_has_the_qr_code_or_the_link_with_the_table(client):
    (table, tree), (_, before) = client.grow(example("tennis")), client.grow(example("fish"))
    query = f"was={before}&{SHOWN}"
    assert client.get(f"/t/{tree}/qr.svg?{query}").data == qr_svg(f"http://localhost/t/{tree}?{SHOWN}")
    assert client.get(f"/d/{table['id']}/t/{tree}?{query}").location == f"/t/{tree}?{SHOWN}"
    assert f"/t/{tree}?was={before}&node=1" in links(client.get(f"/t/{tree}?was={before}").text)


@pytest.mark.parametrize("view", ["", "/embed", "/ask", "/share", "/pruning"])
def test_links_stay_short_however_long_the_address_is(client, view):
    table, tree = client.grow(example("tennis"))
    client.get(f"/d/{table['id']}")
    long = "1" * 20_000
    queries = [f"{name}={long}" for name in ("x", "row.Outlook", f"row.{long}", "was", "show", "at", "unit")]
    queries += [f"open={'2.' * 20_000}", f"row.Wind{'+' * 20_000}=Weak"]
    for query in queries:
        reply = client.settle(client.get(f"/t/{tree}{view}?{query}", follow_redirects=True))
        assert max(map(len, links(reply.text))) < 400, query[:20]


def test_a_long_value_that_the_table_had_is_carried_whole(client):
    value = "long" * 100
    _, tree = client.grow(f"x|y / {value}|m / q|n / q|n")
    assert f"/t/{tree}/share?row.x={value}" in links(client.get(f"/t/{tree}?row.x={value}").text)


def test_another_value_is_never_one_that_the_table_had(client):
    _, tree = client.grow("x|y / (Another value)|m / q|n / q|n")
    sent = re.search(r'value="([^"]*)">\(another value\)', client.get(f"/t/{tree}").text)[1]
    assert "no branch for this value" in client.get(f"/t/{tree}?row.x={sent}").text


def test_the_picture_is_still_drawn_beside_a_refused_row(client):
    _, tree = client.grow(example("iris"))
    page = client.get(f"/t/{tree}?show=picture&row.petal length=long")
    picture = next(link for link in links(page.text) if "fit=1" in link)
    assert (page.status_code, client.get(picture).status_code) == (400, 200)


@pytest.mark.parametrize("length", [100, 10_000])
def test_no_route_copies_an_unknown_parameter(client, length):
    rows = (f"{n}\t{n % 7}\t{'ab'[n % 3 == 0 and n < 100]}\n" for n in range(300))  # enough for the pagers
    walk = Walk(client, "".join(["x\tz\ty\n", *rows]).encode())
    copying = []
    for visit in (visit for visit in walk.visits() if visit.method == "GET"):
        reply = walk.settle(walk.ask(visit._replace(path=f"{visit.path}?unknown={'q' * length}")))
        if b"q" * 100 in reply.data:
            copying.append(visit.endpoint)
    assert copying == []


@pytest.mark.parametrize(
    ("view", "query"),
    [
        ("/t/{tree}", SHOWN),
        ("/t/{tree}/nodes/0/features/0", "cut=1&at=2"),
        ("/t/{tree}/compare/{tree}", "fewest=leaves&evaluate=1"),
        ("/d/{table}/delete", "target=4&use0=on&kind1=nominal&max_depth=2&check=1"),
    ],
)
def test_the_languages_link_keeps_known_parameters_only(client, view, query):
    table, tree = client.grow(example("tennis"))
    path = view.format(tree=tree, table=table["id"])
    page = client.get(f"{path}?{query}&unknown=1").text
    assert f'"{path}?{query}&language=zh"' in html.unescape(page)
    assert "unknown=1" not in page


def test_the_links_of_the_labs_pages_keep_what_the_page_knows(client):
    table, tree = client.grow("x|y / " + " / ".join(f"{n}|{'ab'[n % 2]}" for n in range(200)), max_depth=1)
    client.get(f"/d/{table['id']}")
    worked = links(client.get(f"/t/{tree}/nodes/0/features/0?cut=3.5&decimals=5&unknown=1").text)
    assert f"/t/{tree}/nodes/0/features/0?cut=3.5&decimals=5&at=60#tried" in worked
    name = client.send(f"/t/{tree}/evaluation", way="folds", folds="2").request.path
    evaluated = links(client.get(f"{name}?positive=a&actual=a&predicted=b&unknown=1").text)
    assert "?positive=b&actual=a&predicted=b" in evaluated
    assert not any("unknown" in link for link in worked + evaluated)
