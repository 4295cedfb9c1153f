"""axe-core on every kind of page, and no page wider than a phone."""

import pytest

from tests.browser.steps import grow, paste_tree, upload
from tests.support import example

TREE_PAGES = [
    *(
        "",
        "?show=picture",
        "?show=json",
        "?node=1&row.outlook=",
        "/gains",
        "/share",
        "/evaluation",
        "/pruning",
    ),
    *("/nodes/0/features/1", "/steps/1", "/ask", "/ask?row.outlook=overcast", "/compare", "/compare/presets"),
    *("/regions", "/by-hand", "/embed", "/embed?row.outlook=sunny", "/projector"),
]


def faults(page, axe):
    """The serious ones, with everything that is folded away opened."""
    page.wait_for_load_state()
    page.evaluate("document.querySelectorAll('details:not(.menu)').forEach((part) => (part.open = true))")
    page.evaluate(axe)
    found = page.evaluate("axe.run({resultTypes: ['violations']})")["violations"]
    serious = [
        (f["id"], f["nodes"][0]["html"][:120]) for f in found if f["impact"] in ("serious", "critical")
    ]
    return serious + ["too wide"] * page.evaluate("document.documentElement.scrollWidth > innerWidth")


@pytest.fixture(scope="module")
def axe(node_modules):
    return (node_modules / "axe-core/axe.min.js").read_text("utf-8")


@pytest.mark.parametrize(("width", "locale"), [(1366, "en-GB"), (390, "zh-CN")])
def test_no_page_has_a_serious_fault(new_page, axe, width, locale):
    author, page = new_page(), new_page(width, locale=locale)
    upload(author, example("weather"))
    table = author.url
    author.get_by_label("J48").check()
    grow(author)
    tree, found = author.url, {}
    group = f"/g/{tree[-32:]}.{tree[-32:]}?row.outlook=sunny"
    paste_tree(page)
    opened = page.url
    page.goto(f"{opened}/attach")
    page.select_option("#table", "fish")
    page.locator("main button").click()
    page.wait_for_selector(".gains")
    for path in [
        *(page.url + view for view in ("", "/why?preset=j48", "/evaluation")),
        *(opened + view for view in ("", "/attach", "/delete", f"/compare/{tree[-32:]}")),
        "/open",
        "/",
        table,
        f"{table}/edit",
        f"{table}/delete",
        group,
        *(tree + view for view in TREE_PAGES),
    ]:
        page.goto(path)
        page.wait_for_url(lambda url: "/jobs/" not in url)
        found[path.replace(tree, "TREE")] = faults(page, axe)
    assert {path: serious for path, serious in found.items() if serious} == {}
