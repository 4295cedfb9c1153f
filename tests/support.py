"""Small helpers for all the tests."""

import json
import os
import re
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path
from urllib.request import ProxyHandler, build_opener

import pytest

from gaintree.engine.recipe import Recipe
from gaintree.formats.nested import writer
from gaintree.growing import gains_at, grow_tree, training_data
from gaintree.tables.options import Limits, Reading
from gaintree.tables.reader import read_table
from webapp.folders import DATA

fetch = build_opener(ProxyHandler({})).open
ROOT = Path(__file__).parent.parent
COMMAND = [sys.executable, "-c", "from webapp.cli import main; main()"]


def unavailable(what):
    """Skip a test that needs another program, except in CI, which must have them all."""
    if os.environ.get("CI"):
        pytest.fail(what)
    pytest.skip(what)


def example(name):
    return (DATA / f"{name}.tsv").read_bytes()


def tsv(text):
    """`a|b / 1|2` as a file."""
    return (text.replace("|", "\t").replace(" / ", "\n") + "\n").encode()


def table_of(source, **reading):
    return read_table(tsv(source) if isinstance(source, str) else source, Reading(**reading), Limits())


def made_from(source, validation=None, **recipe):
    other = validation and table_of(validation)
    return training_data(table_of(source), Recipe(validation=other and "other", **recipe), Limits(), other)


def grown(source, **recipe):
    return grow_tree(made_from(source, **recipe))


def gains(source, node=0, **recipe):
    fitted = grown(source, **recipe).fitted
    return gains_at(fitted.tree, fitted.training, node)


def nested(source, **recipe):
    return json.loads(writer.nested(grown(source, **recipe).tree))


def walk(node):
    todo = [node]
    while todo:
        yield (node := todo.pop())
        todo += reversed(node.get("children", []))


@contextmanager
def serving(home, port=0, **variables):
    """The real command, in a process of its own. Gives the process and its address."""
    options = ["--port", str(port), "--home", str(home), "--no-browser"]
    environment = os.environ | variables
    with subprocess.Popen(COMMAND + options, stderr=subprocess.PIPE, text=True, env=environment) as process:
        try:
            found = next(filter(None, (re.search(r"http://[\d.:]+", line) for line in process.stderr)))
            yield process, found[0]
        finally:
            process.terminate()
