"""The URL of a tree's page. It holds all that the page shows, so every state can be linked to."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any
from urllib.parse import urlencode

from flask import request, url_for

from gaintree.classifying import predict_row
from gaintree.engine.tree import Tree
from gaintree.errors import NotFound, Refusal
from gaintree.growing import check_node
from gaintree.i18n import _
from gaintree.pictures.visible_nodes import View
from gaintree.tables.values.spelling import Lookup
from gaintree.wording.predictions import Prediction
from webapp.web.context import LONGEST_VALUE, PRIVATE, ROW, SHARED

NODE_LISTS = ("open", "fold")

# A page may have thousands of links, so each part of one is bounded.
LONGEST_PARAMETER = 40
MOST_LISTED_NODES = 300  # the latest ones count
LONGEST_ROW = 16_000  # once it is encoded; a longer row is answered, but links leave it out


@dataclass(frozen=True)
class TreeUrl:
    tree_id: str
    tree: Tree
    query: dict[str, str]  # without the row
    row: dict[str, str]  # as it was typed
    page: str = "trees.page"  # where its links lead, unless they say otherwise

    @classmethod
    def of_request(cls, tree_id: str, tree: Tree) -> "TreeUrl":
        query = {
            name: _node_list(tree, text) if name in NODE_LISTS else text[:LONGEST_PARAMETER]
            for name, text in request.args.items()
            if name in SHARED + PRIVATE
        }
        row = {name.removeprefix(ROW): text for name, text in request.args.items() if name.startswith(ROW)}
        return cls(tree_id, tree, query, row)

    def shared(self) -> "TreeUrl":
        """What may be handed to someone else. Every shared URL is built from this."""
        return replace(self, query={name: text for name, text in self.query.items() if name in SHARED})

    def link(self, endpoint: str, /, **values: Any) -> str:
        """The shared URL in full, to be copied or scanned."""
        return self.shared()._at(url_for(endpoint, tree_id=self.tree_id, _external=True, **values))

    def node(self, name: str, default: int = 0) -> int:
        text = self.query.get(name) or str(default)
        if not _is_whole(text):
            raise NotFound(_("A node is given by its number, not by “{text}”.").format(text=text))
        check_node(self.tree, int(text))
        return int(text)

    def nodes(self, name: str) -> list[int]:
        return [int(part) for part in self.query.get(name, "").split(".") if part]

    @cached_property
    def answer(self) -> tuple[Prediction | None, frozenset[int], Refusal | None]:
        """For its row, if it has one: the answer and the nodes to light up, or why there is none."""
        if not self.row:
            return None, frozenset(), None
        try:
            return *predict_row(self.tree, self.row), None
        except Refusal as refusal:
            return None, frozenset(), refusal

    def view(self, root: int, budget: int, lit: frozenset[int], chosen: int | None) -> View:
        depth = self.query.get("depth") or None
        if depth is not None and not _is_whole(depth):
            raise Refusal(_("{place} must be a whole number.").format(place="depth"))
        levels = None if depth is None else int(depth)
        opened, folded = frozenset(self.nodes("open")), frozenset(self.nodes("fold"))
        return View(root, levels, opened, folded, lit, chosen, budget, "numbers" in self.query)

    def to(self, endpoint: str | None = None, /, **changes: object) -> str:
        """This URL with some parts changed. None drops a part. Another node starts its rows afresh."""
        return self._at(url_for(endpoint or self.page, tree_id=self.tree_id), **changes)

    def query_string(self, **changes: object) -> str:
        query = self.query | ({"at": None} if "node" in changes else {}) | changes
        encoded = urlencode({name: value for name, value in query.items() if value is not None})
        return "&".join(filter(None, [encoded, self._encoded_row]))

    def _at(self, path: str, /, **changes: object) -> str:
        return f"{path.partition('?')[0]}?{self.query_string(**changes)}".removesuffix("?")

    @cached_property
    def _encoded_row(self) -> str:
        """The values that the tree asks about, under their columns' own names. Unknown ones are cut short."""
        if not self.row:
            return ""
        columns, inputs = self.tree.model.columns, {feature.name: feature for feature in self.tree.inputs}
        lookup, carried = Lookup(columns), {}
        for name, text in self.row.items():
            if (position := lookup.find(name)) is not None and (feature := inputs.get(columns[position])):
                carried[ROW + feature.name] = text if text in (feature.values or ()) else text[:LONGEST_VALUE]
        encoded = urlencode(carried)
        return encoded if len(encoded) <= LONGEST_ROW else ""

    @property
    def carries_row(self) -> bool:
        return bool(self._encoded_row)

    def file(self, format_name: str, /, **changes: object) -> str:
        """A picture of what the page shows."""
        path = url_for("tree_files.file", tree_id=self.tree_id, format_name=format_name)
        shown = self.with_row({}) if self.answer[2] else self  # a refused row lights no path
        changes = {"node": self.query.get("start"), "start": None, "show": None} | changes
        return shown.shared()._at(path, **changes)

    def unfolding(self, node: int) -> str:
        opened, folded = ([other for other in self.nodes(name) if other != node] for name in NODE_LISTS)
        return self.to(node=node, open=_joined([*opened, node]), fold=_joined(folded) or None)

    def with_row(self, row: dict[str, str]) -> "TreeUrl":
        return replace(self, row=row)


def _is_whole(text: str) -> bool:
    return text.isdecimal() and len(text) < 12


def _node_list(tree: Tree, text: str) -> str:
    nodes = dict.fromkeys(int(part) for part in text.split(".") if _is_whole(part) and int(part) < len(tree))
    return _joined(list(nodes)[-MOST_LISTED_NODES:])


def _joined(nodes: list[int]) -> str:
    return ".".join(map(str, nodes))
