"""Read a tree of Weka's J48 or Id3, alone or with the rest of its run."""

import re
from dataclasses import replace
from itertools import takewhile

from gaintree.engine.model import Source
from gaintree.engine.recipe import Recipe
from gaintree.engine.tree import Tree
from gaintree.errors import Refusal
from gaintree.formats.given import tree_of
from gaintree.formats.printouts.branches import parse
from gaintree.formats.printouts.common import several_trees, unreadable
from gaintree.formats.printouts.detection import ROWS, WEKA_HEADING
from gaintree.formats.printouts.questions import count_classes, nodes_of
from gaintree.i18n import _
from gaintree.tables.values.spelling import tidy

DECIMALS = 6
_SIZE = re.compile(r"Size of the tree : ([0-9]{1,9})")
_MATRIX_ROW = re.compile(r"[0-9. ]++\| [a-z]++ = (.+)")
_LAPLACE = re.compile(r"(?:Scheme|Options):.* -A\b")


def read(text_lines: list[str]) -> Tree:
    lines = [*map(tidy, text_lines)]
    body, is_id3 = _body(lines)
    classes = _classes(lines)
    branches = parse(body, not is_id3, classes)
    for line in body:
        if (size := _SIZE.fullmatch(line)) and int(size[1]) != len(branches):
            raise unreadable(line)
    nodes, features = nodes_of(branches)
    if any(feature.edges for feature in features):  # the sides of a cut do not match
        raise unreadable(next(feature.name for feature in features if feature.edges))
    for branch, node in nodes.items():
        if is_id3 and branch.answer == "null" and "null" not in classes:
            node.answer, node.rows = None, 0
    counted = count_classes(nodes, classes)
    # The order of the classes settles a blend that ties. A `!=` also takes values that the text never names.
    plain = not any(map(_LAPLACE.match, lines)) and not any(node.rest for node in nodes.values())
    blends = counted and bool(classes) and plain
    attributes = _attributes(lines)
    target = _target(attributes, {feature.name for feature in features})
    if target:
        features.sort(key=lambda feature: attributes[feature.name])
    source, recipe = (
        Source("weka", counted, blends, decimals=DECIMALS),
        Recipe(preset="id3" if is_id3 else "j48"),
    )
    tree = tree_of(nodes[branches[0]], source, recipe, target, classes, features)
    return replace(tree, model=replace(tree.model, columns=tuple(attributes))) if target else tree


def _body(lines: list[str]) -> tuple[list[str], bool]:
    """The lines from the tree's first up to the evaluation, and whether it is of Id3."""
    headings = [at for at, line in enumerate(lines) if re.fullmatch(WEKA_HEADING, line)]
    if len(headings) > 1:
        raise several_trees()
    if not headings and lines[0].startswith(("===", "Options:", "Scheme:")):
        raise Refusal(_("This run of Weka shows no tree of J48 or Id3."))
    after = lines[headings[0] + 1 :] if headings else lines
    body = [line for line in takewhile(lambda line: not line.startswith("=== "), after) if line.strip("-")]
    if not body:
        raise unreadable(lines[-1])
    return body, lines[headings[0]] == "Id3" if headings else not any(map(ROWS.search, body))


def _after(lines: list[str], pattern: str) -> list[str]:
    return next((lines[at + 1 :] for at, line in enumerate(lines) if re.search(pattern, line)), [])


def _classes(lines: list[str]) -> list[str]:
    """From the confusion matrix, if it is whole."""
    rows = [*takewhile(bool, map(_MATRIX_ROW.fullmatch, _after(lines, "<-- classified as$")))]
    whole = all(len(row[0].partition("|")[0].split()) == len(rows) for row in rows if row)
    return [row[1] for row in rows if row and whole]


def _attributes(lines: list[str]) -> dict[str, int]:
    """The Explorer lists them, unless they are many."""
    names = takewhile(lambda line: not line.startswith("Test mode:"), _after(lines, r"^Attributes: ?\d+$"))
    found = {name: place for place, name in enumerate(names)}
    return found if {f"Attributes: {len(found)}", f"Attributes:{len(found)}"} & {*lines} else {}


def _target(attributes: dict[str, int], asked: set[str]) -> str | None:
    """Weka takes the last attribute unless it is told otherwise, which the run does not record."""
    unasked = [name for name in attributes if name not in asked]
    if not unasked or not asked <= attributes.keys():
        return None
    return unasked[-1] if len(unasked) == 1 or attributes[unasked[-1]] == len(attributes) - 1 else None
