import json
import re
import runpy

import gaintree
from tests.support import ROOT

GUIDE = (ROOT / "docs/python.md").read_text("utf-8")


def test_the_examples_run_and_print_what_is_shown(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(ROOT)
    script = "\n".join(re.findall(r"```python\n(.*?)```", GUIDE, re.DOTALL))
    (tmp_path / "guide.py").write_text(script, "utf-8")
    runpy.run_path(tmp_path / "guide.py")
    assert f"```text\n{capsys.readouterr().out.strip()}\n```" in GUIDE


def test_the_guide_names_every_method_of_a_tree():
    methods = [name for name, value in vars(gaintree.Tree).items() if callable(value) and name[0] != "_"]
    assert [name for name in methods if f".{name}(" not in GUIDE] == []


def test_the_tutorial_is_stored_without_outputs():
    cells = json.loads((ROOT / "docs/tutorial.ipynb").read_text("utf-8"))["cells"]
    assert not any(cell.get("outputs") for cell in cells)
