"""Read what scikit-learn's `export_graphviz` writes, with any of its options."""

import html
import math
import re
from decimal import Decimal
from typing import NamedTuple

from gaintree.engine.tree import Tree
from gaintree.formats.given import Node, contradictory, preorder
from gaintree.formats.printouts.common import class_order, means_add_up, set_counts, several_trees, unreadable
from gaintree.formats.printouts.detection import NUMBER
from gaintree.formats.printouts.sklearn_common import cut_of, multi_output, printed_tree, truncated
from gaintree.tables.values.spelling import tidy

USUAL_DECIMALS = 3
LEAST_PERCENT = 0.025  # the middle of what is printed as 0.0%
_SQUARED_ERRORS = ("squared_error", "mse", "friedman_mse")
_NODE = re.compile(r'([0-9]++) \[label=(?:"(.*)"|<(.*)>)\] ?;')
_FILL = re.compile(r', fillcolor="#\w++"(?=\] ?;$)')
_EDGE = re.compile(r"([0-9]++) -> ([0-9]++)[ ;]")
_ID = re.compile(r"(?:node )?#[0-9]++")
_CUT = re.compile(rf"(.+) (?:<=|≤) ({NUMBER}|inf)")
_FIGURES = re.compile(
    rf"(?:(?!samples)(?:(?P<criterion>\w++) = )?(?P<impurity>{NUMBER})\n)?"
    rf"(?:samples = )?(?P<samples>{NUMBER})(?P<percent>%?)\n"
    rf"(?:value = )?(?:\[(?P<counts>{NUMBER}(?:(?:, |\n){NUMBER})*+)\]|(?P<mean>{NUMBER}))"
    r"(?:\n(?:class = )?(?P<answer>.+))?"
)


class _Box(NamedTuple):
    node: Node
    figures: re.Match[str]
    counts: list[float]  # or shares
    decimals: int  # the most that any of its rounded numbers has


def read(lines: list[str]) -> Tree:
    labels, edges = _graph(lines)
    boxes = {number: _box(fields, number in edges) for number, fields in labels.items()}
    for number, below in edges.items():
        boxes[number].node.children = [boxes[child].node for child in below]
    root = boxes["0"]
    if len(preorder(root.node)) < len(boxes) or len({len(box.counts) for box in boxes.values()}) > 1:
        raise contradictory()
    criterion, order = root.figures["criterion"], []
    leaves = [box for box in boxes.values() if not box.node.children]
    if root.counts:
        order = _order([*boxes.values()])
        counted = not root.figures["percent"] and set_counts({box.node: box.counts for box in leaves}, order)
    elif criterion in ("gini", "entropy", "log_loss"):  # of one class, which it does not name
        raise unreadable(root.figures[0])
    else:
        counted = criterion in _SQUARED_ERRORS and not root.figures["percent"]
        for box in boxes.values() if criterion in _SQUARED_ERRORS else ():
            box.node.variance = max(float(box.figures["impurity"] or 0), 0)
    return printed_tree(root.node, order, counted, _decimals([*boxes.values()]), criterion)


def _graph(lines: list[str]) -> tuple[dict[str, list[str]], dict[str, list[str]]]:
    """By the number of a node, the lines of its label, and its two children if it has any."""
    labels: dict[str, list[str]] = {}
    edges: dict[str, list[str]] = {}
    for line in map(str.strip, lines):
        if found := _NODE.fullmatch(_FILL.sub("", line)):
            if found[1] in labels:
                raise several_trees()
            labels[found[1]] = _fields(found[2], found[3])
        elif found := _EDGE.match(line):
            edges.setdefault(found[1], []).append(found[2])
    if ["(...)"] in labels.values():
        raise truncated()
    children = [child for below in edges.values() for child in below]
    whole = sorted(["0", *children]) == sorted(labels) and edges.keys() <= labels.keys()
    if not whole or any(len(below) != 2 for below in edges.values()):
        raise unreadable(lines[-1] if lines[-1].strip() != "}" else lines[0])
    return labels, edges


def _fields(quoted: str | None, markup: str) -> list[str]:
    if quoted is not None:
        fields = quoted.replace('\\"', '"').split("\\n")
    else:
        markup = markup.replace("<SUB>", "[").replace("</SUB>", "]")
        fields = [_unescaped(field) for field in markup.split("<br/>")]
    return [*map(tidy, fields[1:] if _ID.fullmatch(fields[0]) else fields)]


def _unescaped(markup: str) -> str:
    """scikit-learn does not escape names, so `R&D` and `a&copy` stay as they are."""
    return re.sub(r"&#?\w{1,8};", lambda entity: html.unescape(entity[0]), markup.replace('\\"', '"'))


def _box(fields: list[str], inner: bool) -> _Box:
    cut = _CUT.fullmatch(fields[0]) if inner and fields else None
    text = "\n".join(fields[inner:])
    if not (figures := _FIGURES.fullmatch(text)) or (inner and not cut):
        raise multi_output() if re.search(r"\[\[|\]\n\[", text) else unreadable(" ".join(fields))
    values = re.split(", |\n", figures["counts"] or figures["mean"])
    counts = [*map(float, values)] if figures["counts"] else []
    node = Node(rows=max(float(figures["samples"]), LEAST_PERCENT))
    node.answer = figures["answer"] or f"y[{counts.index(max(counts))}]" if counts else float(values[0])
    if cut:
        node.feature, node.cut = cut[1], cut_of(cut[2])
    numbers = [*values, figures["impurity"], cut and cut[2]]
    return _Box(node, figures, counts, max(_places(text) for text in numbers if text and text != "inf"))


def _places(number: str) -> int:
    return min(max(-int(Decimal(number).normalize().as_tuple().exponent), 0), 99)


def _order(boxes: list[_Box]) -> list[str | None]:
    """Without `class_names`, a class is known only by its place, which scikit-learn writes `y[0]`."""
    if all(re.fullmatch(r"y\[[0-9]+\]", str(box.node.answer)) for box in boxes):
        return [f"y[{place}]" for place in range(len(boxes[0].counts))]
    return class_order((str(box.node.answer), box.counts) for box in boxes)


def _decimals(boxes: list[_Box]) -> int:
    """Zeros at the end are not printed, so few decimals mean a low precision only if something is rounded."""
    seen = max(box.decimals for box in boxes)
    if seen >= USUAL_DECIMALS:
        return seen
    exact = all(map(_has_exact_impurity, boxes)) if boxes[0].counts else means_add_up(b.node for b in boxes)
    return USUAL_DECIMALS if exact else seen


def _has_exact_impurity(box: _Box) -> bool:
    total = sum(count for count in box.counts if count > 0)
    if not box.figures["impurity"] or not total:
        return True
    shares = [share for count in box.counts if (share := count / total) > 0]
    gini, entropy = 1 - sum(share**2 for share in shares), -sum(share * math.log2(share) for share in shares)
    printed = float(box.figures["impurity"])
    return min(abs(gini - printed), abs(entropy - printed)) <= 0.5 * 10.0**-USUAL_DECIMALS
