"""The files that a tree can be given as. The pages and the command line follow this table."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Literal

from webapp.engine.tree import Tree
from webapp.errors import NotFound
from webapp.i18n import N_, _
from webapp.render import document, dot, python, rules, sql, tex, text
from webapp.render.outline import View


@dataclass(frozen=True)
class Format:
    title: str
    media_type: str
    write: Callable[[Tree, View], bytes]
    picture: bool = False  # shows only what the view says, and folds what does not fit
    binary: bool = False


def _drawn(kind: Literal["png", "svg", "pdf"], tree: Tree, view: View) -> bytes:
    from webapp.render.picture import picture
    from webapp.render.scene import scene

    return picture(scene(tree, view), kind)


def _nested(tree: Tree) -> str:
    from webapp.render.to_nested import nested

    return nested(tree)


def _written(write: Callable[[Tree], str]) -> Callable[[Tree, View], bytes]:
    return lambda tree, _view: write(tree).encode()


FORMATS = {
    "png": Format(N_("Picture (PNG)"), "image/png", partial(_drawn, "png"), picture=True, binary=True),
    "svg": Format(N_("Picture (SVG)"), "image/svg+xml", partial(_drawn, "svg"), picture=True),
    "pdf": Format(N_("Picture (PDF)"), "application/pdf", partial(_drawn, "pdf"), picture=True, binary=True),
    "json": Format(N_("JSON, for D3 and for saving"), "application/json", _written(document.document)),
    "txt": Format(N_("Plain text"), "text/plain", _written(text.outline)),
    "nested": Format(N_("Nested dict, as in the book"), "application/json", _written(_nested)),
    "rules": Format(N_("If-then rules"), "text/plain", _written(rules.rules)),
    "py": Format(N_("Python function"), "text/plain", _written(python.python)),
    "sql": Format(N_("SQL query"), "text/plain", _written(sql.sql)),
    "dot": Format(N_("Graphviz DOT"), "text/plain", _written(dot.dot)),
    "tex": Format(N_("LaTeX (forest)"), "text/plain", _written(tex.tex)),
}


def find_format(name: str) -> Format:
    if name not in FORMATS:
        raise NotFound(
            _("A tree comes in these formats: {names}.").format(names=", ".join(FORMATS)), "format"
        )
    return FORMATS[name]
