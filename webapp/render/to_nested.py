"""A tree as the dict of dicts of Harrington's "Machine Learning in Action"."""

from functools import cache

from webapp.engine.tree import Reason, Tree
from webapp.render import labels
from webapp.render.document import bracketed, to_json
from webapp.render.nested_keys import write_keys


def nested(tree: Tree) -> str:
    keys = cache(lambda node: _keys(tree, node))

    def head(node: int) -> str:
        key = f"{to_json(keys(int(tree.parent[node]))[node])}: " if node else ""
        return key + (
            to_json(tree.answer(node)) if tree.is_leaf(node) else f"{{{to_json(tree.asks(node).name)}: {{"
        )

    return "".join(bracketed(tree, head, ", ", "}}"))


def _keys(tree: Tree, node: int) -> dict[int, str]:
    feature, children = tree.asks(node), tree.children(node)
    keys = {child: labels.branch(tree, child) for child in children}
    if feature.values and feature.edges is None:
        named = [
            child
            for child in children
            if tree.reason[child] != Reason.OTHER and not labels.is_negated(tree, child)
        ]
        keys |= zip(named, write_keys([labels.values(tree, child) for child in named]), strict=True)
    return keys
