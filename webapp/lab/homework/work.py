"""One student's work: the tree that their answers have made so far, and what it scores."""

from collections.abc import Iterator
from dataclasses import dataclass

from pydantic import BaseModel

from webapp.engine.dataset import Dataset
from webapp.errors import NotFound, Refusal
from webapp.i18n import _
from webapp.lab.homework.answers import Answer, chosen_way, legible
from webapp.lab.homework.marking import BLANK, Step, first_wrong, mark
from webapp.lab.homework.nodes import Node, solution
from webapp.lab.homework.setting import Setup
from webapp.tables.spelling import Lookup, excerpt

MOST_NODES = 300


class Entry(BaseModel):
    """All that is kept about one node."""

    typed: Answer = Answer()  # perhaps not handed in yet
    kept: Answer | None = None  # what the tree follows: in practice a right answer, in a test the latest
    marks: list[Step] = []  # of the latest that was handed in, or until then of a draft in a test
    first: dict[str, Step] = {}  # what counts for the score, by step; `feature` is also a leaf's
    slips: list[str] = []  # in practice, those of every try
    shown: bool = False  # the worked answer was asked for


class Tally(BaseModel):
    """For the teacher alone. What is still open is counted as the grower would go on."""

    done: int = 0  # nodes
    nodes: int = 0
    points: int = 0
    out_of: int = 0
    shown: int = 0
    steps: list[tuple[bool, Step]] = []  # the first tries, each with whether it is at the root
    slips: list[str] = []  # in practice, those of every try

    @property
    def share(self) -> float:
        return self.points / max(self.out_of, 1)


@dataclass(frozen=True, eq=False)
class Work:
    dataset: Dataset
    setup: Setup
    entries: dict[str, Entry]  # by a node's key; those under a split that was changed wait for its return

    def entry(self, node: Node) -> Entry:
        return self.entries.get(node.key) or Entry()

    def children(self, node: Node) -> list[Node]:
        kept = self.entry(node).kept
        way = chosen_way(node, kept) if kept else None
        return node.children(way) if way else []

    def nodes(self, start: Node | None = None) -> Iterator[Node]:
        """Those that the student has reached, in preorder."""
        yield (node := start or Node.root(self.dataset))
        for child in self.children(node):
            yield from self.nodes(child)

    def by_key(self, key: str) -> Node:
        found = next((node for node in self.nodes() if node.key == key), None)
        if found is None:
            raise NotFound(_("This node is no longer in your tree. Go back, and load the page again."))
        return found

    def by_path(self, path: list[str]) -> Node:
        node = Node.root(self.dataset)
        for step in path:
            taken = {name: child for child in self.children(node) for name in child.path[-1].steps}
            if (at := Lookup(taken).find(step)) is None:
                message = _("Your tree has no branch “{text}” there. Answer the node above it first.")
                raise Refusal(message.format(text=excerpt(step)), "path")
            node = list(taken.values())[at]
        return node

    def save(self, node: Node, answer: Answer) -> None:
        """In a test, a draft counts until the node is handed in, so running out of time loses nothing."""
        entry = self.entries.setdefault(node.key, Entry())
        entry.typed = answer
        if self.setup.mode == "test" and entry.kept is None:
            entry.marks = mark(node, legible(node, answer), self.setup.decimals)
            entry.first = _tried(entry.marks)

    def hand_in(self, node: Node, answer: Answer, whole: bool) -> None:
        """Unless it must be `whole`, an answer in practice may leave its cut or its subsets to the grower."""
        test = self.setup.mode == "test"
        if not test and (kept := self.entry(node).kept):
            if answer == kept:
                return
            raise Refusal(_("This node is already right, so it takes no other answer."))
        way = chosen_way(node, answer, may_omit=not (whole or test))
        steps = mark(node, answer, self.setup.decimals)
        if test and answer.leaf is None and (way is None or node.at_depth_limit):
            message = _("Choose the class of a leaf, or a split that parts these rows and is not too deep.")
            raise Refusal(message, "feature")
        if way and len(self.entries) >= MOST_NODES:
            raise Refusal(_("Your tree is too large to split further. Make this node a leaf."), "feature")
        entry, tried = self.entries.setdefault(node.key, Entry()), _tried(steps)
        entry.typed, entry.marks = answer, steps
        if not test:
            entry.slips = sorted({*entry.slips, *(s.mistake for s in tried.values() if s.mistake)})
        if test or not entry.shown:
            entry.first = tried if test else tried | entry.first
        if test or not first_wrong(steps):
            entry.kept = answer

    def give_up(self, node: Node) -> None:
        """The steps that were not tried by now score nothing."""
        self.entries.setdefault(node.key, Entry()).shown = True

    def tally(self) -> Tally:
        tally = Tally()
        self._count(Node.root(self.dataset), tally)
        return tally

    def _count(self, node: Node, tally: Tally, scored: bool = True) -> None:
        """Nothing scores under a node that should have been a leaf."""
        entry, children = self.entry(node), self.children(node)
        stopped = bool(entry.kept and not children)
        rightly = stopped and (self.setup.mode == "practice" or entry.marks[-1].name == "leaf")
        due = _due(node, not node.stop and (bool(children) or not (rightly or node.best is None)))
        rest = [] if children or rightly else list(solution(node))[1:]
        tally.done += entry.kept is not None
        tally.nodes += 1 + len(rest) * (not stopped)
        tally.shown += entry.shown
        tally.slips += entry.slips
        if scored:
            tally.points += sum(step.right for name, step in entry.first.items() if name in due)
            tally.out_of += len(due) + sum(len(_due(below, way is not None)) for below, way in rest)
            tally.steps += [(not node.path, step) for step in entry.first.values()]
        for child in children:
            self._count(child, tally, scored and not node.stop)


def _tried(steps: list[Step]) -> dict[str, Step]:
    return {"feature" if s.name == "leaf" else s.name: s for s in steps if s.mistake != BLANK}


def _due(node: Node, splits: bool) -> list[str]:
    if not splits:
        return ["feature"]
    return ["entropy", *(f"gain:{node.model.features[at].name}" for at in node.varied), "feature"]
