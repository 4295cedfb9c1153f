"""A node as it stands in a scene: its box, the branch into it, and what it hides."""

from dataclasses import dataclass
from functools import cache

from webapp.engine.tree import Tree
from webapp.render import captions, faces, labels
from webapp.render.marks import Edge, Face, Placed
from webapp.render.outline import Entry, View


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
        return self.face.height + (self.tag.height - faces.TAG_OVERLAP if self.tag else 0)

    def placed_label(self) -> Placed | None:
        return self._centred(self.label, -self.label.height) if self.label else None

    def placed_tag(self) -> Placed | None:
        return self._centred(self.tag, self.face.height - faces.TAG_OVERLAP) if self.tag else None

    def placed_halo(self) -> Placed:
        return self._centred(faces.halo(self.face), -faces.HALO)

    def _centred(self, face: Face, down: float) -> Placed:
        return Placed(face, self.x + (self.face.width - face.width) / 2, self.y + down)


def boxes(tree: Tree, view: View, entries: list[Entry]) -> list[Box]:
    """A box for each entry, not yet placed. Those that look alike share one face."""
    branch, tag = cache(faces.branch), cache(faces.tag)
    classes = len(tree.model.classes)

    @cache
    def face(name: str, total: float, mix: faces.Mix, answer: int | None, lit: bool) -> Face:
        detail = captions.detail(total, dict(mix), classes, answer)
        if answer is None:
            return faces.question(name, detail, mix, lit)
        return faces.answer(name, detail, mix, answer, lit)

    found = []
    for entry in entries:
        node = entry.node
        if entry.bundle:
            lit = not view.lit.isdisjoint(entry.bundle)
            look = faces.bundle(*captions.more_branches(len(entry.bundle)))
            found.append(Box(entry, look, branch(captions.span(tree, entry.bundle), lit), None, lit))
            continue
        lit = node in view.lit
        answer = int(tree.prediction[node]) if tree.is_leaf(node) else None
        mix = tuple(sorted(tree.counts(node).items()))
        look = face(labels.name(tree, node), float(tree.weight[node]), mix, answer, lit)
        label = branch(captions.branch(tree, node), lit) if entry.level else None
        found.append(
            Box(entry, look, label, tag(captions.more_nodes(entry.hidden)) if entry.hidden else None, lit)
        )
    return found
