"""Presets, pruning, evaluation and several targets in a real browser."""

import re

from playwright.sync_api import expect

from tests.browser.steps import follow, grow, press, unfold, upload
from tests.support import example, tsv


def as_file(content):
    return {"name": "other.tsv", "mimeType": "text/plain", "buffer": content}


def test_a_preset_and_a_textbook_change_the_gain_table(page):
    upload(page, example("loans"))
    page.get_by_label("CART Splits").check()
    page.get_by_label("My textbook").select_option("li-hang")
    grow(page)
    expect(page.locator(".gains thead")).to_contain_text(
        re.compile(r"Feature\s*Decrease in Gini\s*Gini index")
    )
    expect(page.locator(".gains tbody tr").last).to_contain_text(
        re.compile(r"信贷情况 = 一般\s+0.160\s*0.320")
    )


def test_prune_by_a_validation_file_and_open_a_point_of_the_curve(page):
    upload(page, example("watermelon-pruning"))
    unfold(page, "Pruning")
    page.get_by_label("Pruning", exact=True).select_option("reduced-error")
    page.get_by_label("File of a validation table").set_input_files(as_file(example("watermelon-validation")))
    grow(page)
    unfold(page, "More")
    follow(page, "Pruning")
    expect(page.locator(".decisions")).to_contain_text("make a leaf")
    page.locator(".chart a").first.click()
    expect(page.locator(".figures")).to_contain_text("1 leaf")


def test_evaluate_and_open_the_misclassified_rows(page):
    page.goto("/examples/iris")
    follow(page, "Evaluate")
    expect(page.locator(".tiles")).to_contain_text(re.compile(r"Test accuracy\s*9\d"))
    wrong = page.locator(".wrong a").first
    count = int(wrong.inner_text())
    wrong.click()
    expect(page.locator("#rows tbody tr")).to_have_count(count)
    unfold(page, "Evaluate another way")
    page.get_by_label("Hold out a share").check()
    page.get_by_label("Held-out share").fill("0.2")
    press(page, "Evaluate")
    expect(page.locator("h2").first).to_contain_text("30 held-out rows")


def test_one_form_answers_several_targets(page):
    upload(page, example("weather"))
    unfold(page, "More targets")
    page.locator("[name=also1]").check()
    press(page, "Grow the tree")
    page.get_by_label("outlook").select_option("overcast")
    press(page, "Predict")
    expect(page.locator(".verdict")).to_have_text([re.compile("play: yes"), re.compile(r"temperature: \d")])


def test_a_column_of_counts_is_asked_about(page):
    upload(page, tsv("x|y|count / p|yes|30 / p|no|10 / q|yes|10 / q|no|30"))
    expect(page.locator(".notice")).to_contain_text("Does “count” say how often")
    grow(page)
    expect(page.locator(".winner")).to_contain_text("0.189")
    expect(page.locator("#rows .group").first).to_contain_text("2 rows, weight 40")
