"""The library is a guest in the user's process."""

import signal
import subprocess
import sys

import pytest

from webapp.folders import DATA

USE = f"""
tree = gaintree.grow({str(DATA / "tennis.tsv")!r})
tree._repr_html_(), tree.arithmetic("Wind"), tree.evaluate(), tree.export("png"), tree.export("pdf")
gaintree.open(tree.export("nested")).predict({{"Outlook": "Rain"}})
"""
UNCHANGED = f"""
import gc, logging, os, signal, sys, warnings
import matplotlib.figure, numba, numpy, pandas

def state():
    return [
        dict(dict.items(matplotlib.rcParams)), matplotlib.get_backend(auto_select=False),
        dict(vars(numba.config)), gc.isenabled(), gc.get_threshold(), gc.get_freeze_count(),
        [*logging.root.handlers], logging.root.level, [*warnings.filters], numpy.geterr(),
        dict(os.environ), sys.getrecursionlimit(), signal.getsignal(signal.SIGINT),
    ]

matplotlib.rcParams["svg.fonttype"] = "path"
before = state()
import gaintree
{USE}
tree.draw(matplotlib.figure.Figure().subplots())
gaintree.grow(numpy.random.default_rng(0).random((50_000, 4)), max_depth=20)
assert [(old, new) for old, new in zip(before, state()) if old != new] == []
assert "matplotlib.pyplot" not in sys.modules
"""
# Arrow imports pandas wherever it finds it, so pandas is hidden.
ALONE = f"""
import sys

class Hiding:
    def find_spec(self, name, *_):
        if name == "pandas":
            raise ModuleNotFoundError(name)

sys.meta_path.insert(0, Hiding())
import gaintree
assert not {{"numpy", "pydantic"}} & set(sys.modules)
{USE}
assert gaintree.grow([[1, "a"], [2, "b"]]).predict([[2]]).tolist() == ["b"]
assert not {{"flask", "sqlalchemy", "webapp", "sklearn", "polars", "numba"}} & set(sys.modules)
"""
# Hours of work, unless it is stopped. A process ends only when its threads have.
ENDLESS = """
import signal, numpy, gaintree
signal.signal(signal.SIGINT, signal.default_int_handler)
X = numpy.random.default_rng(0).random((200_000, 6))
tree = gaintree.grow(X)
try:
    tree.evaluate(5000)
except KeyboardInterrupt:
    print(gaintree.grow(X[:4]).leaves)
"""


@pytest.mark.parametrize("script", [UNCHANGED, ALONE], ids=["changes nothing", "imports little"])
def test_using_it(script):
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr


@pytest.mark.skipif(sys.platform == "win32", reason="Windows sends Ctrl+C only to a whole console.")
def test_long_work_shows_progress_and_ctrl_c_stops_it():
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen([sys.executable, "-c", ENDLESS], **pipes) as child:
        try:
            assert any("Evaluating" in line for line in child.stderr)
            child.send_signal(signal.SIGINT)
            assert child.communicate(timeout=120)[0] == "4\n"
        finally:
            child.kill()
