"""The catalogue is whole and safe to fill in, and no English is left where Chinese was asked for."""

import html
import os
import re
import subprocess
from contextvars import copy_context
from string import Formatter

import pytest
from babel.messages.catalog import Message

from gaintree.i18n import CATALOGUES, _, language, ngettext
from tests.catalogue import read, template, wording
from tests.support import COMMAND, ROOT, example
from tests.web.conftest import app, client, site  # noqa: F401  fixtures

HAN = re.compile("[\u4e00-\u9fff]")
# Names, and what users type: these stay as they are in a Chinese text.
KEPT = re.compile(
    r"https?://\S*|--\w+|\b(gaintree|English|CART|CSV|TSV|Excel|ODS|ARFF|JSON|PNG|SVG|UTF|API|OpenAPI|LaTeX"
    r"|ROC|RMSE|MAE|Ent|log|Tab|Esc|Enter|Shift|Weka|rpart|scikit-learn|matplotlib|d3\.hierarchy|Quinlan"
    r"|Mitchell|Harrington|ccp_alpha|width:N|frequency:N|mdl|utf-8|gbk|big5|euc-kr|wide-spaces|wide-comma|words"
    r"|PDF|Python|SQL|PMML|Graphviz|DOT|forest|if-then|HTML|HTTPS|JavaScript"
    r"|Peter|Tom|Cendrowska|Ian Witten|Eibe Frank|Fisher|Edgar Anderson|Day|tsv)\b",
    re.ASCII,
)
TREE_PAGES = [
    *("", "?node=1", "?show=picture", "?show=json", "?row.纹理=", "?options=1", ".svg", "/gains", "/share"),
    *("/embed", "/projector"),
    *("/evaluation", "/pruning", "/steps/1", "/steps/2", "/nodes/0/features/0", "/nodes/0/features/5"),
    *("/ask", "/ask?row.纹理=模糊", "/compare", "/by-hand", "/nodes/99/features/0"),
]
TREES = {
    "numbers": ("watermelon-3", {}, ["/regions", "/nodes/0/features/6", "/compare/presets"]),
    "gaps": ("watermelon-2-alpha", {"preset": "j48"}, []),
    "subsets": ("watermelon-2", {"preset": "cart", "prune": "reduced-error"}, ["/compare/smallest/leaves"]),
    "regression": ("watermelon-3", {"target": "含糖率", "cp": 0.05}, ["/regions"]),
}


@pytest.fixture(scope="module")
def catalogue():
    return read(CATALOGUES / "zh/LC_MESSAGES/messages.po")


@pytest.fixture
def chinese(client):  # noqa: F811
    client.environ_base["HTTP_ACCEPT_LANGUAGE"] = "zh-CN,zh;q=0.9"
    return client


def placeholders(text):
    return {(name, spec, conversion) for _, name, spec, conversion in Formatter().parse(text) if name}


def english(page):
    """The Latin words that a page shows or a screen reader speaks."""
    page = re.sub(r"<(script|style|pre|textarea|annotation|metadata)\b.*?</\1>", " ", page, flags=re.DOTALL)
    spoken = re.findall(r' (?:aria-label|title|alt|placeholder|data-label|data-done)="([^"]*)"', page)
    text = html.unescape(" ".join([re.sub(r"<[^>]*>", " ", page), *spoken]))
    return set(re.findall("[A-Za-z]{3,}", KEPT.sub(" ", text)))


def test_the_catalogue_has_the_strings_of_the_source_and_no_others(catalogue):
    differing = {message.id for message in template()} ^ {message.id for message in catalogue}
    assert differing == set(), "Run `uv run python -m tests.catalogue`."


def test_no_string_is_untranslated_fuzzy_or_obsolete(catalogue):
    assert [message.id for message in catalogue if message.fuzzy or not wording(message)] == []
    assert not catalogue.obsolete


def test_a_translation_has_the_placeholders_of_its_source(catalogue):
    assert [
        message.id
        for message in catalogue
        if placeholders(wording(message))
        != placeholders(message.id[1] if message.pluralizable else message.id)
    ] == []


def test_the_compiled_catalogue_has_every_translation(catalogue):
    def shown(message):
        language.set("zh")
        return ngettext(*message.id, 2.5) if message.pluralizable else _(message.id)

    messages = [message for message in catalogue if message.id]
    assert [
        message.id for message in messages if copy_context().run(shown, message) != wording(message)
    ] == []
    assert copy_context().run(shown, Message("")) == ""


def test_only_exactly_one_takes_the_singular():
    assert [ngettext("row", "rows", count) for count in (0, 0.5, 1, 1.0, 1.5)] == [
        "rows",
        "rows",
        "row",
        "row",
        "rows",
    ]


@pytest.mark.parametrize(("name", "recipe", "more"), TREES.values(), ids=TREES)
def test_no_english_is_left_on_a_chinese_page(chinese, name, recipe, more):
    table, tree = chinese.grow(example(name), **recipe)
    paths = ["/", table["url"], f"{table['url']}/edit", f"{table['url']}/delete", f"/g/{tree}.{tree}"]
    left = {}
    for path in [*paths, *(f"/t/{tree}{view}" for view in TREE_PAGES + more)]:
        page = chinese.get(path, follow_redirects=True)
        while "/jobs/" in page.request.path:
            assert english(page.text) == set()
            chinese.settle(chinese.get(f"/api{page.request.path}"))
            page = chinese.get(page.request.path, follow_redirects=True)
        assert page.status_code == (404 if "/99/" in path else 200), path
        left[path.replace(tree, "TREE")] = english(page.text.replace("table.tsv", ""))
    assert {path: words for path, words in left.items() if words} == {}


def test_a_file_that_cannot_be_read_is_refused_in_chinese(chinese):
    page = chinese.send("/", text="好瓜\n是\n否\n")
    assert ("只找到一列" in page.text, english(page.text)) == (True, set())


def test_a_refusal_from_a_job_is_in_the_language_of_its_request(chinese, monkeypatch):
    monkeypatch.setattr("webapp.actions.trees.QUICK_CELLS", 0)
    table = chinese.settle(chinese.upload(example("watermelon-2"))).json["id"]
    started = chinese.post("/api/trees", json={"table": table, "target": "价格"})
    assert started.status_code == 202
    assert "数据表没有“价格”列" in chinese.settle(started).json["message"]


def test_one_tree_is_drawn_and_explained_in_each_language(client):  # noqa: F811
    _, tree = client.grow(example("tennis"))

    def get(view, code):
        return client.get(f"/t/{tree}{view}", headers={"Accept-Language": code})

    assert "14 个样本" in get(".svg", "zh").text
    assert "信息增益" in get("", "zh").text
    assert HAN.findall(get(".svg", "en").text + get("", "en").text) == ["中", "文"]
    assert get(".png", "zh").data != get(".png", "en").data


def test_the_command_line_speaks_the_language_of_its_variable():
    command = [*COMMAND, "gains", str(ROOT / "data/watermelon-2.tsv")]
    environment = os.environ | {"GAINTREE_LANGUAGE": "zh", "PYTHONUTF8": "1"}
    ran = subprocess.run(command, env=environment, capture_output=True, encoding="utf-8", check=True)
    assert ("信息增益" in ran.stdout, english(ran.stdout + ran.stderr)) == (True, set())
