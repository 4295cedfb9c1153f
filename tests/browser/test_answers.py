"""Classify a row, play twenty questions, and share the answer."""

import re

from playwright.sync_api import expect

from tests.browser.steps import follow, press, unfold

NO_BRANCH = "no branch for this value of Outlook"


def field(page, name):
    return page.locator(f"[name='row.{name}']")


def send_rows(page, content):
    page.get_by_label("File of rows").set_input_files(
        {"name": "rows.csv", "mimeType": "text/csv", "buffer": content}
    )
    press(page, "Download the predictions")


def test_a_shared_answer_does_not_lead_to_the_tree_from_before(page):
    page.goto("/examples/weather")
    before = page.url.rpartition("/")[2]
    page.goto("/examples/tennis")
    page.goto(f"{page.url}?was={before}")
    field(page, "Outlook").select_option("Overcast")
    press(page, "Classify")
    follow(page, "Share this answer")
    expect(page.locator("#tree-link")).to_have_value(re.compile("row.Outlook=Overcast"))
    assert before not in page.url + page.content()
    page.goto(page.input_value("#tree-link"))
    expect(page.locator(".verdict")).to_have_text("PlayTennis: Yes")
    assert before not in page.content()


def test_the_form_takes_a_value_that_the_table_never_had(page):
    page.goto("/examples/tennis")
    tree = page.url
    for address in (f"{tree}/embed", tree):
        page.goto(address)
        field(page, "Humidity").select_option("High")
        field(page, "Wind").select_option("Strong")
        press(page, "Classify")
        expect(page.locator(".verdict")).to_have_text("PlayTennis: No")
        field(page, "Outlook").select_option(label="(another value)")
        press(page, "Classify")
        expect(page.locator("#answer")).to_contain_text(NO_BRANCH)
        expect(page.locator("#answer .chances")).to_have_text(re.compile(r"Yes\s*0.643\s*No\s*0.357"))
    follow(page, "中文")
    expect(page.locator(".verdict")).to_have_text("PlayTennis: Yes")
    expect(field(page, "Outlook").locator("option")).to_have_count(5)
    expect(field(page, "Outlook")).to_have_value("(another value)")


def test_twenty_questions_takes_a_value_that_the_table_never_had(page):
    page.goto("/examples/tennis")
    page.goto(f"{page.url}/ask")
    press(page, "Another value")
    expect(page.locator(".ending")).to_contain_text(NO_BRANCH)
    expect(page.locator(".turns tr").last).to_have_text(re.compile(r"Another value\s*0.940 bits left"))
    page.go_back()
    press(page, "Sunny")
    expect(page.locator(".question")).to_contain_text("0.971 bits left")


def test_twenty_questions_gives_the_entropy_of_the_node_that_asks_next(page):
    page.goto("/examples/iris")
    page.goto(f"{page.url}/ask")
    page.get_by_label("petal length").fill("5.0")
    press(page, "Answer")
    expect(page.locator(".question")).to_contain_text("1.000 bits left")
    expect(page.locator("main")).not_to_contain_text("several places")
    follow(page, "Don't know")
    expect(page.locator("main")).to_contain_text("several places")


def test_a_refused_file_leaves_the_row_and_its_answer(page):
    page.goto("/examples/tennis")
    field(page, "Outlook").select_option("Sunny")
    field(page, "Humidity").select_option("High")
    press(page, "Classify")
    expect(page.locator(".verdict")).to_have_text("PlayTennis: No")
    if page.scripted:
        field(page, "Wind").select_option("Weak")  # typed, and not yet sent
    unfold(page, "Classify a file of rows")
    follow(page, "Read the file another way")
    send_rows(page, b"Outlook,Wind\nSunny,Weak\n")
    expect(page.get_by_role("alert")).to_contain_text("lacks the column")
    expect(field(page, "Outlook")).to_have_value("Sunny")
    expect(field(page, "Wind")).to_have_value("Weak" if page.scripted else "")
    expect(page.locator(".verdict")).to_have_text("PlayTennis: No")
    with page.expect_download() as download:
        send_rows(page, b"Outlook,Wind,Humidity\nSunny,Weak,Normal\n")
    assert "Sunny,Weak,Normal,Yes" in download.value.path().read_text("utf-8")
