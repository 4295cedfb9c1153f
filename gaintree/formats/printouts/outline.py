"""Read gaintree's own `txt`. An outline without a heading may be Weka's, and is then passed on."""

import re

import pyarrow as pa

from gaintree.engine.model import Notation, Source
from gaintree.engine.notation import show_number
from gaintree.engine.recipe import Recipe
from gaintree.engine.tree import Tree
from gaintree.formats.given import tree_of
from gaintree.formats.printouts import weka
from gaintree.formats.printouts.branches import Branch, parse
from gaintree.formats.printouts.detection import ROWS, SIGN
from gaintree.formats.printouts.questions import count_classes, nodes_of
from gaintree.tables.values.numbers import read_numbers

_OF_WEKA = re.compile(r"\.0(?:/[0-9.]++)?\)$|^\|  [^ |]")  # J48's `(5.0)`, and Id3's narrow indent


def read(lines: list[str]) -> Tree:
    lines = [line.strip() for line in lines]
    ends = [line for line in lines if ": " in line and SIGN.search(line)] or lines
    has_rows = 2 * sum(bool(ROWS.search(line)) for line in ends) > len(ends)
    if any(found and has_rows == found[0].endswith(")") for found in map(_OF_WEKA.search, lines)):
        return weka.read(lines)
    branches = parse(lines, has_rows)
    nodes, features = nodes_of(branches)
    leaves = [branch for branch in branches if not branch.children]
    root = nodes[branches[0]]
    if amounts := _amounts(leaves):
        for leaf, mean in zip(leaves, amounts[0], strict=True):
            nodes[leaf].answer = mean
        blends = has_rows and not any(node.rest for node in nodes.values())
        source = Source("gaintree", counted=False, blends=blends)  # the text has no variances
        return tree_of(root, source, Recipe(preset="cart"), features=features, notation=amounts[1])
    # The text does not give the order of the classes, which settles a blend that ties.
    source = Source("gaintree", count_classes(nodes, ()), blends=False)
    is_cart = any(branch.sign == "!=" or len(node.values) > 1 for branch, node in nodes.items())
    return tree_of(root, source, Recipe(preset="cart" if is_cart else "id3"), features=features)


def _amounts(leaves: list[Branch]) -> tuple[list[float], Notation] | None:
    """The answers, if they are written as means are, and not all whole."""
    texts = [leaf.answer for leaf in leaves]
    if any(leaf.errors for leaf in leaves) or not any("." in text for text in texts):
        return None
    read = read_numbers(pa.array(texts, pa.string()))
    read = read.ways.get("point", read)
    means: list[float] = read.numbers.tolist()
    as_means = all(show_number(mean, read.notation) == text for mean, text in zip(means, texts, strict=True))
    return (means, read.notation) if as_means else None
