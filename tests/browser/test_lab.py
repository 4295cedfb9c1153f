"""The teaching tools in a real browser, with and without JavaScript."""

import re

from playwright.sync_api import expect

from tests.browser.steps import follow, grow, press, unfold, upload


def more(page, name):
    unfold(page, "More")
    page.locator(".masthead").get_by_role("link", name=name).click()


def test_a_figure_opens_to_its_arithmetic_and_links_keep_the_unit(page):
    page.goto("/examples/tennis")
    page.locator(".winner .decides a").click()
    expect(page.locator(".worked:has(:target)")).to_contain_text(
        re.compile(r"0.940\s*−0.694\s*=0.247.*give 0.246", re.S)
    )
    page.get_by_label("Unit").select_option("nat")
    page.get_by_label("Decimals").select_option("4")
    press(page, "Show")
    page.locator(".latex summary").nth(2).click()
    expect(page.locator("#latex-3")).to_have_value(re.compile(r"0.6518 - 0.4807 \\approx 0.1710"))
    follow(page, "Back to the gain table")
    page.click("[data-node='1']")
    expect(page.locator(".impurity")).to_contain_text("0.6730 nats")


def test_every_cut_is_listed_and_one_can_be_taken(page):
    page.goto("/examples/watermelon-3")
    page.locator(".gains tr", has_text="密度").locator(".decides a").click()
    expect(page.locator("#tried tbody tr")).to_have_count(16)
    page.locator("#tried tbody").get_by_role("link", name="≤ 0.42").click()
    press(page, "Split the node this way")
    expect(page.locator(".winner")).to_contain_text(re.compile(r"密度 ≤ 0.42\s+chosen\s+0.093"))


def test_stepping_forward_and_back(page):
    page.goto("/examples/tennis")
    follow(page, "Watch it grow")
    expect(page.locator(".parting li")).to_have_count(3)
    follow(page, "Next step")
    expect(page.locator(".why")).to_contain_text("Humidity has the highest gain")
    expect(page.locator("#rows tbody tr:not(.group)")).to_have_count(5)
    assert page.url.endswith("/steps/2")
    follow(page, "Step back")
    expect(page.locator("#counter")).to_have_text("Step 1 of 8")


def test_the_keyboard_steps_and_plays_and_nothing_jumps(new_page):
    page = new_page()
    page.goto("/examples/lenses")
    follow(page, "Watch it grow")
    root = page.locator("[data-node='0'] text").first
    place = root.bounding_box()
    for key, step in (("ArrowRight", 2), ("End", 15), ("ArrowLeft", 14), ("Home", 1), ("p", 2)):
        page.keyboard.press(key)
        expect(page.locator("#counter")).to_have_text(f"Step {step} of 15")
        assert root.bounding_box() == place
    expect(page.locator("#counter")).to_have_text("Step 3 of 15")
    press(page, "Pause")
    page.get_by_role("link", name="Step back").press("Enter")
    expect(page.locator("#counter")).to_have_text("Step 2 of 15")
    expect(page.get_by_role("link", name="Step back")).to_be_focused()


def test_take_a_tied_feature_and_compare(page):
    page.goto(page.goto("/examples/watermelon-2").url + "?node=1")
    press(page, "Take 脐部 instead")
    expect(page.locator(".why")).to_contain_text("脐部 was chosen by hand")
    follow(page, "Compare the two")
    expect(page.get_by_role("heading", name="first part")).to_contain_text("纹理 = 清晰")


def test_build_by_hand_and_let_the_algorithm_finish(page):
    page.goto("/examples/tennis")
    more(page, "Build it by hand")
    expect(page.locator(".gains")).to_be_hidden()
    page.get_by_label("Split on").select_option("Wind")
    press(page, "Split")
    expect(page.locator(".trail")).to_contain_text("Wind = Weak")
    press(page, "Make a leaf")
    unfold(page, "Show the gains")
    expect(page.locator(".gains")).to_be_visible()
    follow(page, "Let the algorithm finish")
    expect(page.locator(".notes").first).to_contain_text("Splits chosen by hand: 2")
    expect(page.locator(".figures")).not_to_contain_text("depth 1")


def test_one_click_compares_the_four_presets(page):
    page.goto("/examples/weather")
    more(page, "Compare")
    follow(page, "Compare ID3, C4.5, J48 and CART")
    expect(page.locator("table").first.locator("tbody th")).to_have_text(
        [re.compile(n) for n in ("ID3", "C4.5", "J48", "CART")]
    )
    expect(page.locator("main")).to_contain_text("same 10 folds")


def test_twenty_questions(page):
    page.goto("/examples/weather")
    more(page, "Twenty questions")
    expect(page.locator(".question")).to_contain_text("0.940 bits left")
    follow(page, "Don't know")
    page.get_by_label("humidity?").fill("70")
    press(page, "Answer")
    press(page, "false")
    expect(page.locator(".verdict")).to_have_text("play: yes")
    expect(page.locator(".turns tr").last).to_contain_text("0.000 bits left")


def test_the_smallest_tree(page):
    page.goto("/examples/stairs")
    more(page, "The smallest tree")
    follow(page, "Fewest expected questions")
    expect(page.locator(".notice")).to_have_text(re.compile("not the smallest.*proven best"))


def test_regions_and_the_step_function(page):
    page.goto("/examples/iris")
    more(page, "Regions")
    follow(page, "Grow a tree from what is plotted alone")
    expect(page.locator(".notice")).to_have_count(0)
    expect(page.locator(".dots path")).to_have_count(150)
    page.goto("/examples/regression")
    more(page, "Regions")
    expect(page.locator("h2")).to_have_text("The tree as a step function")


def test_dates_on_a_vertical_axis_are_clear_of_its_title(page):
    rows = (f"2024-03-{day + 1:02},{day * 7 % 10}.5,{'ab'[day % 3 == 0]}\n" for day in range(28))
    upload(page, ("date,hours,result\n" + "".join(rows)).encode())
    grow(page)
    page.goto(f"{page.url}/regions?x=1&y=0")
    title = page.locator(".chart .title", has_text="date").bounding_box()
    tick = page.locator(".chart text", has_text="2024-03").first.bounding_box()
    assert title["x"] + title["width"] <= tick["x"]
