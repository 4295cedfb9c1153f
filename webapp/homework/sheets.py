"""A student's table as text and as stored, and the worked answer for a node."""

import math
from collections.abc import Hashable
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np

from gaintree import formatting
from gaintree.engine.dataset import Dataset, is_missing
from gaintree.engine.kernel_inputs import SLACK
from gaintree.engine.model import Model
from gaintree.engine.notation import show_number
from gaintree.engine.splits.impurities import impurity_of
from gaintree.i18n import _
from gaintree.lab.arithmetic import formulas
from gaintree.lab.arithmetic.formulas import Equation
from gaintree.lab.arithmetic.ratios import average_sections
from gaintree.lab.arithmetic.worked import MOST_BRANCHES, WorkedExample
from webapp.homework.marking.margins import AcceptedRange, impurity_span, margin_of, score_span
from webapp.homework.marking.nodes import Node, NodeSplit, solution

Cells = list[list[Any]]  # by column, the target last: codes or numbers, and None if missing


class Lines(NamedTuple):
    title: str
    lines: list[str]  # MathML, in which users' text is escaped
    accepted: str = ""  # the range of its result


class Worked(NamedTuple):
    place: str
    counts: str
    blocks: list[Lines]  # none at a leaf that needs no scores
    verdict: str
    depth: int = 0
    branch: str = ""  # the last of `place`


# For one exercise in one language: by a split's branches and counts, the node's line and the split's lines.
Written = dict[Hashable, tuple[Lines, Lines]]


def cells_of(dataset: Dataset) -> Cells:
    columns = (*dataset.columns, dataset.target)
    return [
        [None if missing else x for x, missing in zip(c.tolist(), is_missing(c), strict=True)]
        for c in columns
    ]


def dataset_from(model: Model, cells: Cells) -> Dataset:
    columns = tuple(
        np.array(column, float) if feature.numeric else np.array([-1 if x is None else x for x in column])
        for feature, column in zip(model.features, cells, strict=False)
    )
    return Dataset(model, columns, np.array(cells[-1]), np.arange(len(cells[-1])))


def text_rows(dataset: Dataset) -> list[list[str]]:
    """A missing value is empty."""
    *columns, target = cells_of(dataset)
    texts = [
        ["" if x is None else f.values[x] if f.values else show_number(x, f.notation) for x in column]
        for f, column in zip(dataset.model.features, columns, strict=True)
    ]
    return [list(row) for row in zip(*texts, (dataset.model.classes[c] for c in target), strict=True)]


def class_counts(node: Node) -> str:
    shown = (c for c in node.model.shown_order if node.counts[c])
    return ", ".join(f"{node.model.classes[c]}: {formatting.weight(node.counts[c])}" for c in shown)


def answer_key(dataset: Dataset, decimals: int, written: Written | None = None) -> list[Worked]:
    """The keys of a class may share what is `written`, since many small splits recur."""
    return [worked(node, decimals, written) for node, _way in solution(Node.root(dataset))]


def worked(node: Node, decimals: int, written: Written | None = None) -> Worked:
    token = formatting.style.set(formatting.Style("bit", decimals))
    try:
        blocks = _blocks(node, {} if written is None else written) if node.may_split else []
        branch = f"{node.path[-1].feature} {node.path[-1].test}" if node.path else ""
        return Worked(node.place, class_counts(node), blocks, _verdict(node), len(node.path), branch)
    finally:
        formatting.style.reset(token)


def _accepted(span: AcceptedRange) -> str:
    """The least and the greatest figure of the set decimals that the margin holds."""
    scale, margin = 10 ** formatting.style.get().decimals, span.margin + SLACK
    least, most = math.ceil((span.exact - margin) * scale), math.floor((span.exact + margin) * scale)
    ends = {"least": formatting.rounded(least / scale), "most": formatting.rounded(most / scale)}
    return _("accept {least} to {most}").format(**ends)


def _blocks(node: Node, written: Written) -> list[Lines]:
    """The node's impurity, each feature's score, and the average gain if the recipe asks for it."""
    pairs = []
    for node_split in filter(None, map(node.usual, node.varied)):
        key = (*node_split.branches, node_split.parts.counts.tobytes(), node.counts.tobytes())
        if key not in written:
            written[key] = _write(node, node_split)
        pairs.append(written[key])
    average = [Lines("", [_line(section.equations[0])]) for section in average_sections(node.table)]
    return [pairs[0][0], *(score for _impurity, score in pairs), *average]


def _write(node: Node, node_split: NodeSplit) -> tuple[Lines, Lines]:
    names = [branch.name for branch in node_split.branches[:MOST_BRANCHES]]
    working = WorkedExample(
        node.model, node.table, node.table.splits[node_split.feature], names, None, anonymized=False
    )
    sections = [s for s in working.to_score(impurity_of(node.model)) if s.fields != ["average_gain"]]
    own, *lines = (_line(equation) for section in sections for equation in section.equations)
    margin = margin_of(node.model, formatting.style.get().decimals)
    return (
        Lines("", [own], _accepted(impurity_span(node, margin))),
        Lines(_title(node, node_split), lines, _accepted(score_span(node, node_split, margin))),
    )


@lru_cache(2048)
def _line(equation: Equation) -> str:
    """Each term is a formula of its own, so that the line can break. A pure set needs no working."""
    plain = not equation.result and any(sign in equation.latex for sign in ("^2", r"\log"))
    terms = [str(equation.name.mathml)]
    sides = [[formulas.count(0)]] if plain else equation.sides
    for number, (first, *rest) in enumerate(sides, 1):
        sign = "≈" if not plain and number == len(sides) and equation.remark else "="
        terms += [f'<mo form="infix">{sign}</mo>{first.mathml}', *(str(term.mathml) for term in rest)]
    return "<wbr>".join(f"<math>{term}</math>" for term in terms)


def _title(node: Node, node_split: NodeSplit) -> str:
    first = node_split.branches[0]
    plain = node.model.recipe.branching == "values" and not node.model.features[node_split.feature].numeric
    return first.feature if plain else f"{first.feature} {first.test}"


def _verdict(node: Node) -> str:
    leaf = _("Leaf: {names}").format(names=" / ".join(node.majority))
    if node.proposed is None:
        return leaf
    tied = " / ".join(
        _title(node, node_split) for node_split in map(node.usual, node.table.best) if node_split
    )
    split = _("Split on {names}").format(names=tied)
    if node.stop:
        return f"{leaf} · {split}"
    return f"{split} · {leaf}" if node.gainless else split
