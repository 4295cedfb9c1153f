import subprocess
import sys

import pytest

from webapp.folders import DATA

SERVER = {"flask", "sqlalchemy", "numba"}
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
def test_a_command_imports_only_what_it_needs(words, needless):
    done = subprocess.run([sys.executable, "-c", LISTING, *words], capture_output=True)
    assert done.returncode == 0, done.stderr
    assert not (SERVER | needless) & set(done.stderr.decode().split())
