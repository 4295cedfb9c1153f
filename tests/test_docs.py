"""The manual names everything there is, and its commands run."""

import re
import shlex
import shutil

import pytest

from tests.support import ROOT
from webapp.cli import main
from webapp.cli.serving import gaintree
from webapp.engine.recipe import Recipe
from webapp.engine.tree import Reason
from webapp.render.formats import FORMATS
from webapp.settings import Settings
from webapp.tables.options import Reading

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


@pytest.mark.parametrize("page", ["README.md", "docs/command-line.md"])
def test_the_commands_that_are_shown_run(page, tmp_path, monkeypatch, capsysbinary):
    shutil.copytree(ROOT / "data", tmp_path / "data")
    monkeypatch.chdir(tmp_path)
    lines = re.findall(r"^(?:uv run )?(gaintree \w+ .*)", (ROOT / page).read_text("utf-8"), re.MULTILINE)
    for line in lines:
        monkeypatch.setattr("sys.argv", words := shlex.split(line))
        main()
        assert capsysbinary.readouterr().out or (tmp_path / words[-1]).stat().st_size, line
    assert len(lines) >= 3


def test_every_link_leads_to_a_file():
    for page in [*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")]:
        for link in re.findall(r"\]\((?!https?:|#)([^)#]+)", page.read_text("utf-8")):
            assert (page.parent / link).exists(), (page.name, link)
