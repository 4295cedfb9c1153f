"""Reading a file another way and editing a copy: no row, name or choice is lost on the way."""

import io
import re

import xlsxwriter
from playwright.sync_api import expect

from tests.browser.steps import FISH, follow, grow, press, unfold, upload
from tests.support import example, tsv

LETTERS = b"A,B,C,Class\nA,A,x,yes\nB,B,y,no\nA,B,x,yes\nB,A,y,no\nA,A,y,no\nB,B,x,yes\n"
MISTAKEN = b"snow,calm,ski\nsun,low,go\nrain,high,stay\nsun,high,go\nrain,low,stay\n"


def name_field(page, number):
    return page.get_by_label(f"Name of column {number}")


def expect_rows(page, count):
    expect(page.locator(".figures")).to_contain_text(f"{count} rows")


def test_the_browsers_language_settles_the_encoding_and_another_is_one_click_away(new_page):
    polish = "Dochód,Kupił\nśredni,tak\nniski,nie\nniski,nie\n".encode("cp1250")
    upload(page := new_page(locale="pl-PL"), polish)
    expect(name_field(page, 2)).to_have_value("Kupił")
    upload(page := new_page(locale="en-US"), polish)
    name_field(page, 1).fill("Income")
    page.get_by_role("button", name="Dochód Kupił średni").first.click()
    expect(name_field(page, 2)).to_have_value("Kupił")
    expect(name_field(page, 1)).to_have_value("Income")
    page.get_by_role("button", name="Western European").click()
    expect(name_field(page, 2)).to_have_value("Kupi³")


def test_a_row_typed_with_spaces_is_added_and_a_short_one_refused(page):
    page.goto("/examples/tennis")
    follow(page, "Edit a copy")
    page.get_by_label("Wind").first.fill("Strong")
    page.fill("#pasted", "D15 Sunny Hot High Yes")
    press(page, "Grow the tree")
    expect(page.get_by_role("alert")).to_contain_text("Line 1 of the pasted rows does not have 6 cells")
    press(page, "中文")
    expect(page.locator("h1")).to_contain_text("副本")
    press(page, "English")
    expect(page.get_by_label("Wind").first).to_have_value("Strong")
    expect(page.locator("#pasted")).to_have_value("D15 Sunny Hot High Yes")
    page.fill("#pasted", "D15 Sunny Hot High Weak Yes")
    grow(page)
    expect(page.locator(".impurity")).to_contain_text("0.918")  # 10 against 5


def test_rows_are_added_and_removed_in_the_grid(page):
    page.goto("/examples/fish")
    follow(page, "Edit a copy")
    page.get_by_role("button", name="Remove this row").first.click()
    expect(page.locator("tbody tr")).to_have_count(4)
    press(page, "Add a row")
    expect(page.locator("tbody tr")).to_have_count(5)
    for cell, text in zip(page.locator("tbody tr:last-child input").all(), ["0", "0", "No"], strict=True):
        cell.fill(text)
    grow(page)
    expect(page.locator(".impurity")).to_contain_text("0.722")  # 1 against 4
    page.go_back()
    expect(page.locator("tbody tr:last-child input").last).to_have_value("No")
    expect(page.locator("tbody tr")).to_have_count(5)


def test_a_copy_keeps_a_dash_that_is_a_value_also_when_it_is_renamed(page):
    upload(page, tsv("hue|y / red|a / red|a / -|b / blue|b / blue|b"))
    unfold(page, "Read the file another way")
    page.get_by_label("Marks that are values").fill("-")
    grow(page)
    follow(page, "Edit a copy")
    grow(page)
    expect(page.locator(".winner")).to_contain_text("0.971")  # it would be 0.800 with a missing value
    follow(page, "Table and options")
    name_field(page, 1).fill("colour")
    grow(page)
    expect(page.locator(".winner")).to_contain_text(re.compile(r"colour[\s\S]*0\.971"))


def test_renaming_a_column_leaves_the_header_a_header(page):
    upload(page, LETTERS)
    name_field(page, 3).fill("Size")
    press(page, "Apply")
    expect(page).to_have_url(re.compile("target="))
    expect_rows(page, 6)
    page.get_by_label("The first row is data").check()
    press(page, "Apply")
    expect_rows(page, 7)
    expect(name_field(page, 1)).to_have_value("")
    expect(name_field(page, 3)).to_have_value("Size")


def test_names_typed_over_a_row_of_data_do_not_lose_it_unseen(page):
    upload(page, MISTAKEN)
    for number, name in enumerate(["sky", "wind", "plan"], 1):
        name_field(page, number).fill(name)
    unfold(page, "Read the file another way")
    page.get_by_label("Separator").select_option("comma")
    press(page, "Grow the tree")
    expect(page.locator(".about .notice")).to_contain_text("“snow | calm | ski”, was taken as the header")
    page.get_by_label("The first row is data").check()
    grow(page)
    expect(page.locator(".winner")).to_contain_text("sky")
    follow(page, "Table and options")
    expect_rows(page, 5)


def test_another_sheet_starts_with_its_own_target_and_ticks(page):
    content = io.BytesIO()
    with xlsxwriter.Workbook(content) as book:
        for title, names in {"One": ["a", "b", "c"], "Two": ["p", "q", "r"]}.items():
            sheet = book.add_worksheet(title)
            for at, row in enumerate([names, ["x", "u", "yes"], ["y", "v", "no"], ["x", "v", "yes"]]):
                sheet.write_row(at, 0, row)
    upload(page, content.getvalue(), "book.xlsx")
    page.get_by_label("Predict a").check()
    page.get_by_label("Use b").uncheck()
    page.get_by_label("J48").check()
    unfold(page, "Read the file another way")
    page.get_by_label("Sheet").select_option("Two")
    press(page, "Grow the tree")
    expect(page.get_by_role("status")).to_contain_text("The file was read again")
    for label in ("Predict r", "Use q", "J48"):
        expect(page.get_by_label(label)).to_be_checked()


def test_corrected_text_outlasts_an_option_and_a_change_of_language(page):
    page.goto("/")
    page.fill("#text", "day,y\n01/02/2024,a\n03/04/2024,b\nshort")
    press(page, "Read the table")
    page.fill("#text", corrected := "day,y\n01/02/2024,a\n03/04/2024,b\n05/06/2024,c")
    press(page, "中文")
    expect(page.locator("html")).to_have_attribute("lang", "zh-Hans")
    expect(page.locator("#text")).to_have_value(corrected)
    press(page, "English")
    page.fill("#text", corrected + "\n07/08/2024,d")
    page.get_by_label("Order of dates").select_option("day-first")
    press(page, "Read it this way")
    expect_rows(page, 4)
    expect(page.locator("#rows")).to_contain_text("2024-08-07")


def test_enter_grows_the_tree_and_the_language_keeps_the_form(page):
    upload(page, example("tennis"))
    unfold(page, "Limits on depth and size")
    page.get_by_label("Greatest depth").fill("1")
    press(page, "中文")
    press(page, "English")
    page.get_by_label("Greatest depth").press("Enter")
    expect(page.locator(".figures")).to_contain_text("3 leaves depth 1")


def test_a_validation_file_is_listed_once_and_its_skipped_lines_are_shown(page):
    held_out = {
        "name": "held.tsv",
        "mimeType": "text/plain",
        "buffer": example("tennis") + b"Source: a book\n",
    }
    upload(page, example("tennis"))
    unfold(page, "Pruning")
    page.locator("[name=prune]").select_option("reduced-error")
    page.set_input_files("[name=validation_file]", held_out)
    press(page, "Grow the tree")
    expect(page.get_by_role("alert")).to_contain_text("“Source: a book”")
    for _ in range(2):
        page.set_input_files("[name=validation_file]", held_out)
        grow(page)
        follow(page, "Table and options")
    expect(page.locator("[name=validation] option", has_text="held.tsv")).to_have_count(1)


def test_a_tree_opens_from_the_front_page(page):
    page.goto("/examples/fish")
    saved = page.request.get(page.url + ".json").body()
    page.goto("/")
    page.set_input_files("#file", {"name": "tree.json", "mimeType": "application/json", "buffer": saved})
    if not page.scripted:
        press(page, "Read the file")
    expect(page.locator(".figures")).to_contain_text("3 leaves")
    page.goto("/")
    page.fill("#text", FISH[:-1])
    press(page, "Read the table")
    expect(page.locator("#tree")).to_have_value(FISH[:-1])
    page.fill("#tree", FISH)
    press(page, "Open the tree")
    expect(page.locator(".figures")).to_contain_text("3 leaves")


def test_the_address_after_an_edit_does_not_open_the_tree_from_before_it(new_page):
    upload(page := new_page(), tsv("patient|sick / secret|yes / other|no / other|no"))
    grow(page)
    before = page.url.rpartition("/")[2]
    follow(page, "Edit a copy")
    page.locator("input[value=secret]").fill("hidden")
    grow(page)
    page.reload()
    expect(page.get_by_role("link", name="Compare the two")).to_be_visible()
    (stranger := new_page()).goto(page.url)
    expect(stranger.locator(".winner")).to_be_visible()
    assert before not in page.url + stranger.content()
    page.go_back()
    press(page, "Choose other options")
    expect(page.get_by_label("Predict sick")).to_be_checked()
    assert before not in page.url


def test_a_column_that_is_named_id_is_left_out(page):
    rows = (f"{1000025 + 37 * n * n},{'ab'[n % 2]},{'yn'[n % 3 == 0]}\n" for n in range(1, 13))
    upload(page, "".join(rows).encode())
    name_field(page, 1).fill("Id")
    grow(page)
    expect(page.locator(".figures")).to_contain_text("2 leaves")


def test_a_copy_from_the_tables_page_keeps_what_was_chosen_there(page):
    upload(page, example("tennis"))
    page.get_by_label("Predict Wind").check()
    name_field(page, 2).fill("Sky")
    press(page, "Edit a copy")
    page.get_by_label("Sky").first.fill("Fog")
    press(page, "Save the copy")
    expect(page.get_by_label("Predict Wind")).to_be_checked()
    expect(page.locator("#rows")).to_contain_text("Fog")
