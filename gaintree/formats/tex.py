"""Export a tree as a LaTeX document, drawn by the package `forest`."""

import re

from gaintree.engine.tree import Tree
from gaintree.errors import Refusal
from gaintree.formats.json_writer import bracketed
from gaintree.formats.legend import count_order
from gaintree.i18n import _
from gaintree.pictures import colours
from gaintree.pictures.colours import tint
from gaintree.pictures.wrapping import wrap
from gaintree.wording import captions, labels, latex

# TeX's memory, and its longest length of 5.7 m, hold this much with the longest labels.
MOST_NODES, MOST_LEAVES, MOST_LEVELS = 200, 110, 30
LINE_EMS, LEGEND_EMS, MOST_LINES = 11, 30, 6
WIDE_FONTS = ("Noto Sans CJK SC", "PingFang SC", "Microsoft YaHei", "WenQuanYi Micro Hei")
STYLES = r"""\usepackage{forest}
\forestset{
  decision tree/.style={for tree={font=\sffamily, align=center, anchor=north, parent anchor=south,
    child anchor=north, l=0pt, l sep=10pt, s sep=8pt, edge={gray, semithick}}},
  question/.style={draw=black!60, fill=black!4, edge+={->}},
  answer/.style={draw=colour#1, fill=tint#1, thick, rounded corners=6pt, edge+={->}},
  branch/.style={font=\sffamily\small, inner sep=1pt, l+=10pt},
}
\tikzset{legend/.style={below=8pt, font=\sffamily\small, align=center}}
"""
# The document loads its own fonts, which have more signs as text, and ligatures such as -- to avoid.
_ESCAPES = latex.ESCAPES | {
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    '"': r"\textquotedbl{}",
    "'": r"\textquotesingle{}",
    "`": r"\textasciigrave{}",
    "…": r"\dots{}",
    "-": "-{}",
    ",": ",{}",
    **{sign: f"{{{sign}}}" for sign in "[]*"},  # these would be taken as options of a line's end
}
_BEYOND_LATIN = re.compile("[^\x00-\u017f]+")


def tex(tree: Tree) -> str:
    if len(tree) > MOST_NODES or tree.leaves > MOST_LEAVES or tree.height > MOST_LEVELS:
        message = _(
            "LaTeX holds a tree of up to {nodes} nodes, {leaves} leaves and {levels} levels. "
            "Take the PDF, or grow a smaller tree."
        )
        raise Refusal(message.format(nodes=MOST_NODES, leaves=MOST_LEAVES, levels=MOST_LEVELS))
    colour_of = colours.of_leaves(tree)
    palette = list(dict.fromkeys(colour_of(node) for node in range(len(tree)) if tree.is_leaf(node)))

    def head(node: int) -> str:
        """A branch's label is a node of its own, so that forest keeps labels apart."""
        text = _text(labels.name(tree, node))
        if detail := captions.detail(tree, node, colours.class_weights(tree, node)):
            text += rf"\\[-3pt]\scriptsize {_escaped(detail)}"
        box = f"[{{{text}}}, " + (
            f"answer={palette.index(colour_of(node))}]" if tree.is_leaf(node) else "question"
        )
        above = f"[{{{_text(captions.branch(tree, node))}}}, branch " if node else ""
        return f"\n{'  ' * tree.depth[node]}{above}{box}" + "]" * (node > 0 and tree.is_leaf(node))

    body = "".join(bracketed(tree, head, "", "]]")).rstrip()
    body = body.removesuffix("]") if len(tree) > 1 else body  # the root has no branch to close
    if legend := count_order(tree):
        body += f"\n\\node[legend] at (current bounding box.south) {{{_text(legend, LEGEND_EMS)}}};"
    defined = "".join(
        f"\\definecolor{{{name}{number}}}{{HTML}}{{{shade[1:].upper()}}}\n"
        for number, colour in enumerate(palette)
        for name, shade in (("colour", colour), ("tint", tint(colour)))
    )
    return (
        f"{_preamble(body)}{STYLES}{defined}\\begin{{document}}\n"
        f"\\begin{{forest}} decision tree{body}\n\\end{{forest}}\n\\end{{document}}\n"
    )


def _preamble(body: str) -> str:
    start = "\\documentclass[border=8pt]{standalone}\n"
    if body.isascii():
        return (
            f"% Compile with pdflatex, xelatex or lualatex.\n{start}"
            "\\usepackage{iftex}\n\\ifpdftex\\usepackage[T1]{fontenc}\\usepackage{lmodern}\\fi\n"
        )
    fonts = "".join(
        f"\\IfFontExistsTF{{{name}}}{{\\newfontfamily\\wide{{{name}}}}}{{%\n" for name in WIDE_FONTS
    )
    return (
        f"% Compile with xelatex. Text beyond Latin takes the first of these fonts that is there.\n{start}"
        "\\usepackage{fontspec}\n\\tracinglostchars=2\n"
        + f"{fonts}\\newfontfamily\\wide{{FandolHei-Regular.otf}}{'}' * len(WIDE_FONTS)}\n"
        * ("\\wide " in body)
    )


def _text(text: str, ems: int = LINE_EMS) -> str:
    return r"\\".join(map(_escaped, wrap(text, ems, MOST_LINES)))


def _escaped(line: str) -> str:
    return _BEYOND_LATIN.sub(lambda found: rf"{{\wide {found[0]}}}", latex.escape(line, _ESCAPES))
