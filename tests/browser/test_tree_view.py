"""The browser's view of a tree, in a real browser, under a strict content security policy."""

from pathlib import Path

import pytest

from gaintree.pictures.scene import scene
from gaintree.pictures.visible_nodes import View
from tests.pictures.shaped_trees import full, random_tree

STATIC = Path(__file__).parents[2] / "static"
FILES = {
    "index.html": """<!doctype html><meta name="viewport" content="width=device-width"><title>Tree</title>
        <link rel="stylesheet" href="tree-view.css"><link rel="stylesheet" href="page.css">
        <div id="tree"></div><button>After</button><script type="module" src="page.js"></script>""",
    "page.css": "body { margin: 0; height: 3000px } #tree { max-width: 800px; height: 520px }",
    "page.js": """import { TreeView } from "./tree-view.js";
        window.calls = [];
        const names = ["onSelect", "onFold", "onUnfold", "onStartAt"];
        const options = { href: (node) => `?node=${node}` };
        for (const name of names) options[name] = (node) => calls.push([name, node]);
        window.view = new TreeView(document.querySelector("#tree"), options);""",
}
TYPES = {".html": "text/html", ".css": "text/css", ".js": "text/javascript"}
SMALL = full(2, 2)  # 0 → (1 → 2, 3), (4 → 5, 6)


def serve(route):
    name = route.request.url.rsplit("/", 1)[1]
    route.fulfill(
        body=FILES.get(name) or (STATIC / name).read_text(encoding="utf-8"),
        content_type=TYPES[Path(name).suffix],
        headers={"Content-Security-Policy": "default-src 'self'; require-trusted-types-for 'script'"},
    )


@pytest.fixture
def page(browser):
    with browser.new_context(viewport={"width": 900, "height": 600}, has_touch=True) as context:
        page, errors = context.new_page(), []
        page.on("pageerror", lambda error: errors.append(error))
        page.on("console", lambda message: message.type == "error" and errors.append(message.text))
        page.route("**/*", serve)
        page.goto("http://localhost/index.html")
        yield page
        assert not errors


def show(page, tree, **view):
    page.evaluate("scene => view.show(scene)", scene(tree, View(**view)).as_json())


def box(page, node):
    return page.locator(f'[data-node="{node}"] .box').bounding_box()


def calls(page):
    return page.evaluate("calls.splice(0)")


def focused(page):
    return page.evaluate("document.activeElement.dataset.node")


def in_frame(place):
    return 0 <= place["x"] <= 800 - place["width"] and 0 <= place["y"] <= 520 - place["height"]


def test_a_small_tree_fits_with_its_path_lit_and_its_node_chosen(page):
    show(page, SMALL, lit=frozenset({0, 4, 5}), chosen=5)
    assert all(in_frame(box(page, node)) for node in range(7))
    assert page.eval_on_selector_all(".node.lit", "all => all.map(n => +n.dataset.node)") == [0, 4, 5]
    assert page.locator(".edge.lit").count() == 2
    assert page.locator("[aria-current]").get_attribute("data-node") == "5"
    assert page.locator("[role=treeitem] > title", has_text="question = v1. Answer:").count() == 2


def test_a_wide_tree_starts_readable_at_the_chosen_node_and_fits_when_asked(page):
    tree = full(3, 4)
    show(page, tree, depth=4, chosen=120)
    assert in_frame(box(page, 120))
    assert box(page, 120)["height"] > 25
    assert not in_frame(box(page, 4))
    page.evaluate("view.fit()")
    assert in_frame(box(page, 4))
    assert in_frame(box(page, 120))


def test_a_click_selects_and_a_drag_only_pans(page):
    show(page, SMALL)
    page.click('[data-node="4"] .box')
    assert calls(page) == [["onSelect", 4]]
    assert page.locator("[aria-current]").get_attribute("data-node") == "4"
    assert page.url.endswith("index.html")
    before = box(page, 1)
    page.mouse.move(before["x"] + 20, before["y"] + 20)
    page.mouse.down()
    page.mouse.move(before["x"] + 80, before["y"] + 50, steps=3)
    page.mouse.up()
    assert (box(page, 1)["x"], box(page, 1)["y"]) == pytest.approx(
        (before["x"] + 60, before["y"] + 30), abs=1
    )
    assert calls(page) == []
    page.dblclick('[data-node="1"] .box')
    assert calls(page)[-1] == ["onStartAt", 1]


def test_the_wheel_scrolls_the_page_unless_control_is_held(page):
    show(page, SMALL)
    width = box(page, 0)["width"]
    page.mouse.move(400, 300)
    page.keyboard.down("Control")
    page.mouse.wheel(0, -100)
    page.keyboard.up("Control")
    page.mouse.wheel(0, 100)
    page.wait_for_function("() => scrollY === 100")
    assert box(page, 0)["width"] == pytest.approx(width * 1.284, rel=0.02)


def test_two_fingers_zoom_and_one_scrolls_the_page(page):
    show(page, SMALL)
    session, width = page.context.new_cdp_session(page), box(page, 0)["width"]

    def touch(*moves):
        for number, fingers in enumerate([*moves, []]):
            kind = "touchStart" if number == 0 else "touchMove" if fingers else "touchEnd"
            points = [{"x": x, "y": y} for x, y in fingers]
            session.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})

    touch(*([(400, 250 - gap), (400, 250 + gap)] for gap in range(50, 101, 10)))
    assert box(page, 0)["width"] == pytest.approx(2 * width, rel=0.05)
    touch(*([(400, y)] for y in range(400, 200, -20)))
    page.wait_for_function("() => scrollY > 50")


def test_a_toggled_node_stays_still_and_keeps_the_focus(page):
    show(page, SMALL)
    before = box(page, 4)
    page.click('[data-fold="4"]')
    assert calls(page) == [["onFold", 4]]
    show(page, SMALL, folded=frozenset({4}))
    assert box(page, 4) == pytest.approx(before, abs=0.5)
    assert focused(page) == "4"
    assert page.locator('[data-node="4"]').get_attribute("aria-expanded") == "false"
    page.get_by_text("+2 nodes").click()
    assert calls(page) == [["onUnfold", 4]]


def test_children_that_unfold_below_the_frame_are_brought_into_it(page):
    tree = full(2, 8)
    show(page, tree)
    page.click('[data-unfold="3"]')
    show(page, tree, opened=frozenset({3}))
    assert all(in_frame(box(page, node)) for node in (3, *tree.children(3)))


def test_the_keyboard_does_everything(page):
    show(page, SMALL)
    walk = [
        ("Tab", 0),
        ("ArrowDown", 1),
        ("ArrowDown", 2),
        ("ArrowRight", 3),
        ("ArrowRight", 5),
        ("ArrowUp", 4),
    ]
    for key, node in walk:
        page.keyboard.press(key)
        assert focused(page) == str(node)
    assert page.eval_on_selector('[data-node="4"] .halo', "halo => getComputedStyle(halo).opacity") == "1"
    width = box(page, 4)["width"]
    for key in ("Enter", "Space", "Shift+Enter", "+"):
        page.keyboard.press(key)
    assert calls(page) == [["onSelect", 4], ["onFold", 4], ["onStartAt", 4]]
    assert box(page, 4)["width"] == pytest.approx(1.25 * width, rel=0.02)
    show(page, SMALL, root=4)
    page.keyboard.press("ArrowUp")
    assert calls(page) == [["onStartAt", 0]]
    page.keyboard.press("Tab")
    assert page.evaluate("document.activeElement.tagName") == "BUTTON"


def test_a_bundle_of_branches_unfolds_when_clicked(page):
    show(page, full(100, 1))
    page.evaluate("view.fit()")
    page.locator(".bundle .box").first.click()
    assert calls(page) == [["onUnfold", 17]]


@pytest.mark.parametrize("font", ["monospace", "'DejaVu Sans', Verdana"])
def test_text_stays_text_and_inside_its_box_in_a_wide_font(page, font):
    page.evaluate(
        "scene => view.show(scene)", scene(random_tree(5), View(depth=9)).as_json() | {"font": font}
    )
    spills = """boxes => boxes.flatMap((box) => [...box.querySelectorAll("text")]
        .filter((text) => text.getBBox().width > box.querySelector("path").getBBox().width - 8)
        .map((text) => text.textContent))"""
    assert page.eval_on_selector_all(".box", spills) == []
    assert "<i>intern" in page.locator("text").all_text_contents()
