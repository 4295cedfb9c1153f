"""From a table to a shared tree in a real browser, with and without JavaScript."""

import re

import numpy as np
from playwright.sync_api import expect

from tests.browser.steps import follow, grow, press, unfold, upload
from tests.support import example, serving, tsv


def test_from_a_file_without_a_header_to_a_shared_answer(page, new_page):
    upload(page, example("lenses").split(b"\n", 1)[1], "lenses.txt")
    expect(page.locator(".figures")).to_contain_text("24 rows")
    for number, name in enumerate(["age", "prescript", "astigmatic", "tearRate", "lenses"], 1):
        page.get_by_label(f"Name of column {number}").fill(name)
    grow(page)
    expect(page.locator(".figures")).to_contain_text("9 leaves depth 4 training accuracy 100%")
    expect(page.locator(".winner")).to_contain_text(re.compile(r"tearRate\s+chosen\s+0.549"))

    page.click("[data-node='2']")
    expect(page.locator(".winner")).to_contain_text(re.compile(r"astigmatic\s+chosen\s+0.770"))
    expect(page.locator("#rows .group")).to_have_text(["astigmatic = no 6 rows", "astigmatic = yes 6 rows"])
    assert "node=2" in page.url
    page.go_back()
    page.click("[data-node='1']")
    expect(page.locator(".why")).to_contain_text("all its rows have the same class")

    for name, value in (("tearRate", "normal"), ("astigmatic", "yes"), ("prescript", "myope")):
        page.get_by_label(name, exact=True).select_option(value)
    press(page, "Classify")
    expect(page.locator(".verdict")).to_have_text("lenses: hard")
    expect(page.locator(".steps")).to_have_text(
        "tearRate = normal → astigmatic = yes → prescript = myope → hard"
    )
    if page.scripted:
        expect(page.locator("[data-node].lit")).to_have_count(4)
    else:
        assert "row.prescript=myope" in page.get_attribute(".still image", "href")
    other = new_page()
    other.goto(page.url)
    expect(other.locator(".verdict")).to_have_text("lenses: hard")

    follow(page, "Share")
    other.goto(page.input_value("#tree-link"))
    expect(other.locator(".verdict")).to_have_text("lenses: hard")
    expect(other.locator("#rows")).to_have_count(0)
    other.goto(page.input_value("#table-link"))
    expect(other.locator("#rows")).to_contain_text("presbyopic")
    page.goto("/")
    expect(page.locator(".recent").first).to_contain_text("lenses.txt → lenses")


def test_paste_change_the_columns_and_limit_the_tree(page):
    page.goto("/")
    page.get_by_label("Or paste cells").fill(example("tennis").decode())
    press(page, "Read the table")
    expect(page.get_by_label("Use Day")).not_to_be_checked()
    page.get_by_label("Use Outlook").uncheck()
    unfold(page, "Limits on depth and size")
    page.get_by_label("Greatest depth").fill("1")
    grow(page)
    expect(page.locator(".figures")).to_contain_text("2 leaves depth 1")
    follow(page, "Table and options")
    expect(page.get_by_label("Greatest depth")).to_have_value("1")
    page.get_by_label("Use Day").check()
    grow(page)
    expect(page.locator(".winner")).to_contain_text("Day")


def test_change_one_label_and_watch_the_entropy_move(page):
    page.goto("/")
    follow(page, "Is it a fish?")
    expect(page.locator(".impurity")).to_contain_text("0.971")
    follow(page, "Edit a copy")
    page.locator("input[value=yes]").first.fill("maybe")
    grow(page)
    expect(page.locator(".impurity")).to_contain_text("1.371")
    expect(page.locator(".notice")).to_contain_text("Entropy 0.971")


def test_the_picture_the_printable_page_and_a_file_of_predictions(page):
    page.goto("/examples/watermelon-3")
    follow(page, "Picture")
    page.wait_for_load_state()
    expect(page.locator("#picture img")).not_to_have_js_property("naturalWidth", 0)
    unfold(page, "Classify a file of rows")
    rows = tsv("纹理|密度|触感 / 清晰|0.5|硬滑").decode().encode("gbk")
    page.get_by_label("File of rows").set_input_files(
        {"name": "r.txt", "mimeType": "text/plain", "buffer": rows}
    )
    press(page, "Download the predictions")
    expect(page.locator(".notes")).to_contain_text("GBK")
    with page.expect_download() as download:
        follow(page, "Download predictions.csv")
    assert download.value.path().read_text("utf-8-sig").splitlines()[1].startswith("清晰,0.5,硬滑,是")
    follow(page, "Back to the tree")
    unfold(page, "More")
    follow(page, "All gain tables")
    expect(page.locator(".gains")).to_have_count(3)


def test_a_tree_of_50000_nodes_opens_on_its_top_and_can_be_walked_down(page):
    cells = np.random.default_rng(1).choice(list("pqr"), (45_000, 13))
    upload(page, "\n".join(["\t".join("ABCDEFGHIJKLY"), *map("\t".join, cells)]).encode())
    grow(page)
    assert (
        int(re.search(r"of the ([\d,]+) nodes are folded", page.inner_text("#folded"))[1].replace(",", ""))
        > 50_000
    )
    assert page.locator("[data-node]").count() < 40
    for node in range(1, 6):
        if page.scripted and not page.locator(f"[data-node='{node}']").count():
            page.locator(f"[data-node='{node - 1}']").press("Space")
        page.locator(f"[data-node='{node}']").press("Enter")
        expect(page.locator("#node-heading")).to_contain_text(f"node {node}")
    follow(page, "Start the tree here")
    expect(page.locator("[data-node='0']")).to_have_count(0)
    assert "node=5" in page.get_attribute("#downloads [href*='.png']", "href")


def test_folding_dropping_and_copying(new_page):
    page = new_page(permissions=["clipboard-read"])
    page.goto("/")
    script = "text => { const d = new DataTransfer(); d.items.add(new File([text], 't.tsv')); return d; }"
    page.dispatch_event(
        ".drop", "drop", {"dataTransfer": page.evaluate_handle(script, example("tennis").decode())}
    )
    grow(page)
    page.click("[data-node='2']")
    expect(page.locator("#node-heading")).to_contain_text("Leaf")
    page.click("[data-fold='1']")
    expect(page.locator("#folded")).to_contain_text("2 of the 8 nodes are folded")
    expect(page.locator("#node-heading")).to_contain_text("node 1")
    page.click("[data-unfold='1']")
    expect(page.locator("[data-node]")).to_have_count(8)
    follow(page, "Share")
    page.click("[data-copy='tree-link']")
    assert page.evaluate("navigator.clipboard.readText()") == page.input_value("#tree-link")


def test_the_d3_example_draws_the_tree(new_page, node_modules, tmp_path):
    page = new_page()
    page.goto("/examples/tennis")
    follow(page, "JSON")
    (tmp_path / "d3.html").write_text(page.inner_text("#d3-example"), "utf-8")
    page.route("**/d3.min.js", lambda route: route.fulfill(path=node_modules / "d3/dist/d3.min.js"))
    page.goto((tmp_path / "d3.html").as_uri())
    expect(page.locator("text")).to_have_count(8)
    expect(page.locator("text").nth(1)).to_have_text("Sunny: Humidity")


def test_links_and_the_front_page_outlive_the_server(new_page, tmp_path):
    page = new_page()
    with serving(tmp_path) as (process, address):
        page.goto(address)
        page.fill("#text", example("fish").decode())
        press(page, "Read the table")
        grow(page)
        page.wait_for_load_state("networkidle")
        process.kill()
    with serving(tmp_path, port=address.rsplit(":", 1)[1]):
        page.goto(address)
        follow(page, "Pasted table → fish")
        expect(page.locator("#rows")).to_contain_text("flippers")
        page.wait_for_load_state("networkidle")


def test_a_picture_too_large_to_shrink_starts_at_its_root(new_page):
    rows = (
        f"{n & 32}.5|{n & 16}.5|{n & 8}.5|{n & 4}.5|{n & 2}.5|{'ab'[(n >> 1).bit_count() % 2]}"
        for n in range(64)
    )
    upload(page := new_page(), tsv(" / ".join(["p|q|r|s|t|y", *rows])))
    grow(page)
    page.goto(page.url.partition("?")[0] + "?show=picture&depth=6")
    seen, whole = page.locator("#picture").bounding_box(), page.locator("#picture img").bounding_box()
    assert whole["width"] > 2 * seen["width"]
    assert abs(whole["x"] + whole["width"] / 2 - seen["x"] - seen["width"] / 2) < 100
