"""The manual names everything there is, and its commands run."""

import json
import re
import shlex
import shutil
import subprocess

import pytest

from gaintree.engine.recipe import Recipe
from gaintree.engine.tree import Reason
from gaintree.formats.registry import FORMATS
from gaintree.tables.options import Reading
from tests.support import ROOT, example, gains, serving, unavailable
from webapp.cli import main
from webapp.cli.serving import gaintree
from webapp.settings import Settings
from webapp.web import server

PAGES = sorted(page.relative_to(ROOT).as_posix() for page in [*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")])
NAMES = {
    "hosting": Settings.model_fields,
    "algorithms": Recipe.model_fields,
    "tables": Reading.model_fields,
    "command-line": [f"gaintree {name}" for name in gaintree.commands],
    "formats": [*FORMATS, *(reason.code for reason in Reason if reason != Reason.BEST)],
}


@pytest.mark.parametrize("page", NAMES)
def test_a_page_names_all_that_it_is_about(page):
    text = (ROOT / "docs" / f"{page}.md").read_text("utf-8")
    assert [name for name in NAMES[page] if not re.search(rf"`{name}\b", text)] == []


def shown(page, program):
    """The words of each command of this program in the page's blocks of shell."""
    blocks = re.findall(r"```sh\n(.*?)```", (ROOT / page).read_text("utf-8"), re.DOTALL)
    lines = re.findall(rf"^(?:uv run )?({program} .*)", "".join(blocks), re.MULTILINE)
    return [shlex.split(line, comments=True) for line in lines]


@pytest.mark.parametrize("page", [page for page in PAGES if shown(page, "gaintree")])
def test_the_commands_that_are_shown_run(page, tmp_path, monkeypatch, capsysbinary):
    """A command that serves is run up to where it would listen, since its addresses are a school's."""
    shutil.copytree(ROOT / "data", tmp_path / "data")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(server, "serve", lambda settings, ready: print(settings))
    for words in shown(page, "gaintree"):
        monkeypatch.setattr("sys.argv", words)
        main()
        assert capsysbinary.readouterr().out or (tmp_path / words[-1]).stat().st_size, words


def test_the_calls_that_are_shown_work(tmp_path):
    if shutil.which("curl") is None:
        unavailable("curl is not installed.")
    replies = []
    with serving(tmp_path) as (_, address):
        for words in shown("docs/api.md", "curl"):
            given = {"localhost:8000": address.rstrip("/")}
            given |= {name: reply["id"] for name, reply in zip(("TABLE", "TREE"), replies, strict=False)}
            call = [
                re.sub("|".join(given), lambda found, given=given: given[found[0]], word) for word in words
            ]
            done = subprocess.run([*call, "--noproxy", "*"], cwd=ROOT, capture_output=True, check=True)
            replies.append(json.loads(done.stdout))
    assert replies[-1]["results"][0]["prediction"] == "No"


def test_the_first_lesson_has_the_figures_of_its_table():
    root, sunny = (
        {row.feature: row.gain for row in gains(example("tennis"), node).features} for node in (0, 1)
    )
    figures = [root["Outlook"], root["Humidity"], gains(example("tennis")).entropy, sunny["Humidity"]]
    text = (ROOT / "docs/first-lesson.md").read_text("utf-8")
    assert [figure for figure in figures if f"{figure:.3f}" not in text] == []


def test_the_readme_lists_every_page():
    listed = re.findall(r"^\| \[.*?\]\((.*?)\)", (ROOT / "README.md").read_text("utf-8"), re.MULTILINE)
    assert sorted(listed) == [page for page in PAGES if page.startswith("docs/")]


def test_every_link_leads_to_a_file():
    for page in (ROOT / name for name in PAGES):
        for link in re.findall(r"\]\((?!https?:|#)([^)#]+)", page.read_text("utf-8")):
            assert (page.parent / link).exists(), (page.name, link)


def test_every_source_file_that_the_architecture_names_exists():
    sources = [
        path.as_posix()
        for name in ("gaintree", "webapp", "tests", "benchmarks")
        for path in (ROOT / name).rglob("*.py")
    ]
    named = re.findall(r"`([\w/]+\.py)`", (ROOT / "docs/architecture.md").read_text("utf-8"))
    assert len(named) > 14
    assert [name for name in named if not any(source.endswith(f"/{name}") for source in sources)] == []
