"""Steps 2 and 9 of the manual's first lesson, in its words."""

from playwright.sync_api import expect

from tests.browser.steps import follow, grow, unfold


def open_tennis(page):
    page.goto("/")
    follow(page, "Play tennis")


def test_a_figure_opens_to_its_arithmetic(new_page):
    open_tennis(page := new_page())
    follow(page, "0.247")
    expect(page.locator("main")).to_contain_text("0.246")


def test_the_day_has_the_highest_gain_and_predicts_nothing(new_page):
    open_tennis(page := new_page())
    follow(page, "Evaluate")
    unfold(page, "More")
    follow(page, "Table and options")
    page.get_by_role("checkbox", name="Day").check()
    grow(page)
    expect(page.locator(".gains tr", has_text="chosen")).to_contain_text("Day")
    follow(page, "Evaluate")
    expect(page.locator("main")).to_contain_text("64.3%")
