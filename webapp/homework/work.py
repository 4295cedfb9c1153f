"""One student's work: the tree that their answers have made so far, and what it scores."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass

from pydantic import BaseModel

from gaintree.engine.dataset import Dataset
from gaintree.errors import Refusal
from gaintree.i18n import _
from gaintree.tables.values.spelling import Lookup, excerpt
from webapp.homework.marking.answers import StudentAnswer, chosen_split, figure, legible
from webapp.homework.marking.marker import BLANK, StepMark, first_wrong, mark
from webapp.homework.marking.nodes import Node, solution
from webapp.homework.setup import Setup

MOST_NODES, MOST_PAGES = 300, 8


class NodeEntry(BaseModel):
    """All that is kept about one node."""

    typed: StudentAnswer = StudentAnswer()  # perhaps not handed in yet
    spare: dict[str, list[str]] = {}  # the cuts and subsets that were noted for features that are not chosen
    draft: bool = False  # in a test, `typed` was saved and not handed in, and counts all the same
    kept: StudentAnswer | None = None  # handed in: in practice a right answer, in a test the latest
    marks: list[StepMark] = []  # of the draft, or else of the latest that was handed in; see `Work.marked`
    first: dict[str, StepMark] = {}  # what counts for the score, by step; `feature` is also a leaf's
    slips: list[str] = []  # in practice, those of every try
    shown: bool = False  # the worked answer was asked for
    turns: dict[str, int] = {}  # by page: its earlier saves, which may yet arrive, are out of date

    @property
    def counted(self) -> StudentAnswer:
        return self.typed if self.draft else self.kept or self.typed


class Score(BaseModel):
    """For the teacher alone. What is still open is counted as the grower would go on."""

    done: int = 0  # nodes
    nodes: int = 0
    points: int = 0
    out_of: int = 0
    shown: int = 0
    steps: list[tuple[bool, StepMark]] = []  # the first tries, each with whether it is at the root
    slips: list[str] = []  # in practice, those of every try
    outdated: bool = False  # a draft in a test was saved since

    @property
    def share(self) -> float:
        return self.points / max(self.out_of, 1)


@dataclass(frozen=True, eq=False)
class Work:
    dataset: Dataset
    setup: Setup
    entries: dict[str, NodeEntry]  # by a node's key; those under a split that was changed wait for its return

    def entry(self, node: Node) -> NodeEntry:
        return self.entries.get(node.key) or NodeEntry()

    def marked(self, node: Node) -> NodeEntry:
        """A draft is saved far more often than its marks are read, so it is marked only now."""
        entry = self.entry(node)
        if entry.draft and not entry.marks:
            entry.marks = mark(node, legible(node, entry.typed), self.setup.decimals)
            entry.first = _tried(entry.marks)
        return entry

    def followed(self, node: Node) -> StudentAnswer | None:
        """What the tree follows once a node is handed in: a later draft, unless its choice is unfinished."""
        entry = self.entry(node)
        if entry.kept and entry.draft:
            with suppress(Refusal):
                if entry.typed.leaf is not None or chosen_split(node, entry.typed, may_omit=False):
                    return entry.typed
        return entry.kept

    def children(self, node: Node) -> list[Node]:
        answer = self.followed(node)
        node_split = chosen_split(node, answer) if answer else None
        return node.children(node_split) if node_split else []

    def nodes(self, start: Node | None = None) -> Iterator[Node]:
        """Those that the student has reached, in preorder."""
        yield (node := start or Node.root(self.dataset))
        for child in self.children(node):
            yield from self.nodes(child)

    def by_key(self, key: str) -> Node | None:
        """None for a node under a split that was changed."""
        return next((node for node in self.nodes() if node.key == key), None)

    def by_path(self, path: list[str]) -> Node:
        node = Node.root(self.dataset)
        for step in path:
            taken = {name: child for child in self.children(node) for name in child.path[-1].steps}
            if (at := Lookup(taken).find(step)) is None:
                message = _("Your tree has no branch “{text}” there. Answer the node above it first.")
                raise Refusal(message.format(text=excerpt(step)), "path")
            node = list(taken.values())[at]
        return node

    def save(self, key: str, answer: StudentAnswer, spare: dict[str, list[str]]) -> None:
        """In a test, what is saved counts, so running out of time loses nothing."""
        if key not in self.entries and len(self.entries) >= MOST_NODES and not self.by_key(key):
            raise Refusal(_("This node is no longer in your tree."))
        self.check_unsolved(key)
        entry = self.entries.setdefault(key, NodeEntry())
        entry.typed, entry.spare, entry.marks = answer, spare, []  # those were of other figures
        if self.setup.mode == "test":
            entry.draft, entry.first = True, {}

    def note_turn(self, key: str, page: str, turn: int) -> None:
        if key in self.entries or len(self.entries) < MOST_NODES:
            entry = self.entries.setdefault(key, NodeEntry())
            entry.turns = dict([*entry.turns.items(), (page, turn)][-MOST_PAGES:])

    def check_unsolved(self, key: str) -> None:
        if self.setup.mode == "practice" and key in self.entries and self.entries[key].kept:
            raise Refusal(_("This node is already right, so it takes no other answer."))

    def check(self, node: Node, answer: StudentAnswer) -> None:
        """Hand in a form. In practice, an unfinished one uses no first try, so it gets no marks either."""
        if self.setup.mode == "practice" and not self.entry(node).kept and (blanks := _blanks(node, answer)):
            self.entries.setdefault(node.key, NodeEntry()).marks = blanks
        else:
            self.hand_in(node, answer, whole=True)

    def hand_in(self, node: Node, answer: StudentAnswer, whole: bool) -> None:
        """Unless it must be `whole`, an answer in practice may leave its cut or its subsets to the grower."""
        test = self.setup.mode == "test"
        if not test and answer == self.entry(node).kept:
            return
        self.check_unsolved(node.key)
        node_split = chosen_split(node, answer, may_omit=not (whole or test))
        steps = mark(node, answer, self.setup.decimals)
        if test and answer.leaf is None and (node_split is None or node.at_depth_limit):
            message = _("Choose the class of a leaf, or a split that parts these rows and is not too deep.")
            raise Refusal(message, "feature")
        if node_split and len(self.entries) >= MOST_NODES:
            raise Refusal(_("Your tree is too large to split further. Make this node a leaf."), "feature")
        entry, tried = self.entries.setdefault(node.key, NodeEntry()), _tried(steps)
        entry.typed, entry.draft, entry.marks = answer, False, steps
        if not test:
            entry.slips = sorted({*entry.slips, *(s.mistake for s in tried.values() if s.mistake)})
        if test or not entry.shown:
            entry.first = tried if test else tried | entry.first
        if test or not first_wrong(steps):
            entry.kept = answer

    def give_up(self, node: Node) -> None:
        """The steps that were not tried by now score nothing."""
        self.entries.setdefault(node.key, NodeEntry()).shown = True

    def tally(self) -> Score:
        tally = Score()
        self._count(Node.root(self.dataset), tally)
        return tally

    def _count(self, node: Node, tally: Score, scored: bool = True) -> None:
        """Nothing scores under a node that should have been a leaf."""
        entry, children = self.marked(node), self.children(node)
        stopped = not children and bool(entry.kept or (entry.draft and entry.typed.leaf is not None))
        rightly = stopped and (self.setup.mode == "practice" or entry.marks[-1].name == "leaf")
        due = _due(node, not node.stop and (bool(children) or not (rightly or node.best is None)))
        rest = [] if children or rightly else list(solution(node))[1:]
        tally.done += entry.kept is not None
        tally.nodes += 1 + len(rest) * (not stopped)
        tally.shown += entry.shown
        tally.slips += entry.slips
        if scored:
            tally.points += sum(step.right for name, step in entry.first.items() if name in due)
            tally.out_of += len(due) + sum(
                len(_due(below, node_split is not None)) for below, node_split in rest
            )
            tally.steps += [(not node.path, step) for step in entry.first.values()]
        for child in children:
            self._count(child, tally, scored and not node.stop)


def _blanks(node: Node, answer: StudentAnswer) -> list[StepMark]:
    """They do not depend on whether the node is a leaf, or an unfinished answer would tell that for free."""
    if answer.leaf is not None:
        return []
    typed = {"entropy": answer.entropy} | {f"gain:{name}": text for name, text in answer.gains.items()}
    given = {name: figure(text, name) for name, text in typed.items()} | {"feature": answer.feature}
    due = _due(node, bool(node.unused) and not node.at_depth_limit)
    return [StepMark(name, False, BLANK) for name in due if given.get(name) is None]


def _tried(steps: list[StepMark]) -> dict[str, StepMark]:
    return {"feature" if s.name == "leaf" else s.name: s for s in steps if s.mistake != BLANK}


def _due(node: Node, splits: bool) -> list[str]:
    if not splits:
        return ["feature"]
    return ["entropy", *(f"gain:{node.model.features[at].name}" for at in node.varied), "feature"]
