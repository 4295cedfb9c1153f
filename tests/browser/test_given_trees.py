"""A student brings a tree from another program."""

import re

from playwright.sync_api import expect
from sklearn.tree import DecisionTreeClassifier, export_text

from tests.attaching.given_trees import frame_of
from tests.browser.steps import follow, press
from tests.support import example


def test_a_printout_with_its_table_is_explained(page):
    frame = frame_of(example("iris"))
    X, y = frame.iloc[:, :-1], frame.iloc[:, -1]
    theirs = DecisionTreeClassifier(max_depth=1, random_state=0).fit(X.iloc[:, :2], y)
    page.goto("/")
    follow(page, "Open one from scikit-learn")
    page.fill("#tree", export_text(theirs, feature_names=list(X)[:2]))
    press(page, "Open the tree")
    follow(page, "Attach a table")
    page.set_input_files("#file", {"name": "iris.tsv", "mimeType": "text/plain", "buffer": example("iris")})
    page.get_by_label("Target").fill("colour")
    press(page, "Attach the table")
    expect(page.get_by_role("alert")).to_contain_text("no column “colour”")
    page.get_by_label("Target").fill("")
    press(page, "Attach the table")
    expect(page.locator(".gains .winner")).to_contain_text("0.228")

    follow(page, "Why different?")
    expect(page.locator("#cause")).to_contain_text(re.compile(r"Fewer columns.*0\.228.*0\.333", re.DOTALL))
    follow(page, "Grow it, and compare")
    expect(page.get_by_role("heading", name="part the rows in the same way")).to_be_visible()
