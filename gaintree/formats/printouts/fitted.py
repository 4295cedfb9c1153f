"""Take a fitted scikit-learn tree by its documented attributes, without importing scikit-learn."""

from typing import Any

from gaintree.engine.model import Feature, Source
from gaintree.engine.tree import Tree
from gaintree.errors import Refusal
from gaintree.formats.given import FLOAT32_DIGITS, LARGEST_FLOAT32, Node, float32_cut, tree_of
from gaintree.formats.printouts.sklearn_common import multi_output, recipe_of
from gaintree.i18n import _


def tree_of_estimator(estimator: Any) -> Tree:
    _check(estimator)
    arrays, criterion = estimator.tree_, getattr(estimator, "criterion", None)
    if arrays.value.shape[1] > 1:
        raise multi_output()
    unnamed = (f"x{number}" for number in range(estimator.n_features_in_))
    names = [*map(str, getattr(estimator, "feature_names_in_", unnamed))]
    classes = [*map(str, getattr(estimator, "classes_", ()))]
    counted = bool(classes) or criterion in ("squared_error", "friedman_mse")  # the impurity is a variance
    nodes = [
        _class_node(value, rows, classes)
        if classes
        else Node(value[0], rows, variance=max(impurity, 0) if counted else None)
        for value, rows, impurity in zip(
            arrays.value[:, 0].tolist(),
            arrays.weighted_n_node_samples.tolist(),
            arrays.impurity.tolist(),
            strict=True,
        )
    ]
    splits = (arrays.children_left, arrays.children_right, arrays.feature, arrays.threshold)
    for node, left, right, feature, threshold in zip(nodes, *splits, strict=True):
        if left != right:
            node.feature, node.cut = names[feature], float32_cut(min(float(threshold), LARGEST_FLOAT32))
            node.children = [nodes[left], nodes[right]]
    source = Source("scikit-learn", counted, blends=False, digits=FLOAT32_DIGITS)
    return tree_of(nodes[0], source, recipe_of(criterion), classes=classes, features=[*map(Feature, names)])


def _check(estimator: Any) -> None:
    if hasattr(estimator, "tree_") and hasattr(estimator, "n_features_in_"):
        return
    if hasattr(estimator, "steps"):
        message = _(
            "This is a pipeline. Open its last step, pipeline[-1], which asks about the changed columns."
        )
    elif hasattr(estimator, "estimators_") or hasattr(estimator, "n_estimators"):
        message = _("This model holds many trees. Open one of them, such as model.estimators_[0].")
    elif hasattr(estimator, "best_estimator_"):
        message = _("This is a search. Open its best_estimator_.")
    elif hasattr(estimator, "get_n_leaves"):
        message = _("This tree has not been fitted yet. Call its fit first.")
    else:
        message = _("This is no decision tree of scikit-learn: it is of the type {name}.")
    raise Refusal(message.format(name=type(estimator).__name__))


def _class_node(value: list[float], rows: float, classes: list[str]) -> Node:
    """`value` holds shares, or before scikit-learn 1.4 counts. Twelve digits make whole counts whole."""
    scale = rows / (sum(value) or 1)
    counts = {name: float(f"{part * scale:.12g}") for name, part in zip(classes, value, strict=True) if part}
    return Node(classes[value.index(max(value))], counts=counts)
