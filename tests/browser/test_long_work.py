"""Work that runs as a job leads back to where it was started, however it ends."""

import re
import threading
from contextlib import contextmanager

import pytest
from playwright.sync_api import expect
from werkzeug.serving import make_server

from tests.browser.steps import follow, press
from tests.browser.test_answers import field, send_rows
from webapp.settings import Settings
from webapp.web import create_app
from webapp.worker import open_site


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    with open_site(Settings(home=tmp_path_factory.mktemp("home"), workers=1)) as opened:
        yield opened


@pytest.fixture(scope="module")
def address(site):
    """A server in this process, so that a test can say what counts as large."""
    server = make_server("127.0.0.1", 0, create_app(site), threaded=True)
    threading.Thread(target=server.serve_forever).start()
    yield f"http://127.0.0.1:{server.port}"
    server.shutdown()


@contextmanager
def held_back(site):
    """No job starts meanwhile."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(site.jobs, "_take_more", lambda: None)
        yield


def test_a_large_batch_that_is_cancelled_or_fails_comes_back_to_its_form(page, site, monkeypatch):
    page.goto("/examples/tennis")
    monkeypatch.setattr("webapp.actions.tasks.QUICK_TEXT_BYTES", 0)
    page.goto(f"{page.url}?row.Outlook=Rain&options=1")
    page.select_option("[name=separator]", "semicolon")
    with held_back(site):
        send_rows(page, b"Outlook;Wind\nSunny;Weak\n")
        expect(page.get_by_role("link", name="Back to the tree")).to_have_attribute(
            "href", re.compile("Rain")
        )
        press(page, "Cancel")
        expect(page.get_by_role("alert")).to_have_text("The work was cancelled.")
    send_rows(page, b"Outlook;Wind\nSunny;Weak\n")
    expect(page.get_by_role("alert")).to_contain_text("lacks the column", timeout=60_000)
    expect(page.locator("[name=separator]")).to_have_value("semicolon")
    expect(field(page, "Outlook")).to_have_value("Rain")
    field(page, "Wind").select_option("Strong")
    press(page, "Classify")
    expect(page.locator(".verdict")).to_have_text("PlayTennis: No")


def test_a_large_picture_can_be_cancelled_and_ends_on_a_page_that_says_so(page, site, monkeypatch):
    monkeypatch.setattr("webapp.actions.exporting.QUICK_BOXES", 0)
    page.goto("/examples/tennis" if page.scripted else "/examples/weather")
    tree = page.url

    def ask_for(format_name):
        page.locator("#tree summary").click()
        page.locator(f"#downloads a[href*='.{format_name}']").click()

    with held_back(site):
        ask_for("png")
        expect(page.locator("h1")).to_have_text("Working it out")
        press(page, "Cancel")
        expect(page.get_by_role("alert")).to_have_text("The work was cancelled.")
    follow(page, "Back to the tree")
    with page.expect_download() as download:
        ask_for("svg")
    assert b"<svg" in download.value.path().read_bytes()
    expect(page.locator("h1")).to_have_text("Done")
    follow(page, "Back to the tree")
    expect(page).to_have_url(tree)


def test_growing_that_a_trees_page_started_leads_back_to_that_tree(page, site, monkeypatch):
    page.goto("/examples/iris")
    tree = page.url
    monkeypatch.setattr("webapp.actions.trees.QUICK_CELLS", 0)
    with held_back(site):
        page.goto(f"{tree}/compare/presets")
        expect(page.get_by_role("link", name="Back to the tree")).to_be_visible()
        press(page, "Cancel")
        expect(page.get_by_role("alert")).to_have_text("The work was cancelled.")
    follow(page, "中文")
    page.locator("main a").first.click()
    expect(page).to_have_url(tree)
