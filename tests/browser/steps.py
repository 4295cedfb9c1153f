"""What a user does, again and again."""

import re

from playwright.sync_api import expect

expect.set_options(timeout=20_000)
FISH = "{'no surfacing': {0: 'no', 1: {'flippers': {0: 'no', 1: 'yes'}}}}"


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def follow(page, name):
    page.get_by_role("link", name=name).first.click()


def unfold(page, summary):
    page.locator("summary", has_text=summary).click()


def upload(page, content, name="table.tsv"):
    page.goto("/")
    page.set_input_files("#file", {"name": name, "mimeType": "text/plain", "buffer": content})
    if not getattr(page, "scripted", True):
        press(page, "Read the file")
    page.wait_for_url(re.compile("/d/"))


def grow(page):
    press(page, "Grow the tree")
    page.wait_for_url(re.compile("/t/"))


def paste_tree(page):
    page.goto("/open")
    page.fill("#tree", FISH)
    page.locator("[name=paste]").click()
    page.wait_for_url(re.compile("/t/"))
