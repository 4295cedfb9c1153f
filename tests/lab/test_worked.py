"""What the page writes, read back and evaluated by a reader that knows only MathML."""

import html
import math
import re
from xml.etree import ElementTree

import numpy as np
import pytest

from gaintree import formatting
from gaintree.engine.splits.gains import FeatureStatus, gains_of
from gaintree.engine.splits.samples import sample_at
from gaintree.lab.arithmetic.explaining import work_out
from gaintree.lab.arithmetic.formulas import joined, words
from gaintree.lab.candidates import candidates
from gaintree.wording import measures
from gaintree.wording.gain_table import report
from tests.support import example, grown

SIGNS = {"−": "-", "×": "*", "\u2062": "*"}
RECIPES = [
    *({"preset": preset} for preset in ("id3", "c45", "j48", "cart")),
    {"criterion": "error"},
    {"preset": "cart", "branching": "one-vs-rest"},
    {"criterion": "gain-ratio", "bins": "width:3"},
    {"target": "amount"},
    {"target": "amount", "branching": "values"},
]


def python(element):
    parts = [child for child in element if child.tag != "mspace"]
    if element.tag in ("mn", "mo"):
        return "".join(SIGNS.get(letter, letter) for letter in element.text)
    if element.tag == "munder":
        return python(parts[0])
    if element.tag in ("mfrac", "msup"):
        return f"(({python(parts[0])}){'/' if element.tag == 'mfrac' else '**'}({python(parts[1])}))"
    if parts[0].tag in ("msub", "mi"):
        return f"log({python(parts[1])}, {parts[0][1].text if len(parts[0]) else math.e})"
    return "".join(map(python, parts))


def evaluated(step):
    return eval(
        python(ElementTree.fromstring(f"<math>{html.unescape(str(joined(step).mathml))}</math>")),
        {"log": math.log},
    )


def random_table(seed):
    rng = np.random.default_rng(seed)
    rows, missing_share = rng.integers(6, 60), rng.choice([0, 0.2])
    columns = [
        rng.integers(0, n, rows).astype(str) for n in (3, rng.choice([4, 15]), 25, 90, rng.choice([2, 3, 12]))
    ]
    cells = np.transpose(
        [
            np.char.add(sign, column)
            for sign, column in zip(["p", "v", "0.", "-2.", "c"], columns, strict=True)
        ]
    )
    cells[:, :3][rng.random((rows, 3)) < missing_share] = "?"
    return " / ".join(["few|many|number|amount|y", *map("|".join, cells)])


@pytest.fixture
def with_style():
    yield lambda *chosen: formatting.style.set(formatting.Style(*chosen))
    formatting.style.set(formatting.Style())


def every_row(seeds):
    for seed in seeds:
        fitted = grown(random_table(seed), keep=["many"], **RECIPES[seed % len(RECIPES)]).fitted
        for node in np.flatnonzero(fitted.tree.weight)[:3].tolist():
            table = gains_of(fitted.training, fitted.tree, node)
            for position in range(len(table.splits)):
                yield seed, fitted, table, node, position


def test_every_written_step_comes_to_the_engines_figure(with_style):
    for seed, fitted, table, node, position in every_row(range(72)):
        with_style(["bit", "nat", "hartley"][seed // 9 % 3], 9)
        model, row = fitted.tree.model, report(fitted.tree, node, table).features[position]
        sections = work_out(fitted.tree, fitted.training, table, node, position, sees_rows=seed % 2).sections
        for line in (line for section in sections for line in section.equations):
            for step in line.sides:
                assert evaluated(step) == pytest.approx(line.result, abs=2e-6), (seed, line.latex)
        explained = {field: section for section in sections for field in section.fields}
        for field in measures.columns(model):
            if row.known and getattr(row, field) is not None and row.split_info:
                shown = measures.written(model, field, getattr(row, field))
                assert evaluated(explained[field].equations[-1].sides[-1]) == pytest.approx(
                    float(shown), abs=2e-9
                ), (seed, field)


def test_the_best_listed_candidate_is_the_growers():
    compared = 0
    for seed, fitted, table, node, position in every_row(range(72)):
        tried = candidates(fitted.training, sample_at(fitted.training, fitted.tree, node), position)
        if tried and tried.allowed.any() and table.splits[position].status != FeatureStatus.TOO_FEW_ROWS:
            assert tried.best == pytest.approx(table.splits[position].impurity_decrease, abs=1e-9), seed
            compared += 1
    assert compared > 200


def gain_line(name):
    fitted = grown(example(name)).fitted
    sections = work_out(
        fitted.tree, fitted.training, gains_of(fitted.training, fitted.tree, 0), 0, 0, True
    ).sections
    return next(section for section in sections if "gain" in section.fields).equations[0]


@pytest.mark.parametrize(
    ("name", "printed", "exact"), [("watermelon-2", "0.109", "0.10813"), ("tennis", "0.246", "0.24675")]
)
def test_a_books_figure_from_rounded_terms_is_accounted_for(name, printed, exact):
    assert re.findall(r"0\.\d+", gain_line(name).remark) == [printed, exact]


def test_nothing_is_remarked_when_the_rounded_terms_add_up():
    assert (gain_line("loans").latex, gain_line("loans").remark) == (
        r"\text{Information gain} &= 0.971 - 0.888 = 0.083",
        None,
    )


def test_a_name_stays_text_in_mathml_and_in_latex():
    name = words(r"<b>50% $x_{1}\end")
    assert name.mathml == r"<mtext>&lt;b&gt;50% $x_{1}\end</mtext>"
    assert name.latex == r"\text{$<$b$>$50\% \$x\_\{1\}\textbackslash{}end}"
