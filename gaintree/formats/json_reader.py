"""Import a tree from the JSON that `json_writer` wrote, and validate it."""

import json
import math
from dataclasses import field
from typing import Annotated, Any, Literal

import numpy as np
from pydantic import BaseModel, ConfigDict, Field, TypeAdapter, ValidationError
from pydantic.dataclasses import dataclass

from gaintree.engine.model import Feature, Model, Notation, Source
from gaintree.engine.notation import show_amount, show_number
from gaintree.engine.recipe import DEEPEST, Recipe
from gaintree.engine.tree import NONE, Reason, Tree
from gaintree.errors import Refusal
from gaintree.formats.json_writer import FORMAT, pieces
from gaintree.formats.nested.parser import too_deep
from gaintree.i18n import _

REASONS = {reason.code: reason for reason in Reason}
LARGEST_ANSWER = 1e150  # its square is still a number
Weight = Annotated[float, Field(ge=0, le=1e18)]


class SavedFeature(BaseModel):
    model_config = ConfigDict(allow_inf_nan=False)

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
    source: Source | None = None


@dataclass(slots=True, kw_only=True, config=ConfigDict(allow_inf_nan=False))
class SavedNode:
    """Lighter than a model, since there may be a million."""

    rows: Weight
    counts: dict[str, Weight] = field(default_factory=dict)
    variance: Annotated[float, Field(ge=0)] = 0
    prediction: str | float
    rest: bool = False
    feature: str | None = None
    threshold: float | None = None
    values: tuple[str, ...] = ()
    reason: str = Reason.BEST.code
    children: tuple[Any, ...] = ()


_NODE = TypeAdapter(SavedNode)


def read_tree(content: bytes) -> Tree:
    """The file may come from anyone, so whatever no grown tree could hold is refused."""
    try:
        root = json.loads(content)
        if root["format"] < 1:
            raise ValueError("no such format")
        if root["format"] > FORMAT:
            raise Refusal(_("This tree was saved by a newer gaintree. Upgrade to open it."))
        tree = assemble(root, _model(SavedModel.model_validate(root["model"])))
        check_writable(tree)
        return tree
    except (ValidationError, ValueError, LookupError, TypeError, RecursionError, OverflowError) as error:
        message = _("This is not a tree that gaintree saved as JSON, or it has been damaged.")
        raise Refusal(message) from error


def _model(saved: SavedModel) -> Model:
    features = (
        Feature(f.name, f.values if f.kind == "nominal" else None, f.notation, f.edges)
        for f in saved.features
    )
    model = Model(
        saved.target,
        saved.classes,
        tuple(features),
        saved.columns,
        saved.recipe,
        saved.notation,
        saved.source,
    )
    check_model(model)
    return model


def check_model(model: Model) -> None:
    if model.source and not all(0 <= (n or 0) <= 99 for n in (model.source.decimals, model.source.digits)):
        raise ValueError("no cut is rounded so")
    names = [feature.name for feature in model.features]
    lists = [names, model.columns, model.classes, *(feature.values or () for feature in model.features)]
    if any(len(set(texts)) < len(texts) for texts in lists) or not set(names) <= set(model.columns):
        raise ValueError("a name is there twice, or a feature is no column")
    for feature in model.features:
        edges, values = feature.edges, feature.values
        if edges is not None and (
            values is None or list(edges) != sorted(set(edges)) or len(values) not in (0, len(edges) + 1)
        ):
            raise ValueError("bins do not fit their edges")


def check_writable(tree: Tree) -> None:
    """Fails on half a surrogate pair, and on a number that is no date where it should be one."""
    next(pieces(tree)).encode()  # the root holds the model, and so every name
    for position, feature in enumerate(tree.model.features):
        cuts = tree.threshold[tree.feature == position] if feature.numeric else np.array(feature.edges or ())
        for end in (cuts.min(), cuts.max()) if len(cuts) else ():
            show_number(float(end), feature.notation)
    for mean in tree.mean_range if tree.model.regression else ():
        show_amount(mean, tree.model.notation)


def assemble(root: Any, model: Model) -> Tree:
    """Build a tree's arrays from nested nodes as JSON has them, checking that they are consistent."""
    labels = {name: label for label, name in enumerate(model.classes)}
    codes = {f.name: {value: code for code, value in enumerate(f.values or ())} for f in model.features}
    nodes: list[SavedNode] = []
    parent: list[int] = []
    depth: list[int] = []
    todo = [(root, NONE)]
    while todo:
        fields, above = todo.pop()
        node = _NODE.validate_python(fields)
        depth.append(depth[above] + 1 if nodes else 0)
        _check(node, model, depth[-1])
        todo += [(child, len(nodes)) for child in reversed(node.children)]
        nodes.append(node)
        parent.append(above)

    end = list(range(1, len(nodes) + 1))
    weight, below = [node.rows for node in nodes], [0.0] * len(nodes)
    for index in range(len(nodes) - 1, 0, -1):
        end[parent[index]] = max(end[parent[index]], end[index])
        below[parent[index]] += weight[index]
    inner = np.array([bool(node.children) for node in nodes])
    if not np.allclose(np.array(weight)[inner], np.array(below)[inner], atol=0):
        raise ValueError("the branches of a node do not add up to it")
    _check_branches(nodes, parent, model)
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


def _check_branches(nodes: list[SavedNode], parent: list[int], model: Model) -> None:
    """Each value takes one branch, and only the last branch may take those that are left."""
    siblings: dict[int, list[SavedNode]] = {}
    for node, above in zip(nodes[1:], parent[1:], strict=True):
        siblings.setdefault(above, []).append(node)
    for above, children in siblings.items():
        listed = [value for child in children if not child.rest for value in child.values]
        rests = [child.rest for child in children]
        folded = [child.reason == Reason.OTHER.code for child in children]
        if nodes[above].threshold is not None:
            sound = not any([*rests, *folded, *listed])
        elif model.recipe.branching == "one-vs-rest":
            sound = rests == [False, True] and len(listed) == 1 and not any(folded)
        else:
            valueless = [not child.values for child in children]
            sound = (
                valueless == folded and not any(rests + folded[:-1]) and len(set(listed)) == len(listed) > 0
            )
        if not sound:
            raise ValueError("the branches of a node contradict each other")


def _check(node: SavedNode, model: Model, depth: int) -> None:
    if depth > DEEPEST:
        raise too_deep()
    cut = node.feature is not None and model.features[model.positions[node.feature]].numeric
    if (
        (node.feature is None) != (not node.children)
        or cut != (node.threshold is not None)
        or (cut and len(node.children) != 2)
        or (((node.children and not model.source) or not depth) and not node.rows)
        or (not model.regression and not math.isclose(node.rows, sum(node.counts.values())))
        or (model.regression and (isinstance(node.prediction, str) or abs(node.prediction) > LARGEST_ANSWER))
        or (model.regression and node.counts)
        or (node.children and node.reason == Reason.OTHER.code)
    ):
        raise ValueError("a node contradicts itself")
