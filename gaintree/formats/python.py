"""Export a tree as a Python function. Its nodes are a flat dict, since Python refuses deep nesting."""

from inspect import getsource
from typing import Any

from gaintree.engine.model import Feature
from gaintree.engine.tree import Tree
from gaintree.formats import python_runtime, routing
from gaintree.formatting import plain
from gaintree.tables.datasets.feature_encoding import codes_by_number
from gaintree.tables.values.spelling import Lookup, tidy
from gaintree.wording import labels

DEEPEST_INDENT = 12
HEAD = '''"""A decision tree from gaintree. Call predict({"column": value, ...}); None is a missing value."""

# The root is node 0. A question sends a row on "to" another node: a number to the first if it is at most the
# "cut", and a category or a bin to the node that lists it. A leaf with no rows has its parent's counts.
'''


def python(tree: Tree) -> str:
    nodes = "".join(
        f"    {'  ' * min(depth, DEEPEST_INDENT)}{node}: {_node(tree, node)},\n"
        for node, depth in enumerate(tree.depth.tolist())
    )
    asked = (tree.model.features[position] for position in tree.used_features)
    columns = "".join(f"    {feature.name!r}: {_column(feature)!r},\n" for feature in asked)
    _placeholders, code = getsource(python_runtime).split("# The export includes all that follows.\n")
    return (
        f"{HEAD}NODES = {{\n{nodes}}}\nCOLUMNS = {{\n{columns}}}\n"
        f"NAMES = {list(tree.model.columns)!r}  # all that a row may have\n"
        f"CLASSES = {list(tree.model.classes)!r}  # of tied classes, the first wins\n"
        f"MISSING_MARKS = {routing.missing_marks(Feature(''))!r}\n{code}"
    )


def _node(tree: Tree, node: int) -> dict[str, Any]:
    fields: dict[str, Any] = {}
    if not tree.is_leaf(node):
        feature = tree.split_feature(node)
        fields["ask"] = feature.name
        if feature.numeric:
            fields |= {"cut": routing.comparable(tree.threshold[node], feature), "to": tree.children(node)}
        else:
            names, taken = feature.values or (), routing.taken(tree, node)
            fields["to"] = {child: [names[code] for code in codes] for child, codes in taken.items()}
            if labels.takes_any_other(tree, last := tree.children(node)[-1]):
                fields["otherwise"] = last
    fields |= {"answer": tree.answer(node), "rows": plain(tree.weight[node])}
    if not tree.model.regression and not ("cut" in fields and fields["rows"]):  # no row stops at such a cut
        fields["counts"] = labels.counts(tree, int(tree.counted_at[node]))
    return fields


def _column(feature: Feature) -> dict[str, Any]:
    notation, values = routing.notation(feature), feature.values or ()
    fields: dict[str, Any] = {
        "dated": notation.kind != "number" and notation.kind,
        "prefix": notation.prefix.strip(),
        "suffix": notation.suffix.strip(),
        "points_mark_thousands": routing.points_mark_thousands(feature),
        "missing": [tidy(mark).lower() for mark in notation.missing],
        "values": list(values),
    }
    if feature.edges is not None:
        fields["edges"] = [routing.comparable(edge, feature) for edge in feature.edges]
    elif values:
        numbered = codes_by_number(feature).items()
        fields["numbers"] = {routing.comparable(number, feature): values[code] for number, code in numbered}
        fields["times"] = {text: values[code] for text, code in routing.clock_times(feature).items()}
        fields["booleans"] = [values[code] for code in routing.booleans(feature)]
        fields["cased"] = Lookup(values).cased
    return {name: value for name, value in fields.items() if value}
