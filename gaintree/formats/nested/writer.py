"""Export a tree as a nested dict."""

from functools import cache

from gaintree.engine.tree import Tree
from gaintree.formats.json_writer import bracketed, to_json
from gaintree.formats.nested.keys import write_keys
from gaintree.wording import labels


def nested(tree: Tree) -> str:
    written = cache(lambda branches: [*map(to_json, write_keys(branches))])
    keys: dict[int, str] = {}

    def head(node: int) -> str:
        key = f"{keys.pop(node, None) or to_json(labels.branch(tree, node))}: " if node else ""
        if tree.is_leaf(node):
            return key + to_json(tree.answer(node))
        feature = tree.split_feature(node)
        if feature.values and feature.edges is None:
            named = {child: values for child in tree.children(node) if (values := _categories(tree, child))}
            keys.update(zip(named, written(tuple(named.values())), strict=True))
        return f"{key}{{{to_json(feature.name)}: {{"

    return "".join(bracketed(tree, head, ", ", "}}"))


def _categories(tree: Tree, node: int) -> tuple[str, ...]:
    """Those by which a branch is named."""
    return () if labels.is_negated(tree, node) else tuple(labels.values(tree, node))
