"""What a page says of a tree stays true after the next step."""

from playwright.sync_api import expect

from tests.browser.steps import follow, grow, press, unfold, upload
from tests.browser.test_lab import more
from tests.support import example, tsv


def split_on(page, feature, cut=None):
    if page.get_by_label("Split on").is_hidden():
        unfold(page, "Choose for yourself")
    page.get_by_label("Split on").select_option(feature)
    if cut:
        page.get_by_label("Cut, for a number").fill(cut)
    press(page, "Split")


def options_of(page, name):
    page.goto(f"/examples/{name}")
    follow(page, "Table and options")


def test_the_banner_follows_a_choice_its_undoing_and_back(page):
    page.goto("/examples/tennis")
    split_on(page, "Humidity")
    expect(page.locator(".notice")).to_contain_text("Without your choice, the tree has 5 leaves.")
    unfold(page, "Choose for yourself")
    press(page, "Undo my choice")
    expect(page.locator(".figures")).to_contain_text("5 leaves")
    expect(page.locator(".notice")).to_contain_text("Before you undid your choice, the tree had 8 leaves.")
    page.go_back()
    expect(page.locator(".notice")).to_contain_text("Without your choice, the tree has 5 leaves.")
    follow(page, "Compare the two")
    expect(page.locator(".versus tbody a")).to_have_text(["A: ID3", "B: ID3 with choices by hand"])


def test_fewest_leaves_counts_alike_on_the_comparison_and_on_the_tree(page):
    page.set_viewport_size({"width": 390, "height": 800})
    page.goto("/examples/watermelon-2")
    more(page, "The smallest tree")
    follow(page, "Fewest leaves")
    expect(page.locator(".versus tbody td:first-of-type:visible")).to_have_text(["8", "7"])
    page.locator(".versus").get_by_role("link", name="Smallest").click()
    expect(page.locator(".figures")).to_contain_text("7 leaves")


def test_the_arithmetic_of_a_cut_takes_that_cut(page):
    page.goto("/examples/weather")
    split_on(page, "temperature", "70.5")
    page.locator(".winner .decides a").click()
    expect(page.locator("h2").first).to_contain_text("temperature ≤ 70.5")
    expect(page.locator("main")).to_contain_text("The tree splits the node this way.")
    expect(page.get_by_role("button", name="Split the node this way")).to_have_count(0)
    page.locator("#tried tbody").get_by_role("link", name="≤ 66.5").click()
    press(page, "Split the node this way")
    expect(page.locator(".winner")).to_contain_text("temperature ≤ 66.5")
    expect(page.locator(".notice")).to_contain_text("Before you changed your choice")


def test_a_choice_that_pruning_removes_is_told_and_can_be_undone(page):
    options_of(page, "tennis")
    page.get_by_label("J48").check()
    grow(page)
    page.goto(page.url + "?node=1")
    split_on(page, "Wind")
    expect(page.locator(".notice")).to_contain_text("overruled a choice by hand, at or below Outlook = Sunny")
    follow(page, "See why")
    expect(page.locator(".decisions tr", has_text="#1 Wind")).to_contain_text("make a leaf")
    page.go_back()
    press(page, "Undo my choice")
    expect(page.locator(".why")).to_contain_text("Humidity has the highest")
    expect(page.locator("main")).not_to_contain_text("overruled")


def test_the_least_gain_is_given_in_the_unit_of_the_gains(page):
    options_of(page, "tennis")
    unfold(page, "Limits on depth and size")
    page.get_by_label("Least gain").fill("0.3")
    grow(page)
    page.locator(".decides a").first.click()
    page.get_by_label("Unit").select_option("nat")
    press(page, "Show")
    expect(page.locator(".notes").first).to_contain_text("Least gain: 0.208 nats (0.3 bits)")
    follow(page, "Back to the gain table")
    expect(page.locator(".why")).to_contain_text("more than 0.208 nats (0.3 bits)")


def test_a_tiny_winning_gain_is_not_shown_as_zero(page):
    rows = ["p|yes", "q|no"] * 51 + ["p|no", "q|yes"] * 50
    upload(page, tsv(" / ".join(["side|class", *rows])))
    grow(page)
    expect(page.locator(".why")).to_contain_text("side has the highest gain, 0.000071,")
    page.locator(".winner .decides a").click()
    expect(page.locator(".worked:has(:target)")).to_contain_text("0.000071")


def test_evaluate_goes_the_way_that_is_marked_although_a_file_was_chosen(page):
    page.goto("/examples/tennis")
    follow(page, "Evaluate")
    for way, heading in (
        ("Cross-validate", "10-fold cross-validation"),
        ("Use a test table", "A test table"),
    ):
        unfold(page, "Evaluate another way")
        page.set_input_files(
            "[name=file]", {"name": "t.tsv", "mimeType": "text/plain", "buffer": example("tennis")}
        )
        page.get_by_label(way).check()
        press(page, "Evaluate")
        expect(page.locator("h2").first).to_contain_text(heading)


def build_on_wind(page):
    """From a tree with a depth limit and pruning."""
    options_of(page, "tennis")
    unfold(page, "Limits on depth and size")
    page.get_by_label("Greatest depth").fill("2")
    page.locator(".grow summary", has_text="Pruning").click()
    page.get_by_label("cp", exact=True).fill("0.01")
    grow(page)
    own = page.url
    more(page, "Build it by hand")
    split_on(page, "Wind")
    expect(page.locator(".figures")).to_contain_text("Built by hand")
    expect(page.locator(".notes").first).to_contain_text("When the algorithm finishes: Greatest depth: 2")
    return own


def test_finishing_keeps_the_depth_limit_and_pruning(page):
    own = build_on_wind(page)
    follow(page, "Let the algorithm finish")
    expect(page.locator(".notes").first).to_contain_text("Greatest depth: 2 · cp: 0.01")
    expect(page.locator(".figures")).to_contain_text("depth 2")
    follow(page, "Compare the two")
    follow(page, "A: ID3")
    expect(page).to_have_url(own)


def test_the_options_keep_a_tree_by_hand_until_its_splits_are_unticked(page):
    own = build_on_wind(page)
    built = page.url.partition("?")[0]
    follow(page, "Table and options")
    grow(page)
    expect(page).to_have_url(built)
    follow(page, "Table and options")
    page.get_by_label("Keep the splits chosen by hand").uncheck()
    expect(page.get_by_label("Go on building by hand")).to_be_hidden()
    grow(page)
    expect(page).to_have_url(own)
