import html
import re

import pytest

from tests.support import example


def links(page):
    return [html.unescape(link) for link in re.findall(r'href="(\?[^"]*chart=\w+)"', page.text)]


@pytest.mark.parametrize("view", ["evaluation", "pruning", "regions?x=7&y=6", "nodes/0/features/6"])
def test_a_pages_chart_can_be_downloaded(client, view):
    table, tree = client.grow(example("watermelon-3"))
    client.get(table["url"])
    page = client.get(f"/t/{tree}/{view}", follow_redirects=True)
    assert not any(link.startswith("?&") for link in links(page))
    files = [client.get(page.request.path + link, follow_redirects=True) for link in links(page)]
    assert [file.mimetype for file in files] == ["image/png", "image/svg+xml", "application/pdf"]
    assert client.get(page.request.path + "?chart=gif").status_code == 404


@pytest.mark.parametrize("view", ["pruning", "regions", "nodes/0/features/6"])
def test_a_chart_of_rows_needs_the_tables_link(client, stranger, view):
    _table, tree = client.grow(example("watermelon-3").replace(b"0.697", b"0.698"))
    assert stranger.get(f"/t/{tree}/{view}?chart=png").mimetype == "text/html"
