"""The box of each visible node, with the label of the branch into it and the count of what it hides."""

from dataclasses import dataclass, replace
from functools import cache

from gaintree.engine.arrays import Mask
from gaintree.engine.tree import Reason, Tree
from gaintree.i18n import _
from gaintree.pictures import colours, node_styles
from gaintree.pictures.shapes import Drawing, Edge, PlacedDrawing
from gaintree.pictures.visible_nodes import View, VisibleNode
from gaintree.pictures.wrapping import shorten
from gaintree.wording import captions, labels


@dataclass(slots=True)
class Box:
    entry: VisibleNode
    drawing: Drawing
    label: Drawing | None  # the end of the branch into it
    tag: Drawing | None  # how many nodes are folded into it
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
        return self.drawing.width

    @property
    def height(self) -> float:
        return self.drawing.height

    def full_width(self) -> float:
        """With its label and tag."""
        return max([part.width for part in (self.drawing, self.label, self.tag) if part])

    def full_height(self) -> float:
        """With its tag."""
        return self.height + (self.tag.height - node_styles.TAG_OVERLAP if self.tag else 0)

    def placed_label(self) -> PlacedDrawing | None:
        return self._centred(self.label, -self.label.height) if self.label else None

    def placed_tag(self) -> PlacedDrawing | None:
        return self._centred(self.tag, self.drawing.height - node_styles.TAG_OVERLAP) if self.tag else None

    def placed_halo(self) -> PlacedDrawing:
        return self._centred(node_styles.halo(self.drawing), -node_styles.HALO)

    def _centred(self, drawing: Drawing, down: float) -> PlacedDrawing:
        return PlacedDrawing(drawing, self.x + (self.drawing.width - drawing.width) / 2, self.y + down)


def boxes(tree: Tree, view: View, entries: list[VisibleNode], cut: Mask | None) -> list[Box]:
    """A box for each entry, not yet placed. Those that look alike share one drawing."""
    branch, tag = cache(node_styles.branch), cache(node_styles.tag)
    question, answer = cache(node_styles.question), cache(node_styles.answer)
    found, leaf_colour = [], colours.of_leaves(tree)
    for entry in entries:
        node = entry.node
        if entry.bundle:
            lit = not view.lit.isdisjoint(entry.bundle)
            drawing = node_styles.bundle(*captions.more_branches(len(entry.bundle)))
            found.append(Box(entry, drawing, branch(captions.span(tree, entry.bundle), lit), None, lit))
            continue
        lit, weights = node in view.lit, colours.class_weights(tree, node)
        name, detail = _lines(tree, node, weights, view.numbered)
        if tree.is_leaf(node):
            drawing = answer(name, detail, weights, leaf_colour(node), lit)
        elif cut is not None and not cut[node] and cut[node + 1 : tree.end[node]].all():
            was = _("#{node} · was {feature}").format(node=node, feature=shorten(name, 10))
            drawing = answer(labels.answer(tree, node), was, weights, leaf_colour(node), lit)
        else:
            drawing = question(name, detail, weights, lit)
        label = branch(captions.branch(tree, node), lit) if entry.level else None
        folded = tag(captions.more_nodes(entry.hidden)) if entry.hidden else None
        if is_cut := cut is not None and bool(cut[node]):
            drawing, label = node_styles.faded(drawing), label and node_styles.faded(label)
        found.append(Box(entry, drawing, label, folded, lit, cut=is_cut))
    return found


def _lines(tree: Tree, node: int, weights: node_styles.ClassWeights, numbered: bool) -> tuple[str, str]:
    """A box's name, and its small line."""
    name, reason, recipe = labels.name(tree, node), int(tree.reason[node]), tree.model.recipe
    detail = (f"#{node} · " if numbered else "") + captions.detail(tree, node, weights)
    if reason == Reason.BY_HAND:
        pattern = _("by search · {detail}") if recipe.searched else _("by hand · {detail}")
        return name, pattern.format(detail=detail)
    if reason == Reason.MAX_DEPTH and recipe.max_depth == 0 < node:
        return _("{answer}?").format(answer=name), detail  # it waits to be split by hand
    return name, detail


def grown_until(tree: Tree, placed: list[Box], until: int) -> list[Box]:
    """The boxes in their final places, as they stood when a node was decided. Those that wait have a "?"."""
    shown: list[Box] = []
    place = {-1: -1}
    for position, box in enumerate(placed):
        if tree.parent[box.node] > until:
            continue
        place[position] = len(shown)
        shown.append(replace(box, entry=replace(box.entry, above=place[box.entry.above])))
        if box.node > until and not box.entry.bundle:
            drawing = node_styles.bundle("?", captions.rows(float(tree.weight[box.node])))
            entry = replace(shown[-1].entry, hidden=0)
            x = box.x + (box.width - drawing.width) / 2
            shown[-1] = replace(box, entry=entry, drawing=drawing, tag=None, x=x, waits=True)
    return shown
