"""Open a tree, share it, and use it inside another site's page."""

import re
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest
from playwright.sync_api import expect

from tests.browser.steps import FISH, follow, paste_tree, press


@pytest.fixture
def course(tmp_path):
    """The address of another site, which serves the files of `tmp_path`."""
    (tmp_path / "favicon.ico").touch()
    with ThreadingHTTPServer(
        ("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=tmp_path)
    ) as server:
        threading.Thread(target=server.serve_forever).start()
        yield f"http://localhost:{server.server_port}"
        server.shutdown()


def classify_a_fish(place):
    place.get_by_label("no surfacing", exact=True).and_(place.locator("select")).select_option("1")
    place.get_by_label("flippers", exact=True).and_(place.locator("select")).select_option("1")
    press(place, "Classify")
    expect(place.locator(".verdict")).to_have_text("class: yes")


def test_paste_a_nested_dict_walk_it_classify_and_delete_it(page):
    page.goto("/")
    follow(page, "Open one from scikit-learn")
    page.fill("#tree", FISH[:-1])
    press(page, "Open the tree")
    expect(page.get_by_role("alert")).to_contain_text("ends too soon")
    expect(page.locator("#tree")).to_have_value(FISH[:-1])
    paste_tree(page)
    page.locator('[data-node="2"]').first.click()
    expect(page.locator("#node-heading")).to_have_text("Question: flippers")
    classify_a_fish(page)
    page.goto("/")
    follow(page, "Pasted tree")
    follow(page, "Delete")
    press(page, "Delete")
    expect(page.get_by_role("link", name="Pasted tree")).to_have_count(0)


def test_a_saved_tree_opens_from_its_file(page):
    page.goto("/examples/tennis")
    saved = page.request.get(f"{page.url}.json").body()
    page.goto("/open")
    page.set_input_files("#file", {"name": "mine.json", "mimeType": "application/json", "buffer": saved})
    if not page.scripted:
        press(page, "Read the file")
    expect(page.locator("h1")).to_have_text("mine.json → PlayTennis")


def test_the_snippet_works_in_another_sites_page(page, course, tmp_path):
    paste_tree(page)
    follow(page, "Share")
    (tmp_path / "index.html").write_text(f"<!doctype html>{page.input_value('#snippet')}", "utf-8")
    page.goto(course)
    frame = page.frame_locator("iframe")
    classify_a_fish(frame)
    frame.locator("#answer").get_by_role("link", name="yes").click()
    expect(frame.get_by_role("link", name="Open in gaintree")).to_have_attribute("href", re.compile("node=4"))


def test_a_frame_keeps_the_language_of_its_snippet_without_a_cookie(page, course, tmp_path):
    page.goto("/examples/tennis")
    page.goto(f"{page.url}/share?language=zh")
    (tmp_path / "index.html").write_text(
        f"<!doctype html><meta charset=utf-8>{page.input_value('#snippet')}", "utf-8"
    )
    page.context.clear_cookies()
    page.goto(course)
    frame = page.frame_locator("iframe")
    press(frame, "分类")
    frame.locator("#answer .steps a").first.click()
    expect(frame.locator("#links a").last).to_have_attribute("href", re.compile("node="))
    expect(frame.locator(".chances caption")).to_have_text("概率")
    if not page.scripted:
        expect(frame.locator(".still image")).to_have_attribute("href", re.compile("language=zh"))
    assert page.context.cookies() == []


def test_back_leaves_the_course_page_whatever_was_done_in_its_frame(new_page, course, tmp_path):
    page = new_page()
    paste_tree(page)
    follow(page, "Share")
    share = page.url
    (tmp_path / "index.html").write_text(f"<!doctype html>{page.input_value('#snippet')}", "utf-8")
    page.goto(course)
    frame, steps = page.frame_locator("iframe"), page.evaluate("history.length")
    link = frame.get_by_role("link", name="Open in gaintree")
    frame.locator('[data-node="2"]').first.click()
    expect(link).to_have_attribute("href", re.compile("node=2"))
    classify_a_fish(frame)
    frame.locator("#answer").get_by_role("link", name="yes").click()
    expect(link).to_have_attribute("href", re.compile("node=4"))
    assert page.evaluate("history.length") == steps
    page.go_back()
    expect(page).to_have_url(share)


@pytest.mark.parametrize("width", [380, 700])
def test_a_frame_shows_the_tree_and_the_answer_together(page, width):
    page.goto("/examples/tennis")
    page.set_viewport_size({"width": width, "height": 560})
    page.goto(f"{page.url}/embed")
    press(page, "Classify")
    expect(page.locator(".verdict")).to_be_in_viewport(ratio=0.99)
    page.locator("#answer .steps").first.scroll_into_view_if_needed()
    expect(page.locator(".stage")).to_be_in_viewport(ratio=0.99)
