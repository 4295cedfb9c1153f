"""A teacher and two students."""

import pytest
from playwright.sync_api import expect

from tests.browser.steps import follow, press, unfold
from tests.browser.test_accessibility import axe, faults  # noqa: F401
from tests.homework.test_marking import BOOK


def set_homework(teacher, mode):
    teacher.goto("/examples/tennis")
    unfold(teacher, "More")
    follow(teacher, "Set as homework")
    teacher.get_by_label("Title").fill("Week 3")
    teacher.get_by_label("How deep to go").fill("1")
    teacher.get_by_role("radio", name=mode).check()
    teacher.get_by_label("A table for each student").uncheck()
    press(teacher, "Make the exercise")
    return teacher.input_value("#student-link")


def give_name(student, link):
    student.goto(link)
    student.get_by_label("Your name").fill("2041")
    press(student, "Begin")


def begin(student, link):
    give_name(student, link)
    student.wait_for_url("**/a/*")


def fill_root(student, entropy):
    student.get_by_label("Entropy of the node").fill(entropy)
    for name, gain in BOOK.items():
        student.get_by_role("textbox", name=name).fill(gain)
    student.get_by_role("radio", name="Outlook").check()


def test_practice(new_page):
    teacher, phone, plain = new_page(), new_page(390), new_page(java_script_enabled=False)
    link = set_homework(teacher, "Practice")
    begin(phone, link)
    fill_root(phone, "0.652")
    expect(phone.get_by_text("Saved", exact=True)).to_be_visible()
    phone.goto(link)
    follow(phone, "Go on as 2041")
    press(phone, "Check")
    expect(phone.get_by_role("alert")).to_contain_text("natural logarithms")
    expect(teacher.locator(".register")).to_contain_text("Natural logarithm")

    give_name(plain, link)
    expect(plain.get_by_role("alert")).to_contain_text("already work under this name")
    press(plain, "Begin again from nothing")
    expect(plain.get_by_label("Entropy of the node")).to_have_value("")
    fill_root(plain, "0,94")
    press(plain, "Check")
    for label in ("No", "Yes", "Yes"):
        follow(plain, "Next node")
        plain.get_by_role("radio", name=label).check()
        press(plain, "Check")
    expect(plain.locator(".summary")).to_contain_text("9 of 9 steps")
    expect(teacher.get_by_role("row", name="attempt 2")).to_contain_text("100%")
    teacher.goto("/")
    expect(teacher.get_by_role("link", name="Week 3")).to_be_visible()


def test_a_test_is_marked_when_it_is_released(new_page, page):
    teacher = new_page()
    begin(page, set_homework(teacher, "Test"))
    fill_root(page, "0.283")
    press(page, "Hand in this node")
    expect(page.locator("#node h2")).to_have_text("Outlook = Sunny")
    follow(teacher, "Release the answers")
    press(teacher, "Release the answers")
    expect(teacher.get_by_text("Answers released")).to_be_visible()
    follow(page, "Root")
    expect(page.get_by_role("alert")).to_contain_text("base 10")


@pytest.mark.parametrize(("width", "locale"), [(1366, "en-GB"), (390, "zh-CN")])
def test_no_page_has_a_serious_fault(new_page, axe, width, locale):  # noqa: F811
    teacher, student, page = new_page(), new_page(), new_page(width, locale=locale)
    link = set_homework(teacher, "Practice")
    begin(student, link)
    fill_root(student, "0.652")
    press(student, "Check")
    press(student, "Show the worked answer")
    page.goto("/examples/weather")
    found, tree, own = {}, page.url, teacher.url
    for path in (
        f"{tree}/homework",
        f"{tree}/check",
        link,
        f"{link}/poster",
        student.url,
        f"{own}/delete",
        own,
    ):
        page.goto(path)
        found[path] = faults(page, axe)
    for button in ("[name=keys]", "#names >> xpath=../..//button[1]"):
        page.goto(own)
        page.click(button)
        page.wait_for_selector(".sheet")
        found[button] = faults(page, axe)
    assert {path: serious for path, serious in found.items() if serious} == {}
