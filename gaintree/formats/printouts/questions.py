"""Turn the branches of an outline into nodes: their cuts, bins and categories, and their counts."""

from collections.abc import Sequence

from gaintree.engine.model import Feature
from gaintree.formats.given import Node
from gaintree.formats.nested.keys import FOLDED, read_keys
from gaintree.formats.printouts.branches import Branch
from gaintree.formats.printouts.common import ambiguous, split_values, unreadable

Nodes = dict[Branch, Node]


def nodes_of(branches: list[Branch]) -> tuple[Nodes, list[Feature]]:
    nodes = {branch: Node(branch.answer or None, branch.rows) for branch in branches}
    asking: dict[str, list[Branch]] = {}
    for branch in branches:
        if branch.children:
            node, last = nodes[branch], branch.children[-1]
            node.feature, node.children = last.feature, [nodes[child] for child in branch.children]
            asking.setdefault(last.feature, []).append(branch)
            _mark_rest(branch.children, nodes)
    features = [_feature(name, questions, nodes) for name, questions in asking.items()]
    if negated := next((branch for branch in branches if branch.sign == "!="), None):
        # Every question about categories is then of this kind, but one of two values names them both.
        for node in (node for node in nodes.values() if node.children and node.cut is None):
            if len(node.children) != 2 or len(node.children[0].values) != 1:
                raise ambiguous(negated.line)
            node.children[1].rest = True
    return nodes, features


def _mark_rest(siblings: list[Branch], nodes: Nodes) -> None:
    first, last = siblings[0], siblings[-1]
    if first is last and first.sign[0] in "<>":  # a cut that has lost a side
        raise unreadable(last.line)
    if any(branch.sign == "!=" for branch in siblings):
        same = last.value in (first.value, f"{first.sign} {first.value}")
        if len(siblings) != 2 or first.sign == "!=" or not same:
            raise unreadable(last.line)
        nodes[last].rest = True
    elif last.sign == "=" and last.value in FOLDED and not (last.rows or last.children) and last is not first:
        nodes[last].rest, nodes[last].rows = True, 0


def _feature(name: str, questions: list[Branch], nodes: Nodes) -> Feature:
    named = [[child for child in question.children if not nodes[child].rest] for question in questions]
    branches = [branch for siblings in named for branch in siblings]
    if all(branch.sign != "=" for branch in branches):
        feature, keys = read_keys(name, [[*map(_key, siblings)] for siblings in named])
        if feature.numeric or feature.edges:
            for question, read in zip(questions, keys, strict=True):
                node = nodes[question]
                for child, values in zip(node.children, read.values, strict=False):
                    child.values = values
                node.cut, node.children = read.cut, node.children[:: -1 if read.swapped else 1]
            return feature
    return _categories(name, branches, nodes)


def _is_subset(branch: Branch) -> bool:
    return branch.sign == "in" and branch.value.startswith("{") and branch.value.endswith("}")


def _key(branch: Branch) -> str:
    """As a nested dict has it."""
    if branch.sign == "in":
        return branch.value[1:-1] if _is_subset(branch) else branch.value
    return f"{branch.sign} {branch.value}"


def _categories(name: str, branches: list[Branch], nodes: Nodes) -> Feature:
    members: set[str] = set()
    for branch in branches:
        if _is_subset(branch):
            nodes[branch].values = split_values(branch.value[1:-1], ", ")
            members.update(nodes[branch].values)
        elif branch.sign == "=":
            nodes[branch].values = [branch.value]
        else:
            raise unreadable(branch.line)
    for branch in branches:
        parts = split_values(branch.value, ", ") if members and branch.sign == "=" else []
        if len(parts) > 1 and members.issuperset(parts):
            raise ambiguous(branch.line)
    values = dict.fromkeys(value for branch in branches for value in nodes[branch].values)
    return Feature(name, tuple(values))


def count_classes(nodes: Nodes, listed: Sequence[str]) -> bool:
    """Give the leaves their counts, if those follow from their rows and errors.

    If the classes are not `listed`, the two that the leaves name are taken to be all, unless half the
    rows of a leaf are errors.
    """
    leaves = [branch for branch in nodes if not branch.children]
    classes = {*listed, *(leaf.answer for leaf in leaves)}
    mixed = [(leaf, leaf.rows or 0) for leaf in leaves if leaf.errors]
    if mixed and (len(classes) != 2 or not (listed or all(2 * leaf.errors < rows for leaf, rows in mixed))):
        return False
    for leaf, rows in mixed:
        (other,) = classes - {leaf.answer}
        nodes[leaf].counts = {leaf.answer: round(rows - leaf.errors, 9), other: leaf.errors}
    return leaves[0].rows is not None
