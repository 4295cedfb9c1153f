"""No answer is lost: to a restored tab, to a second tab, or to a server that goes away."""

from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect

from tests.browser.steps import follow, press, unfold
from tests.browser.test_homework import begin, fill_root, set_homework
from tests.support import serving

TEXT_BOXES = ("Entropy of the node", "Outlook", "Humidity", "Wind")


def box(page, name):
    return page.get_by_role("textbox", name=name, exact=True)


def type_and_save(page, name, text):
    box(page, name).fill(text)
    expect(page.get_by_text("Saved", exact=True)).to_be_visible()


def figures(page):
    return [box(page, name).input_value() for name in TEXT_BOXES]


def another_tab(page, url):
    tab = page.context.new_page()
    tab.goto(url)
    return tab


def kept_in_browser(page):
    return page.evaluate("Object.entries(localStorage)")


def test_a_restored_tab_has_the_figures_and_erases_none(new_page):
    page = new_page()
    begin(page, set_homework(new_page(), "Practice"))
    first = page.reload()
    assert first.headers["cache-control"] == "no-store"
    empty = first.text()
    for name, text in zip(TEXT_BOXES, ("0.940", "0.247", "0.152"), strict=False):
        type_and_save(page, name, text)

    # Even if a browser does restore the page as it first came.
    restored = page.context.new_page()
    restored.route("**/a/*", lambda route: route.fulfill(body=empty, content_type="text/html"), times=1)
    restored.goto(page.url)
    page.close()
    type_and_save(restored, "Wind", "0.048")
    assert figures(restored) == ["0.940", "0.247", "0.152", "0.048"]
    restored.reload()
    assert figures(restored) == ["0.940", "0.247", "0.152", "0.048"]


@pytest.mark.parametrize(
    ("button", "entropy"), [("Keep what I typed here", "0.5"), ("Keep what was saved", "0.94")]
)
def test_two_tabs_lose_nothing(page, new_page, button, entropy):
    begin(page, set_homework(new_page(), "Test"))
    newer = another_tab(page, page.url)
    box(newer, "Entropy of the node").fill("0.94")
    box(newer, "Outlook").fill("0.247")
    press(newer, "Save for later")
    newer.wait_for_url("**#node")

    box(page, "Entropy of the node").fill("0.5")
    box(page, "Wind").fill("0.048")
    if not page.scripted:
        press(page, "Save for later")
    expect(page.get_by_role("alert")).to_contain_text("Entropy of the node: 0.94")
    newer.reload()
    assert (figures(page), figures(newer)) == (["0.5", "", "", "0.048"], ["0.94", "0.247", "", ""])
    press(page, button)
    expect(box(page, "Outlook")).to_have_value("0.247")
    newer.reload()
    assert figures(page) == figures(newer) == [entropy, "0.247", "", "0.048"]


def test_a_conflict_outlives_its_tab(new_page):
    older = new_page()
    begin(older, set_homework(new_page(), "Practice"))
    newer = another_tab(older, older.url)
    type_and_save(newer, "Outlook", "0.247")
    box(older, "Outlook").fill("0.3")
    expect(older.get_by_role("alert")).to_contain_text("0.247")
    older.close()
    newer.reload()
    follow(newer, "Open that node")
    expect(newer.get_by_role("alert")).to_contain_text("0.247")
    expect(box(newer, "Outlook")).to_have_value("0.3")


def test_the_server_goes_away_and_comes_back(browser, tmp_path):
    with serving(tmp_path) as (server, address), browser.new_context(base_url=address) as context:
        page = context.new_page()
        link = set_homework(page, "Test")
        begin(page, link)
        type_and_save(page, "Entropy of the node", "0.940")
        root, closing = page.url, another_tab(page, page.url)
        server.terminate()
        server.wait()
        box(page, "Outlook").fill("0.247")
        box(closing, "Humidity").fill("0.152")
        for tab in (page, closing):
            expect(tab.get_by_role("alert")).to_contain_text("kept in this browser")
        closing.close()

        with serving(tmp_path, urlsplit(address).port):
            expect(page.get_by_text("Saved", exact=True)).to_be_visible()
            expect(page.get_by_role("alert")).to_have_count(0)

            next_student = another_tab(page, link)
            next_student.get_by_label("Your name").fill("2042")
            press(next_student, "Begin")
            type_and_save(next_student, "Wind", "1")
            assert figures(next_student) == ["", "", "", "1"]
            assert urlsplit(root).path[3:] not in str(kept_in_browser(next_student))

            reopened = another_tab(page, root)
            expect(box(reopened, "Humidity")).to_have_value("0.152")
            page.reload()
            assert (figures(page), kept_in_browser(page)) == (["0.940", "0.247", "0.152", ""], [])


def test_a_closed_or_deleted_exercise_says_so(new_page):
    teacher, page = new_page(), new_page()
    begin(page, set_homework(teacher, "Test"))
    press(teacher, "Close the exercise")
    expect(teacher.get_by_role("button", name="Open it again")).to_be_visible()
    box(page, "Outlook").fill("0.247")
    expect(page.get_by_role("alert")).to_contain_text("Not saved. Your teacher has closed")
    press(teacher, "Open it again")
    expect(page.get_by_text("Saved", exact=True)).to_be_visible()

    follow(teacher, "Delete it with all its results")
    teacher.locator("main button").click()
    expect(teacher.locator("#file")).to_be_attached()
    box(page, "Wind").fill("0.048")
    expect(page.get_by_role("alert")).to_contain_text("was deleted")
    assert kept_in_browser(page) == []


def test_being_forgotten_asks_before_it_drops_unsaved_work(new_page):
    teacher, page = new_page(), new_page()
    begin(page, set_homework(teacher, "Test"))
    press(teacher, "Close the exercise")
    expect(teacher.get_by_role("button", name="Open it again")).to_be_visible()
    box(page, "Outlook").fill("0.247")
    page.reload()
    expect(page.get_by_text("typed earlier is not saved")).to_be_visible()
    unfold(page, "shared computer")
    press(page, "Forget me in this browser")  # Playwright answers no
    assert len(kept_in_browser(page)) == 1
    page.once("dialog", lambda dialog: dialog.accept())
    press(page, "Forget me in this browser")
    page.wait_for_url("**/h/*")
    assert kept_in_browser(page) == []


def test_back_shows_what_was_handed_in_and_a_correction_moves_the_tree(new_page):
    page = new_page()
    begin(page, set_homework(new_page(), "Test"))
    fill_root(page, "0.940")
    press(page, "Hand in this node")
    expect(page.locator("#node h2")).to_have_text("Outlook = Sunny")
    page.go_back()
    expect(page.locator("#node h2")).to_have_text("Root")
    expect(page.get_by_role("radio", checked=True)).to_have_accessible_name("Outlook")
    page.get_by_role("radio", name="Wind").check()
    expect(page.locator(".outline")).to_contain_text("Wind = Weak")


def test_typing_a_cut_leaves_the_chosen_split(new_page):
    page = new_page()
    page.goto("/examples/weather")
    page.goto(f"{page.url}/homework")
    press(page, "Make the exercise")
    begin(page, page.input_value("#student-link"))
    page.get_by_role("radio", name="outlook").check()
    type_and_save(page, "Cut of humidity", "82.5")
    page.reload()
    expect(page.get_by_role("radio", checked=True)).to_have_accessible_name("outlook")
    expect(box(page, "Cut of humidity")).to_have_value("82.5")


def test_a_phone_shows_every_row_and_the_count(new_page):
    phone = new_page(390)
    phone.set_viewport_size({"width": 390, "height": 720})
    begin(phone, set_homework(new_page(), "Practice"))
    for _visit in ("first", "after a check"):
        expect(phone.get_by_role("heading", name="The table")).to_contain_text("14 rows")
        frame = phone.get_by_role("region", name="Rows")
        assert frame.evaluate("frame => frame.scrollHeight - frame.clientHeight") == 0
        expect(frame.locator("tbody tr")).to_have_count(14)
        press(phone, "Check")
        expect(phone.get_by_text("uses no first try")).to_be_visible()


def test_a_long_outage_in_an_older_browser_loses_nothing(new_page):
    page = new_page()
    page.add_init_script("delete AbortSignal.timeout; delete HTMLFormElement.prototype.requestSubmit")
    begin(page, set_homework(new_page(), "Test"))
    page.route("**/a/*", lambda route: route.fulfill(body="not the server"))
    for number in range(20):
        box(page, "Wind").fill(f"0.{number}")
        with page.expect_response("**/a/*") as reply:
            page.evaluate("dispatchEvent(new Event('online'))")
    assert reply.value.request.post_data.count("seen=") < 10
    page.unroute("**/a/*")
    type_and_save(page, "Outlook", "0.247")
    page.reload()
    assert figures(page) == ["", "0.247", "", "0.19"]
