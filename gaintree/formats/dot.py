"""Export a tree in Graphviz's DOT language."""

from collections.abc import Callable

from gaintree.engine.tree import Tree
from gaintree.formats.legend import count_order
from gaintree.pictures import colours
from gaintree.pictures.colours import INK, LINE, MUTED, QUESTION, tint
from gaintree.pictures.wrapping import wrap
from gaintree.wording import captions, labels

HEAD = f"""\
digraph tree {{
  graph [ordering=out, pad=0.15, nodesep=0.35, ranksep=0.45];
  node [shape=box, style=filled, fillcolor="{QUESTION}", color="{MUTED}", margin="0.16,0.08"];
  node [fontname="Helvetica", fontcolor="{INK}"];
  edge [fontname="Helvetica", fontsize=12, fontcolor="{INK}", color="{LINE}", arrowsize=0.7];
"""
_ESCAPES = str.maketrans({"\\": "\\\\", '"': '\\"', "&": "&amp;"})


def dot(tree: Tree) -> str:
    colour_of = colours.of_leaves(tree)
    lines = (
        f"  {node} [{_box(tree, node, colour_of)}];\n"
        f'  {parent} -> {node} [label=" {_label(captions.branch(tree, node))} "];\n'
        for node, parent in enumerate(tree.parent[1:].tolist(), 1)
    )
    legend = _label(count_order(tree), ems=40)
    if legend:
        legend = f'  graph [label="\\n{legend}", fontname="Helvetica", fontsize=12, fontcolor="{INK}"];\n'
    return f"{HEAD}{legend}  0 [{_box(tree, 0, colour_of)}];\n{''.join(lines)}}}\n"


def _box(tree: Tree, node: int, colour_of: Callable[[int], str]) -> str:
    detail = captions.detail(tree, node, colours.class_weights(tree, node))
    label = f'label="{_label(labels.name(tree, node), detail)}"'
    if not tree.is_leaf(node):
        return label
    style, colour = "rounded,filled" if tree.weight[node] else "rounded,dashed", colour_of(node)
    return f'{label}, style="{style}", color="{colour}", fillcolor="{tint(colour)}"'


def _label(*texts: str, ems: int = 16) -> str:
    return "\\n".join(line.translate(_ESCAPES) for text in texts if text for line in wrap(text, ems, 8))
