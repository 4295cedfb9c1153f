"""The site gets the library's very tree."""

import json
import os
import socket
import subprocess
import sys
import webbrowser
from urllib.parse import urlsplit

import numpy as np
import pandas as pd
import psutil
import pytest
from sklearn.tree import DecisionTreeClassifier

import gaintree
from tests.support import fetch, serving
from webapp.folders import DATA


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    with serving(tmp_path_factory.mktemp("home")) as (_, address):
        yield address


@pytest.fixture(autouse=True)
def opened(monkeypatch):
    monkeypatch.setattr(webbrowser, "open", (links := []).append)
    return links


def awkward():
    dice = np.random.default_rng(0)

    def drawn(values):
        return [values[at] for at in dice.integers(0, len(values), 60)]

    columns = {
        "it's \\ a,b": drawn(["?", "NA", "", "1", "1.0", "it's", "a\\b", "%{x}", "'=1", "Yes", "yes", None]),
        "size": pd.Categorical(drawn(["S", "L"]), ["S", "M", "L"]),
        "flag": drawn([True, False]),
        "digit": drawn([0, 1, 2]),
        "float": drawn([0.0, 1.0, np.nan, 1e-300, 1.234]),
        "day": pd.to_datetime(drawn(["2024-01-02", "2024-03-01", None])),
        "time": pd.to_datetime(drawn(["2024-01-02 10:00:01Z", "2024-01-02 11:00:00Z", None])),
        "empty": [None] * 60,
        "y": drawn([2, 0, 1]),
    }
    return pd.DataFrame(columns)


def fitted():
    frame = awkward()[["digit", "flag", "size", "y"]]
    return gaintree.open(DecisionTreeClassifier(max_depth=2).fit(frame[["digit", "flag"]], frame.y), frame)


TREES = {
    "frame": lambda: gaintree.grow(awkward(), max_depth=3),
    "validated": lambda: gaintree.grow(
        awkward()[:40], preset="cart", prune="reduced-error", validation=awkward()[40:]
    ),
    "file": lambda: gaintree.grow(
        gaintree.read(b"1;-9;a\n2;5;b\n3;7;a\n", names=["u", "v,w", "y"], missing=-9)
    ),
    "regression": lambda: gaintree.grow(awkward(), target="float", max_depth=2),
    "attached": fitted,
    "attached dict": lambda: gaintree.open({"flag": {"True": 0, "False": 1}}, awkward()),
}


def without_model(document):
    return {key: value for key, value in json.loads(document).items() if key != "model"}


@pytest.mark.parametrize("name", TREES)
def test_the_site_has_the_same_tree_and_gains(site, opened, name):
    tree = TREES[name]()
    link = tree.browse(site)
    assert opened == [link]
    assert fetch(link).status == 200
    tree_id = link.rpartition("/")[2]
    assert without_model(fetch(f"{site}/t/{tree_id}.json").read()) == without_model(tree.export("json"))
    assert json.load(fetch(f"{site}/api/trees/{tree_id}/nodes/0"))["features"] == tree.gains().to_pylist()


def test_a_tree_without_data(site):
    assert b"flippers" in fetch(gaintree.open({"flippers": {0: "no", 1: "yes"}}).browse(site)).read()


def test_a_site_that_does_not_answer(site):
    tree = gaintree.grow(DATA / "fish.tsv")
    with socket.socket() as silent:
        silent.bind(("127.0.0.1", 0))
        with pytest.raises(gaintree.Refusal, match="No gaintree site answers"):
            tree.browse(f"http://127.0.0.1:{silent.getsockname()[1]}")


OWN_SITE = f"""
import gaintree, webbrowser
webbrowser.open = print
tree = gaintree.grow({str(DATA / "fish.tsv")!r})
tree.browse(), tree.browse()
input()
"""


@pytest.mark.parametrize("killed", [False, True])
def test_its_own_site_starts_once_and_ends_with_the_process(tmp_path, killed):
    (tmp_path / "webapp.py").write_text("raise SystemExit('a file of the user')")
    variables = {"TMPDIR": str(tmp_path), "GAINTREE_DATABASE": "not for this site"}
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    command = [sys.executable, "-uP", "-c", OWN_SITE]
    with subprocess.Popen(command, cwd=tmp_path, env=os.environ | variables, **pipes) as user:
        first, second = (user.stdout.readline().strip() for _ in range(2))
        assert urlsplit(first).netloc == urlsplit(second).netloc
        assert b"flippers" in fetch(first).read()
        (server,) = psutil.Process(user.pid).children()
        user.kill() if killed else user.communicate("\n")
    _, alive = psutil.wait_procs([server], timeout=15)
    assert all(process.status() == psutil.STATUS_ZOMBIE for process in alive)
    assert killed or not list(tmp_path.glob("gaintree-*"))
