"""The files that a tree can be given as. The pages and the command line follow this table.

A format's writer is imported when it is first used, since some need matplotlib or Arrow.
"""

from dataclasses import dataclass
from pkgutil import resolve_name
from typing import TYPE_CHECKING

from gaintree.errors import NotFound
from gaintree.i18n import N_, _

if TYPE_CHECKING:
    from gaintree.engine.tree import Tree
    from gaintree.pictures.visible_nodes import View


@dataclass(frozen=True)
class Format:
    title: str
    media_type: str
    source: str  # a picture's format, or the `module:function` that turns a tree into text
    picture: bool = False  # shows only what the view says, and folds what does not fit
    binary: bool = False

    def write(self, tree: "Tree", view: "View") -> bytes:
        from gaintree.pictures.picture import picture
        from gaintree.pictures.scene import scene

        if self.picture:
            return picture(scene(tree, view), self.source)
        return str(resolve_name(f"gaintree.{self.source}")(tree)).encode()


FORMATS = {
    "png": Format(N_("Picture (PNG)"), "image/png", "png", picture=True, binary=True),
    "svg": Format(N_("Picture (SVG)"), "image/svg+xml", "svg", picture=True),
    "pdf": Format(N_("Picture (PDF)"), "application/pdf", "pdf", picture=True, binary=True),
    "json": Format(N_("JSON, for D3 and for saving"), "application/json", "formats.json_writer:document"),
    "txt": Format(N_("Plain text"), "text/plain", "formats.text:outline"),
    "nested": Format(N_("Nested dict, as in the book"), "application/json", "formats.nested.writer:nested"),
    "rules": Format(N_("If-then rules"), "text/plain", "formats.rules:rules"),
    "py": Format(N_("Python function"), "text/plain", "formats.python:python"),
    "sql": Format(N_("SQL query"), "text/plain", "formats.sql.query:sql"),
    "pmml": Format(N_("PMML, for scoring engines"), "application/xml", "formats.pmml.writer:pmml"),
    "dot": Format(N_("Graphviz DOT"), "text/plain", "formats.dot:dot"),
    "tex": Format(N_("LaTeX (forest)"), "text/plain", "formats.tex:tex"),
}


def find_format(name: str) -> Format:
    if name not in FORMATS:
        raise NotFound(
            _("A tree comes in these formats: {names}.").format(names=", ".join(FORMATS)), "format"
        )
    return FORMATS[name]
