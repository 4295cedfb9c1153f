"""Read back the JSON that `document` wrote."""

import json
import math
from typing import Annotated, Any, Literal

import numpy as np
from pydantic import BaseModel, ConfigDict, Field, ValidationError

from webapp.engine.model import Feature, Model, Notation
from webapp.engine.recipe import DEEPEST, Recipe
from webapp.engine.tree import NONE, Reason, Tree
from webapp.errors import Refusal
from webapp.i18n import _
from webapp.render.document import FORMAT

REASONS = {reason.code: reason for reason in Reason}
Weight = Annotated[float, Field(ge=0, le=1e18)]


class SavedFeature(BaseModel):
    name: str
    kind: Literal["numeric", "nominal"]
    values: tuple[str, ...] = ()
    notation: Notation | None = None
    edges: tuple[float, ...] | None = None


class SavedModel(BaseModel):
    target: str
    classes: tuple[str, ...]
    features: list[SavedFeature]
    columns: tuple[str, ...]
    recipe: Recipe
    notation: Notation | None = None


class SavedNode(BaseModel):
    model_config = ConfigDict(allow_inf_nan=False)

    rows: Weight
    counts: dict[str, Weight] = {}
    variance: float = Field(default=0, ge=0)
    prediction: str | float
    rest: bool = False
    feature: str | None = None
    threshold: float | None = None
    values: list[str] = []
    reason: str = Reason.BEST.code
    children: list[Any] = []


def read_tree(content: bytes) -> Tree:
    try:
        root = json.loads(content)
        if root["format"] > FORMAT:
            raise Refusal(_("This tree was saved by a newer gaintree. Upgrade to open it."))
        return _tree(root, _model(SavedModel.model_validate(root["model"])))
    except (ValidationError, ValueError, LookupError, TypeError, RecursionError) as error:
        message = _("This is not a tree that gaintree saved as JSON, or it has been damaged.")
        raise Refusal(message) from error


def _model(saved: SavedModel) -> Model:
    features = (
        Feature(f.name, f.values if f.kind == "nominal" else None, f.notation, f.edges)
        for f in saved.features
    )
    return Model(saved.target, saved.classes, tuple(features), saved.columns, saved.recipe, saved.notation)


def _tree(root: Any, model: Model) -> Tree:
    labels = {name: label for label, name in enumerate(model.classes)}
    codes = {f.name: {value: code for code, value in enumerate(f.values or ())} for f in model.features}
    nodes: list[SavedNode] = []
    parent: list[int] = []
    depth: list[int] = []
    todo = [(root, NONE)]
    while todo:
        fields, above = todo.pop()
        node = SavedNode.model_validate(fields)
        depth.append(depth[above] + 1 if nodes else 0)
        _check(node, model, depth[-1])
        todo += [(child, len(nodes)) for child in reversed(node.children)]
        nodes.append(node)
        parent.append(above)

    end, weight, below = (
        list(range(1, len(nodes) + 1)),
        [node.rows for node in nodes],
        [0.0] * len(nodes),
    )
    for index in range(len(nodes) - 1, 0, -1):
        end[parent[index]] = max(end[parent[index]], end[index])
        below[parent[index]] += weight[index]
    inner = np.array([bool(node.children) for node in nodes])
    if not np.allclose(np.array(weight)[inner], np.array(below)[inner], atol=0):
        raise ValueError("the branches of a node do not add up to it")
    values = [
        [codes[nodes[p].feature or ""][v] for v in n.values if not n.rest]
        for n, p in zip(nodes, parent, strict=True)
    ]
    return Tree(
        model=model,
        parent=np.array(parent),
        end=np.array(end),
        depth=np.array(depth),
        feature=np.array([NONE if n.feature is None else model.positions[n.feature] for n in nodes]),
        threshold=np.array([node.threshold for node in nodes], float),
        reason=np.array([REASONS[node.reason] for node in nodes]),
        weight=np.array(weight, float),
        prediction=np.array([labels[str(node.prediction)] if labels else 0 for node in nodes]),
        mean=np.array([node.prediction for node in nodes if not labels], float),
        variance=np.array([node.variance for node in nodes if not labels], float),
        value_start=np.cumsum([0, *map(len, values)]),
        value=np.array([code for taken in values for code in taken], int),
        count_start=np.cumsum([0, *(len(node.counts) for node in nodes)]),
        count_class=np.array([labels[name] for node in nodes for name in node.counts], int),
        count_weight=np.array([count for node in nodes for count in node.counts.values()], float),
    )


def _check(node: SavedNode, model: Model, depth: int) -> None:
    cut = node.feature is not None and model.features[model.positions[node.feature]].numeric
    if (
        depth > DEEPEST
        or (node.feature is None) != (not node.children)
        or cut != (node.threshold is not None)
        or (cut and len(node.children) != 2)
        or ((node.children or not depth) and not node.rows)
        or (not model.regression and not math.isclose(node.rows, sum(node.counts.values())))
        or (model.regression and isinstance(node.prediction, str))
    ):
        raise ValueError("a node contradicts itself")
