"""A tree in Graphviz's DOT language."""

from webapp.engine.tree import Tree
from webapp.render import captions, labels, paints
from webapp.render.palette import INK, LINE, MUTED, QUESTION, tint
from webapp.render.wrapping import wrap

HEAD = f"""\
digraph tree {{
  graph [ordering=out, pad=0.15, nodesep=0.35, ranksep=0.45];
  node [shape=box, style=filled, fillcolor="{QUESTION}", color="{MUTED}", margin="0.16,0.08"];
  node [fontname="Helvetica", fontcolor="{INK}"];
  edge [fontname="Helvetica", fontsize=12, fontcolor="{INK}", color="{LINE}", arrowsize=0.7];
"""
_ESCAPES = str.maketrans({"\\": "\\\\", '"': '\\"', "&": "&amp;"})


def dot(tree: Tree) -> str:
    lines, paint = [], paints.of_leaves(tree)
    for node in range(len(tree)):
        detail = captions.detail(tree, node, paints.mix(tree, node))
        look = ""
        if tree.is_leaf(node):
            style = "rounded,filled" if tree.weight[node] else "rounded,dashed"
            look = f', style="{style}", color="{paint(node)}", fillcolor="{tint(paint(node))}"'
        lines.append(f'  {node} [label="{_label(labels.name(tree, node), detail)}"{look}];\n')
        if node:
            lines.append(
                f'  {tree.parent[node]} -> {node} [label=" {_label(captions.branch(tree, node))} "];\n'
            )
    return f"{HEAD}{''.join(lines)}}}\n"


def _label(*texts: str) -> str:
    return "\\n".join(line.translate(_ESCAPES) for text in texts if text for line in wrap(text, 16, 8))
