"""The exports that draw, run through Graphviz, TeX and a reader of PDF."""

import io
import json
import shutil
import subprocess

import numpy as np
import pytest
from PIL import Image

from gaintree.errors import Refusal
from gaintree.formats import tex
from gaintree.formats.dot import dot
from gaintree.formats.opening import open_tree
from gaintree.formats.registry import FORMATS
from gaintree.pictures.visible_nodes import View
from gaintree.wording import captions, labels
from tests.formats.export_cases import AWKWARD, CASES, case, deep
from tests.support import example, grown, unavailable


def run(program, *options, given=b"", folder=None):
    if shutil.which(program) is None:
        unavailable(f"{program} is not installed.")
    done = subprocess.run([program, *options], input=given, cwd=folder, capture_output=True, check=False)
    assert done.returncode == 0, (done.stdout[-1500:], done.stderr)
    return done.stdout


def typeset(tree, folder, engine="xelatex"):
    """The text that the compiled page shows, without its spaces."""
    (folder / "tree.tex").write_text(tex.tex(tree), "utf-8")
    log = run(engine, "-halt-on-error", "-no-shell-escape", "tree.tex", folder=folder)
    assert b"Missing character" not in log
    return "".join(run("pdftotext", "-raw", "tree.pdf", "-", folder=folder).decode().split())


@pytest.mark.parametrize("name", CASES)
def test_graphviz_draws_every_node_and_branch_with_its_words(name):
    def words(part):
        return "".join("".join(step["text"] for step in part["_ldraw_"] if step["op"] == "T").split())

    tree = case(name)[0]
    graph = json.loads(run("dot", "-Tjson", given=dot(tree).encode()))
    for node, box in enumerate(graph["objects"]):
        assert words(box).startswith("".join(labels.name(tree, node).split()))
    assert {edge["head"]: (edge["tail"], words(edge)) for edge in graph.get("edges", [])} == {
        node: (tree.parent[node], "".join(captions.branch(tree, node).split()))
        for node in range(1, len(tree))
    }


def test_a_legend_names_the_classes_in_the_order_of_a_boxs_counts(tmp_path):
    tree = grown('x|y / p|是 & "so" / p|是 & "so" / q|$no').tree
    drawn = run("dot", "-Tpdf", given=dot(tree).encode())
    for shown in (
        "".join(run("pdftotext", "-raw", "-", "-", given=drawn).decode().split()),
        typeset(tree, tmp_path),
    ):
        assert "3rows:1+2" in shown
        assert 'Rowsbyclass:$no+是&"so"' in shown


@pytest.mark.parametrize("name", ["one leaf", "regression", "awkward"])
def test_there_is_no_legend_without_counts(name):
    assert "Rows by class" not in dot(case(name)[0])


def test_tex_shows_awkward_names_as_they_are(tmp_path):
    shown = typeset(case("awkward")[0], tmp_path)
    assert [name for name in [*AWKWARD, "twolines"] if shown.count(name.replace(" ", "")) < 2] == []


def test_pdflatex_is_enough_for_ascii(tmp_path):
    assert "humidity5rows" in typeset(grown(example("weather")).tree, tmp_path, "pdflatex")
    assert "Yes" in typeset(case("one leaf")[0], tmp_path, "pdflatex")


def test_tex_holds_the_deepest_and_the_widest_tree_that_it_takes_and_refuses_more(tmp_path):
    def wide(leaves):
        return open_tree(json.dumps({"x": {f"{n}{'m' * 40}": "W" * 40 for n in range(leaves)}}).encode())

    assert "end" in typeset(deep(tex.MOST_LEVELS), tmp_path, "pdflatex")
    assert f"{tex.MOST_LEAVES - 1}m" in typeset(wide(tex.MOST_LEAVES), tmp_path, "pdflatex")
    for tree in (deep(tex.MOST_LEVELS + 1), wide(tex.MOST_LEAVES + 1)):
        with pytest.raises(Refusal, match="Take the PDF"):
            tex.tex(tree)


@pytest.mark.parametrize("name", ["Chinese", "awkward", "one leaf"])
def test_the_pdf_looks_like_the_png(name):
    def coarse(content):
        grey = Image.open(io.BytesIO(content)).convert("L")
        return np.asarray(grey.resize((40, 30), Image.Resampling.BOX), float).ravel()

    pdf, png = (FORMATS[form].write(case(name)[0], View()) for form in ("pdf", "png"))
    assert np.corrcoef(coarse(run("pdftoppm", "-png", "-r", "200", given=pdf)), coarse(png))[0, 1] > 0.9


def test_the_pdf_of_a_deep_tree_fits_the_largest_page():
    info = run("pdfinfo", "-", given=FORMATS["pdf"].write(case("deep")[0], View(depth=300)))
    assert b" x 14400 pts" in info
