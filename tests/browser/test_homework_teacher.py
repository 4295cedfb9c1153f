"""A teacher releases, takes back, prints and deletes."""

from playwright.sync_api import expect

from tests.browser.steps import follow, press, unfold
from tests.browser.test_accessibility import axe, faults  # noqa: F401


def set_test(teacher, example="tennis"):
    teacher.goto(f"/examples/{example}")
    unfold(teacher, "More")
    follow(teacher, "Set as homework")
    expect(teacher.locator("#margin")).to_contain_text("±0.008 with 3 decimals")
    teacher.get_by_role("radio", name="Test").check()
    teacher.get_by_label("A table for each student").uncheck()
    press(teacher, "Make the exercise")
    return teacher.input_value("#student-link")


def begin(student, link):
    student.goto(link)
    student.get_by_label("Your name").fill("Ada Lovelace")
    press(student, "Begin")


def test_releasing_asks_first_and_can_be_taken_back(page):
    set_test(page)
    follow(page, "Release the answers")
    expect(page.get_by_text("The exercise is still open")).to_be_visible()
    follow(page, "Not yet")
    expect(page.get_by_role("button", name="Close the exercise")).to_be_visible()
    follow(page, "Release the answers")
    press(page, "Release the answers")
    expect(page.locator("h1")).to_contain_text("Answers released")
    press(page, "Take the release back")
    expect(page.locator("h1")).to_contain_text("Closed")
    press(page, "Open it again")
    expect(page.get_by_role("button", name="Close the exercise")).to_be_visible()


def test_a_student_with_a_wrong_root_sees_the_right_tree(new_page, axe):  # noqa: F811
    teacher, phone = new_page(), new_page(390)
    begin(phone, set_test(teacher))
    expect(phone.get_by_text("within ±0.008 of the exact one")).to_be_visible()
    phone.get_by_role("radio", name="Wind").check()
    press(phone, "Hand in this node")
    expect(phone.locator("#node h2")).to_contain_text("Wind")
    follow(teacher, "Release the answers")
    assert not faults(teacher, axe)
    press(teacher, "Release the answers")
    expect(teacher.locator("h1")).to_contain_text("Answers released")
    phone.reload()
    follow(phone, "See the right tree")
    follow(phone, "Outlook = Rain")
    expect(phone.locator(":target")).to_contain_text("Split on Wind")
    assert not faults(phone, axe)
    assert phone.evaluate("document.documentElement.scrollWidth") <= 390
    follow(phone, "Back to your work")
    expect(phone.get_by_role("heading", name="The tree so far")).to_be_visible()


def test_a_worksheet_repeats_its_name_on_each_page(new_page):
    teacher = new_page()
    set_test(teacher, "lenses")
    teacher.fill("#names", "Ada Lovelace")
    press(teacher, "Worksheets")
    teacher.emulate_media(media="print")
    expect(teacher.locator(".sheet")).to_have_css("display", "table")
    expect(teacher.locator(".sheet header", has_text="Ada")).to_have_css("display", "table-header-group")


def test_the_live_page_outlasts_a_lost_connection_and_forgets_a_deleted_class(new_page, browser):
    teacher, student = new_page(), new_page()
    link = set_test(teacher)
    with browser.new_context() as context:  # its failed requests are no errors
        live = context.new_page()
        live.goto(teacher.url)
        with live.expect_event("requestfailed"):
            context.set_offline(True)
        expect(live.get_by_text("may be out of date")).to_be_visible()
        context.set_offline(False)
        press(teacher, "Close the exercise")
        expect(live.locator("h1")).to_contain_text("Closed")
        expect(live.get_by_text("may be out of date")).to_be_hidden()
        press(live, "Open it again")
        expect(teacher.get_by_role("button", name="Close the exercise")).to_be_visible()
        begin(student, link)
        expect(live.locator(".register")).to_contain_text("Ada Lovelace")
        live.reload()
        expect(live.locator("#names")).to_have_value("Ada Lovelace")
        follow(teacher, "Delete it with all its results")
        press(teacher, "Delete")
        expect(live.get_by_role("alert")).to_contain_text("This exercise was deleted")
        assert "Lovelace" not in live.content()
        live.go_back()
        live.go_forward()
        assert "Lovelace" not in live.content()


def test_a_wide_table_shows_its_class_on_paper_and_on_a_phone(new_page, address):
    teacher, phone = new_page(695), new_page(390)  # A4, within its margins
    lines = [[f"Travel_distance_{at}" for at in range(12)] + ["Play"]]
    lines += [
        [["moderate", "very high"][row >> at % 4 & 1] for at in range(12)] + [f"c{row % 2}"]
        for row in range(16)
    ]
    file = {"name": "wide.csv", "mimeType": "text/csv", "buffer": "\n".join(map(",".join, lines)).encode()}
    table = teacher.request.post(f"{address}/api/tables", multipart={"file": file}).json()["id"]
    made = teacher.request.post(f"{address}/api/exercises", data={"table": table}).json()

    def right_edge(page, selector):
        return page.locator(selector).first.evaluate("element => element.getBoundingClientRect().right")

    for button in ("Worksheets", "Answer keys"):
        teacher.emulate_media(media="screen")
        teacher.goto(made["teacher_url"])
        teacher.fill("#names", "Ada")
        press(teacher, button)
        teacher.emulate_media(media="print")
        assert right_edge(teacher, ".rows .marked") <= 695
    assert (
        teacher.locator(".flow section").first.bounding_box()["y"]
        > teacher.locator(".rows").bounding_box()["y"] + 100
    )
    begin(phone, made["student_url"])
    assert right_edge(phone, ".rows .marked") <= 390
