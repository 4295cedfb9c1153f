"""A node as it stands in a scene: its box, the branch into it, and what it hides."""

from dataclasses import dataclass, replace
from functools import cache

from gaintree.engine.assembly import Mask
from gaintree.engine.tree import Reason, Tree
from gaintree.i18n import _
from gaintree.pictures import colours, node_styles
from gaintree.pictures.shapes import Edge, Face, Placed
from gaintree.pictures.visible_nodes import Entry, View
from gaintree.pictures.wrapping import shorten
from gaintree.wording import captions, labels


@dataclass(slots=True)
class Box:
    entry: Entry
    face: Face
    label: Face | None  # the end of the branch into it
    tag: Face | None  # how many nodes are folded into it
    lit: bool
    x: float = 0
    y: float = 0
    edge: Edge | None = None
    cut: bool = False  # pruning has cut it away
    waits: bool = False  # it is still to be decided

    @property
    def node(self) -> int:
        """For a bundle of branches, its middle node: a view that chooses or opens that one shows more."""
        return self.entry.node

    @property
    def hidden(self) -> int:
        return self.entry.hidden

    @property
    def width(self) -> float:
        return self.face.width

    @property
    def height(self) -> float:
        return self.face.height

    def breadth(self) -> float:
        """The width of the box with its label and tag."""
        return max(self.face.width, self.label.width if self.label else 0, self.tag.width if self.tag else 0)

    def reach(self) -> float:
        """The height of the box with its tag."""
        return self.face.height + (self.tag.height - node_styles.TAG_OVERLAP if self.tag else 0)

    def placed_label(self) -> Placed | None:
        return self._centred(self.label, -self.label.height) if self.label else None

    def placed_tag(self) -> Placed | None:
        return self._centred(self.tag, self.face.height - node_styles.TAG_OVERLAP) if self.tag else None

    def placed_halo(self) -> Placed:
        return self._centred(node_styles.halo(self.face), -node_styles.HALO)

    def _centred(self, face: Face, down: float) -> Placed:
        return Placed(face, self.x + (self.face.width - face.width) / 2, self.y + down)


def boxes(tree: Tree, view: View, entries: list[Entry], cut: Mask | None) -> list[Box]:
    """A box for each entry, not yet placed. Those that look alike share one face."""
    branch, tag = cache(node_styles.branch), cache(node_styles.tag)
    question, answer = cache(node_styles.question), cache(node_styles.answer)
    found, paint = [], colours.of_leaves(tree)
    for entry in entries:
        node = entry.node
        if entry.bundle:
            lit = not view.lit.isdisjoint(entry.bundle)
            look = node_styles.bundle(*captions.more_branches(len(entry.bundle)))
            found.append(Box(entry, look, branch(captions.span(tree, entry.bundle), lit), None, lit))
            continue
        lit, mix = node in view.lit, colours.mix(tree, node)
        name, detail = _lines(tree, node, mix, view.numbered)
        if tree.is_leaf(node):
            look = answer(name, detail, mix, paint(node), lit)
        elif cut is not None and not cut[node] and cut[node + 1 : tree.end[node]].all():
            was = _("#{node} · was {feature}").format(node=node, feature=shorten(name, 10))
            look = answer(labels.answer(tree, node), was, mix, paint(node), lit)
        else:
            look = question(name, detail, mix, lit)
        label = branch(captions.branch(tree, node), lit) if entry.level else None
        box = Box(entry, look, label, tag(captions.more_nodes(entry.hidden)) if entry.hidden else None, lit)
        if cut is not None and cut[node]:
            box.face, box.label, box.cut = node_styles.faded(look), label and node_styles.faded(label), True
        found.append(box)
    return found


def _lines(tree: Tree, node: int, mix: node_styles.Mix, numbered: bool) -> tuple[str, str]:
    """A box's name, and its small line."""
    name, reason, recipe = labels.name(tree, node), int(tree.reason[node]), tree.model.recipe
    detail = (f"#{node} · " if numbered else "") + captions.detail(tree, node, mix)
    if reason == Reason.BY_HAND:
        mark = _("by search · {detail}") if recipe.searched else _("by hand · {detail}")
        return name, mark.format(detail=detail)
    if reason == Reason.MAX_DEPTH and recipe.max_depth == 0 < node:
        return _("{answer}?").format(answer=name), detail  # it waits to be split by hand
    return name, detail


def so_far(tree: Tree, placed: list[Box], until: int) -> list[Box]:
    """The boxes in their final places, as they stood when a node was decided. Those that wait have a "?"."""
    kept: list[Box] = []
    place = {-1: -1}
    for position, box in enumerate(placed):
        if tree.parent[box.node] > until:
            continue
        place[position] = len(kept)
        kept.append(replace(box, entry=replace(box.entry, above=place[box.entry.above])))
        if box.node > until and not box.entry.bundle:
            face = node_styles.bundle("?", captions.rows(float(tree.weight[box.node])))
            entry = replace(kept[-1].entry, hidden=0)
            kept[-1] = replace(
                box, entry=entry, face=face, tag=None, x=box.x + (box.width - face.width) / 2, waits=True
            )
    return kept
