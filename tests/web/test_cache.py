"""Costly results are cached, and access is checked on every request all the same."""

import io
import re

import pytest

from tests.support import example, tsv
from tests.web.test_access import PATIENTS, VIEWS
from webapp.actions.cache import Cache
from webapp.storage.tables import delete_upload, find_table

TOKEN = re.compile(r'name="csrf_token" value="([^"]+)"')
WITH_ROWS = ["/pruning", "/regions", "/check", "/pruning/tree.png"]


def visit(visitor, path, **options):
    """Often enough for all to be cached, although the first visit may store something."""
    return [visitor.get(path, follow_redirects=True, **options) for _ in range(3)][-1]


@pytest.fixture
def ward(client):
    """The paths of a table that the client has uploaded, and of its tree."""
    table = client.send("/", file=(io.BytesIO(tsv(PATIENTS)), "ward-7.tsv")).request.path
    return table, client.send(table, target="2", use1="on").request.path


def test_a_second_click_computes_nothing_and_gives_what_an_empty_cache_gives(site, client, ward, monkeypatch):
    table, tree = ward
    other = client.send(table, target="2", use1="on", preset="cart").request.path
    views = (*VIEWS, *WITH_ROWS, "/embed", f"/compare/{other[3:]}")
    for path in [table, f"{table}?like={tree[3:]}", *(tree + view for view in views)]:
        visit(client, path)
        with monkeypatch.context() as patch:
            patch.setattr(site.cache, "get", lambda key, _compute: Cache.get(site.cache, key, pytest.fail))
            again = client.get(path, follow_redirects=True)
        site.cache.evict(site.cache.ids())
        anew = client.get(path, follow_redirects=True)
        assert again.status_code == 200, path
        assert TOKEN.sub("", again.data.decode("latin-1")) == TOKEN.sub("", anew.data.decode("latin-1")), path


def test_a_deletion_by_another_server_holds_at_once(site, client, ward):
    table, tree = ward
    paths = [table, *(tree + view for view in (*VIEWS, *WITH_ROWS))]
    assert {visit(client, path).status_code for path in paths} == {200}
    delete_upload(site.database, find_table(site.database, table[3:]).upload.id)
    assert tree[3:] in site.cache.ids()
    assert {client.get(path).status_code for path in paths} == {404}


@pytest.mark.parametrize("has_cookie", [False, True])
def test_what_was_cached_for_the_holder_never_reaches_a_stranger(app, client, ward, has_cookie):
    table, tree = ward
    for view in (*VIEWS, *WITH_ROWS):
        stranger = app.test_client(use_cookies=has_cookie)
        stranger.get("/")
        visit(client, tree + view)
        reply = visit(stranger, tree + view)
        assert reply.status_code == (403 if view in WITH_ROWS else 200), view
        assert not any(secret.encode() in reply.data for secret in (table[3:], "Secret", "ward-7")), view
    assert "Secret5x" in client.get(tree).text


def test_the_rows_appear_as_soon_as_the_tables_link_is_opened(client, stranger, ward):
    table, tree = ward
    assert ["Secret5x" in visit(visitor, tree).text for visitor in (client, stranger)] == [True, False]
    visit(client, table)
    assert "/delete" not in stranger.get(table).text
    assert "Secret5x" in stranger.get(tree).text


def test_each_browser_gets_its_own_token(client, stranger):
    tree = visit(client, "/examples/fish").request.path
    ours = TOKEN.search(client.get(tree).text)[1]
    page = stranger.get(tree)
    (theirs,) = set(TOKEN.findall(page.text))
    assert (ours in page.text, "Cookie" in page.vary) == (False, True)
    replies = [stranger.post(f"{tree}/nodes/0", data={"csrf_token": t, "leaf": ""}) for t in (theirs, ours)]
    assert [reply.status_code for reply in replies] == [303, 400]


def test_a_token_in_the_address_does_not_draw_out_another_browsers(client, stranger):
    tree = client.get("/examples/fish").location
    ours = TOKEN.search(client.get(tree).text)[1]
    visit(client, f"{tree}?note={ours}")
    page = stranger.get(f"{tree}?note={ours}").text
    assert f"note={TOKEN.search(page)[1]}" not in page


def test_language_style_and_host_are_each_visitors_own(client, stranger):
    tree = client.get("/examples/tennis").location
    assert "0.247<" in visit(client, tree).text
    assert "0.24675<" in visit(client, f"{tree}?decimals=5").text
    assert 'lang="zh-Hans"' in visit(stranger, tree, headers={"Accept-Language": "zh-CN"}).text
    assert '<html lang="en"' in client.get(tree).text
    assert 'lang="zh-Hans"' in visit(client, f"{tree}?language=zh").text
    assert "//127.0.0.1:9/" in visit(stranger, f"{tree}/share", base_url="http://127.0.0.1:9").text
    assert "127.0.0.1" not in stranger.get(f"{tree}/share").text
    assert stranger.get(tree, base_url="http://elsewhere.example").status_code == 400


def test_a_form_sent_with_a_get_changes_nobody_elses_page(client, stranger):
    tree = client.get("/examples/iris").location
    assert "planted" in visit(stranger, tree, data={"cut": "planted"}).text
    assert "planted" not in client.get(tree).text


def test_a_page_follows_the_other_tables_and_trees_that_it_names(client, ward):
    table, tree = ward
    visit(client, table), visit(client, f"{tree}/evaluation")
    second = client.send("/", file=(io.BytesIO(example("fish")), "fishes.tsv")).request.path
    other = client.send(table, target="2", use1="on", preset="cart").request.path
    assert ("fishes.tsv" in client.get(table).text, other in client.get(table).text) == (True, True)
    assert "fishes.tsv" in visit(client, f"{tree}/evaluation").text
    client.send(f"{second}/delete")
    assert "fishes.tsv" not in client.get(table).text


def test_only_its_owner_is_offered_to_delete_an_imported_tree(client, stranger):
    tree = client.send("/open", tree='{"wings": {"yes": "bird", "no": "fish"}}').request.path
    assert ["/delete" in visit(visitor, tree).text for visitor in (client, stranger)] == [True, False]


def test_the_cache_is_bounded_and_drops_what_was_used_longest_ago():
    cache = Cache(100_000)
    for name in "abcdef":
        cache.get((name,), lambda: bytes(30_000))
        cache.get(("a",), pytest.fail)
    assert len(cache.get(("too large",), lambda: bytes(200_000))) == 200_000
    assert cache.ids() == {"a", "e", "f"}


def test_a_browser_caches_for_good_only_the_files_of_this_version(client):
    linked = re.search(r'href="(/static/\w+/base.css)"', client.get("/").text)[1]
    for path in (linked, "/static/base.css", "/static/older/base.css"):
        with client.get(path) as reply:
            assert (reply.status_code, reply.cache_control.immutable) == (200, path == linked)
