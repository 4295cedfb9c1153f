"""The QR code, the preview for chat apps, and the page that may be framed."""

import html
import io
import re

import pytest
from PIL import Image

from tests.support import example
from webapp.web.public_address import qr_svg


def test_the_qr_code_holds_the_link_to_the_tree_only(client):
    _, tree = client.grow(example("tennis"))
    link = f"http://localhost/t/{tree}"
    assert client.get(f"/t/{tree}/qr.svg?node=2").data == qr_svg(f"{link}?node=2")
    assert client.get(f"/t/{tree}/qr.svg?row.Wind={'x' * 5000}&row.Outlook={'x' * 5000}").data == qr_svg(link)


def test_the_preview_shows_no_more_than_the_link(client, stranger):
    table, tree = client.grow(example("tennis"))
    page = client.get(f"/d/{table['id']}/t/{tree}", follow_redirects=True).text
    tags = dict(re.findall(r'<meta property="og:(\w+)" content="([^"]*)"', page))
    assert "table.tsv" in page
    assert tags["title"] == "A decision tree → PlayTennis"
    assert Image.open(io.BytesIO(stranger.get(tags["image"]).data)).size == (1200, 630)


def test_only_the_embed_page_may_be_framed_and_it_sets_no_cookie(client, stranger):
    _, tree = client.grow(example("tennis"))
    for view in ("", "/share", "/ask", "/projector", ".svg"):
        assert "frame-ancestors 'none'" in client.get(f"/t/{tree}{view}").headers["Content-Security-Policy"]
    headers = stranger.get(f"/t/{tree}/embed").headers
    assert "script-src 'self'" in headers["Content-Security-Policy"]
    assert "frame-ancestors" not in headers["Content-Security-Policy"]
    assert "Set-Cookie" not in headers


def test_a_name_stays_text_in_the_snippet(client):
    _, tree = client.grow('x|a"><b> / p|m / q|n')
    snippet = html.unescape(
        re.search(r'id="snippet" readonly value="([^"]*)"', client.get(f"/t/{tree}/share").text)[1]
    )
    assert snippet.startswith(f'<iframe src="http://localhost/t/{tree}/embed?language=en"')
    assert "<b>" not in snippet


def test_share_says_that_a_secure_course_cannot_frame_a_plain_room(client, site):
    _, tree = client.grow(example("tennis"))
    site.settings = site.settings.model_copy(update={"host": "0.0.0.0"})
    assert "cannot show a room" in client.get(f"/t/{tree}/share", base_url="http://room.test").text
    assert "cannot show a room" not in client.get(f"/t/{tree}/share", base_url="https://room.test").text


@pytest.mark.parametrize("view", ["/embed", ".svg"])
def test_what_other_sites_show_takes_its_language_from_its_address(client, stranger, view):
    _, tree = client.grow(example("tennis"))
    reply = stranger.get(f"/t/{tree}{view}?language=zh")
    assert (reply.status_code, "Set-Cookie" in reply.headers, "样本" in reply.text) == (200, False, True)
    assert "样本" not in stranger.get(f"/t/{tree}{view}").text


def test_a_teacher_at_localhost_is_told_that_the_room_cannot_follow_the_links(client, site):
    _, tree = client.grow(example("tennis"))
    site.settings = site.settings.model_copy(update={"host": "0.0.0.0"})
    for page in (f"/t/{tree}/share", f"/t/{tree}/projector"):
        assert "only on this computer" in client.get(page).text
        assert "only on this computer" not in client.get(page, base_url="http://room.test").text
