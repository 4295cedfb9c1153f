import gc
import os
import subprocess
import sys

import pytest

from webapp.cli import main
from webapp.folders import DATA

SERVER = {"flask", "sqlalchemy", "numba", "pandas", "matplotlib.figure"}
LENSES = str(DATA / "lenses.tsv")
LISTING = "import sys; from webapp.cli import main; main(); print(*sys.modules, file=sys.stderr)"


@pytest.mark.parametrize(
    ("words", "needless"),
    [
        (["--help"], {"numpy", "pyarrow"}),
        (["grow", "--help"], {"numpy", "pyarrow"}),
        (["grow", LENSES], {"matplotlib"}),
        (["grow", LENSES, "--format", "svg"], set()),
        (["grow", LENSES, "--format", "png"], set()),
        (["gains", LENSES], {"matplotlib"}),
        (["evaluate", LENSES], {"matplotlib"}),
    ],
)
def test_a_command_imports_only_what_it_needs(words, needless, tmp_path):
    (tmp_path / "pandas.py").write_text("raise SystemExit('pandas was imported')")
    environment = os.environ | {"PYTHONPATH": str(tmp_path)}
    done = subprocess.run([sys.executable, "-c", LISTING, *words], env=environment, capture_output=True)
    assert done.returncode == 0, done.stderr
    assert not (SERVER | needless) & set(done.stderr.decode().split())


def test_a_server_collects_its_garbage_as_usual(monkeypatch):
    usual, seen = gc.get_threshold(), []
    monkeypatch.setattr("sys.argv", ["gaintree", "serve"])
    monkeypatch.setattr("webapp.web.server.serve", lambda *_: seen.append(gc.get_threshold()))
    main()
    assert seen == [usual]
