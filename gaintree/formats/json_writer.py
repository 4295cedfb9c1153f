"""Export a tree as JSON, which `d3.hierarchy` reads and in which a tree is saved."""

import json
from collections.abc import Callable, Iterator
from dataclasses import asdict
from typing import Any

from gaintree.engine.model import Feature
from gaintree.engine.tree import Reason, Tree
from gaintree.formatting import plain
from gaintree.wording import labels
from gaintree.wording.labels import counts

FORMAT = 2  # which adds `source`; a tree without one is written as format 1
to_json = json.JSONEncoder(ensure_ascii=False, allow_nan=False).encode


def document(tree: Tree) -> str:
    return "".join(pieces(tree))


def pieces(tree: Tree) -> Iterator[str]:
    """The document, a line for each node."""

    def head(node: int) -> str:
        text = to_json({"id": node} | (_branch(tree, node) if node else {}) | _box(tree, node))
        return text if tree.is_leaf(node) else text.removesuffix("}") + ', "children": [\n'

    return bracketed(tree, head, ",\n", "]}")


def bracketed(tree: Tree, head: Callable[[int], str], between: str, closing: str) -> Iterator[str]:
    """Write nested text without recursion: an inner node's `head` opens what `closing` closes."""
    depths = [*tree.depth.tolist(), 0]
    for node in range(len(tree)):
        drop = depths[node] - depths[node + 1]
        yield (
            head(node) if drop < 0 else head(node) + closing * drop + (between if depths[node + 1] else "\n")
        )


def _branch(tree: Tree, node: int) -> dict[str, Any]:
    fields: dict[str, Any] = {"branch": labels.branch(tree, node)}
    if tree.reason[node] == Reason.OTHER.value:
        fields["other"] = True
    elif not tree.split_feature(int(tree.parent[node])).numeric:
        fields |= {"values": labels.values(tree, node)} | ({"rest": True} if tree.is_rest(node) else {})
    return fields


def _box(tree: Tree, node: int) -> dict[str, Any]:
    fields: dict[str, Any] = {"name": labels.name(tree, node), "rows": plain(float(tree.weight[node]))}
    reason = Reason(int(tree.reason[node]))
    if tree.model.regression:
        fields["variance"] = float(tree.variance[node])
    else:
        fields["counts"] = counts(tree, node)
    fields["prediction"] = tree.answer(node)
    if reason != Reason.BEST:
        fields["reason"] = reason.code
    if not tree.is_leaf(node):
        fields["feature"] = tree.split_feature(node).name
        if tree.split_feature(node).numeric:
            fields["threshold"] = plain(tree.threshold[node])
    if not node:
        fields |= {"format": FORMAT if tree.model.source else 1, "model": _model(tree)}
    return fields


def _model(tree: Tree) -> dict[str, Any]:
    model, asked = tree.model, set(tree.used_features)
    optional = {"notation": model.notation, "source": model.source}
    return {
        "target": model.target,
        "classes": model.classes,
        "features": [_feature(feature, position in asked) for position, feature in enumerate(model.features)],
        "columns": model.columns,
        "recipe": model.recipe.model_dump(exclude_none=True),
    } | {name: asdict(part) for name, part in optional.items() if part}


def _feature(feature: Feature, asked: bool) -> dict[str, Any]:
    fields: dict[str, Any] = {"name": feature.name, "kind": "numeric" if feature.numeric else "nominal"}
    if asked and feature.values:  # the values of a column that the tree never asks about stay private
        fields["values"] = feature.values
    if feature.edges is not None:
        fields["edges"] = feature.edges
    if feature.notation:
        fields["notation"] = asdict(feature.notation)
    return fields
