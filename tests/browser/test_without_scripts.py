"""A form works when its script is refused, or meets an old browser."""

import re

import pytest
from playwright.sync_api import expect

from tests.browser.steps import FISH, grow, press
from tests.support import example

FILES = {"/": (example("fish"), "/d/"), "/open": (FISH.encode(), "/t/")}


def choose(page, content):
    page.set_input_files("#file", {"name": "mine.txt", "mimeType": "text/plain", "buffer": content})


@pytest.mark.parametrize("path", FILES)
def test_a_file_is_sent_by_its_button_when_no_script_runs(new_page, path):
    page, (content, leads_to) = new_page(390), FILES[path]
    page.route("**/*.js", lambda route: route.fulfill(body="", content_type="text/javascript"))
    page.goto(path)
    for _ in range(2):
        choose(page, content)
        press(page, "Read the file")
        page.wait_for_url(re.compile(leads_to))
        page.go_back()


def test_a_chosen_file_is_sent_at_once_without_request_submit(new_page):
    page = new_page()
    page.add_init_script("delete HTMLFormElement.prototype.requestSubmit")
    page.goto("/")
    expect(page.get_by_role("button", name="Read the file")).to_be_hidden()
    choose(page, example("fish"))
    page.wait_for_url(re.compile("/d/"))
    grow(page)
