"""All that a tree's page shows is in its address, so that every state can be linked to."""

from dataclasses import dataclass, replace
from urllib.parse import urlencode

from flask import request, url_for

from webapp.actions.classifying import answer_row
from webapp.actions.growing import check_node
from webapp.engine.tree import Tree
from webapp.errors import NotFound, Refusal
from webapp.i18n import _
from webapp.render.answers import Answer
from webapp.render.outline import View

ROW = "row."  # starts the name of each value of the row to classify


@dataclass(frozen=True)
class Address:
    tree_id: str
    tree: Tree
    query: dict[str, str]
    page: str = "trees.page"  # where its links lead, unless they say otherwise

    @classmethod
    def of_request(cls, tree_id: str, tree: Tree) -> "Address":
        return cls(tree_id, tree, request.args.to_dict())

    def node(self, name: str, default: int = 0) -> int:
        text = self.query.get(name) or str(default)
        if not _is_whole(text):
            raise NotFound(_("A node is given by its number, not by “{text}”.").format(text=text[:40]))
        check_node(self.tree, int(text))
        return int(text)

    def nodes(self, name: str) -> frozenset[int]:
        parts = self.query.get(name, "").split(".")
        return frozenset(int(p) for p in parts if _is_whole(p) and int(p) < len(self.tree))

    @property
    def row(self) -> dict[str, str]:
        return {name.removeprefix(ROW): text for name, text in self.query.items() if name.startswith(ROW)}

    def answer(self) -> tuple[Answer | None, frozenset[int], Refusal | None]:
        """For its row, if it has one: the answer and the nodes to light up, or why there is none."""
        if not self.row:
            return None, frozenset(), None
        try:
            return *answer_row(self.tree, self.row), None
        except Refusal as refusal:
            return None, frozenset(), refusal

    def view(self, root: int, budget: int, lit: frozenset[int], chosen: int | None) -> View:
        depth = self.query.get("depth") or None
        if depth is not None and not _is_whole(depth):
            raise Refusal(_("{place} must be a whole number.").format(place="depth"))
        levels = None if depth is None else int(depth)
        return View(
            root, levels, self.nodes("open"), self.nodes("fold"), lit, chosen, budget, "numbers" in self.query
        )

    def to(self, endpoint: str | None = None, /, **changes: object) -> str:
        return self.at(url_for(endpoint or self.page, tree_id=self.tree_id), **changes)

    def at(self, path: str, /, **changes: object) -> str:
        """This address with some parts changed. None drops a part. Another node starts its rows afresh."""
        query = self.query | ({"at": None} if "node" in changes else {}) | changes
        kept = urlencode({name: value for name, value in query.items() if value is not None})
        return path.partition("?")[0] + (f"?{kept}" if kept else "")

    def file(self, format_name: str, /, **changes: object) -> str:
        """A picture of what the page shows."""
        path = url_for("tree_files.file", tree_id=self.tree_id, format_name=format_name)
        return self.at(
            path, **{"node": self.query.get("start"), "start": None, "show": None, "was": None} | changes
        )

    def unfolding(self, node: int) -> str:
        opened, folded = self.nodes("open") | {node}, self.nodes("fold") - {node}
        return self.to(node=node, open=_joined(opened), fold=_joined(folded))

    def with_row(self, row: dict[str, str]) -> "Address":
        return replace(self, query=self.query | {ROW + name: text for name, text in row.items()})

    def without_row(self) -> "Address":
        return replace(self, query={k: v for k, v in self.query.items() if not k.startswith(ROW)})


def _is_whole(text: str) -> bool:
    return text.isdecimal() and len(text) < 12


def _joined(nodes: frozenset[int]) -> str | None:
    return ".".join(map(str, sorted(nodes))) or None
