"""Which nodes of a tree are shown. The work grows with what is shown, not with the tree."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from heapq import heappop, heappush

from gaintree.engine.tree import Tree

PAGE_BUDGET = 16
PICTURE_BUDGET = 500
OVERVIEW = 64  # the picture of a larger tree: hundreds of boxes from its top make a strip too wide to read
MOST_BOXES = 2000  # whatever a view asks for
SLACK = 16  # a tree this little over its budget is shown whole
WIDEST_BATCH = 250

Item = int | tuple[int, ...]  # a child, or a bundle of them


@dataclass(frozen=True)
class View:
    root: int = 0
    depth: int | None = None  # levels below the root; None for as many as fit the budget
    opened: frozenset[int] = frozenset()  # unfolded by the user
    folded: frozenset[int] = frozenset()  # folded by the user; gives way to `lit` and `chosen`
    lit: frozenset[int] = frozenset()  # the paths of a classified row
    chosen: int | None = None  # shown if it is at or below the root
    budget: int = PAGE_BUDGET  # about how many nodes to show by default
    numbered: bool = False  # each box says which node it is
    until: int | None = None  # show the tree as it stood when this node was decided


@dataclass(slots=True)
class VisibleNode:
    """A node that is shown, or a bundle: a run of siblings that are not, named by the middle one."""

    node: int
    above: int  # the position of its parent in the outline; -1 for the root
    level: int
    hidden: int = 0  # the nodes that it stands for and that are not shown
    bundle: tuple[int, ...] = ()


def visible_nodes(tree: Tree, view: View) -> list[VisibleNode]:
    """The entries of a view, in preorder."""
    shown = _Selector(tree, view).choose()
    entries: list[VisibleNode] = []
    stack: list[tuple[Item, int, int]] = [(view.root, -1, 0)]
    while stack:
        item, above, level = stack.pop()
        if isinstance(item, tuple):
            hidden = int(tree.end[item[-1]]) - item[0]
            entries.append(VisibleNode(item[len(item) // 2], above, level, hidden, item))
        elif item in shown:
            stack += [(child, len(entries), level + 1) for child in reversed(shown[item])]
            entries.append(VisibleNode(item, above, level))
        else:
            entries.append(VisibleNode(item, above, level, int(tree.end[item]) - item - 1))
    return entries


class _Selector:
    """Decides which nodes are unfolded, and which of their children stand in bundles."""

    def __init__(self, tree: Tree, view: View) -> None:
        self.tree, self.view = tree, view
        self.children = cache(tree.children)
        self.nodes = range(view.root, int(tree.end[view.root]))
        self.budget = min(max(view.budget, 1), MOST_BOXES)
        self.whole = len(self.nodes) <= self.budget + SLACK
        if self.budget >= PICTURE_BUDGET and not self.whole and view.depth is None:
            self.budget = OVERVIEW
        self.batch = min(max(self.budget // 2, 2), WIDEST_BATCH)
        self.to_chosen = tree.paths_to([] if view.chosen is None else [view.chosen], view.root)
        self.to_opened = tree.paths_to(view.opened, view.root)

    def choose(self) -> dict[int, list[Item]]:
        """What hangs from each unfolded node. The most wanted go first, in case the boxes run out."""
        by_default = self._open_by_default()
        shown: dict[int, list[Item]] = {}
        room = MOST_BOXES - 1
        queue = [] if self._priority(self.view.root, by_default) is None else [(0, 0, self.view.root)]
        while queue:
            _, level, node = heappop(queue)
            items = self._items(node)
            if self._leads_to_chosen(node) and len(items) > room - self._reserve(node):
                items = self._only_chosen(node)
            if len(items) > room:
                continue
            shown[node] = items
            room -= len(items)
            for item in items:
                if isinstance(item, int) and (priority := self._priority(item, by_default)) is not None:
                    heappush(queue, (priority, level + 1, item))
        return shown

    def _priority(self, node: int, by_default: set[int]) -> int | None:
        """How much a node should be unfolded, from 0 for the most; None if it should not be."""
        if self.tree.is_leaf(node):
            return None
        if self._leads_to_chosen(node):
            return 0
        if node in self.view.lit:
            return 1
        if node in self.view.folded:
            return None
        if node in self.to_opened:
            return 2
        return 3 if node in by_default else None

    def _open_by_default(self) -> set[int]:
        """The nodes that start unfolded. The user's choices have no say, so one fold never moves another."""
        tree, view = self.tree, self.view
        if view.depth is not None:
            levels, room = view.depth, MOST_BOXES
        elif self.whole:
            return set(self.nodes)
        else:
            levels, room = max(self.budget // 4, 3), self.budget - 1
        found: set[int] = set()
        row = [view.root]
        for _ in range(min(levels, MOST_BOXES)):
            below: list[int] = []
            full = False
            inner = [node for node in row if not tree.is_leaf(node)]
            for node in sorted(inner, key=lambda node: -tree.weight[node]):
                children = self.children(node)
                cost = self._first_cost(children)
                grace = SLACK // 2 if len(found) == 1 else 0  # one level alone hardly looks like a tree
                if found and cost > room + grace:
                    full = True
                    continue
                found.add(node)
                below += children[: self.batch] if self._batched(children) else children
                room -= cost
            if full or not below:
                break
            row = below
        return found

    def _batched(self, children: list[int]) -> bool:
        return not self.whole and len(children) > 2 * self.batch

    def _items(self, node: int) -> list[Item]:
        """A node's children: all, or the batches in which the user has an interest, with bundles between."""
        children = self.children(node)
        if not self._batched(children):
            return list(children)
        batches = [children[start : start + self.batch] for start in range(0, len(children), self.batch)]
        wanted = [
            number
            for interest in (self.to_chosen, self.to_opened, self.view.folded, self.view.lit)
            for number, batch in enumerate(batches)
            if not interest.isdisjoint(batch)
        ]
        kept = set(wanted[: MOST_BOXES // 2 // self._first_cost(children)] or [0])
        items: list[Item] = []
        for block in _blocks(len(batches), kept):
            run = children[block.start * self.batch : block.stop * self.batch]
            items += run if block.start in kept else [tuple(run)]
        return items

    def _first_cost(self, children: list[int]) -> int:
        """The most boxes that children need before the user asks for more of them."""
        if not self._batched(children):
            return len(children)
        return self.batch + (len(children) // self.batch).bit_length()

    def _only_chosen(self, node: int) -> list[Item]:
        """The child on the way to the chosen node, between two bundles."""
        children = self.children(node)
        at = next(at for at, child in enumerate(children) if child in self.to_chosen)
        parts: list[Item] = [tuple(children[:at]), children[at], tuple(children[at + 1 :])]
        return [part for part in parts if part != ()]

    def _reserve(self, node: int) -> int:
        """The boxes that `_only_chosen` needs for the rest of the way to the chosen node."""
        return 3 * (len(self.to_chosen) - int(self.tree.depth[node] - self.tree.depth[self.view.root]))

    def _leads_to_chosen(self, node: int) -> bool:
        return node in self.to_chosen and node != self.view.chosen


def _blocks(count: int, kept: set[int]) -> Iterator[range]:
    """`range(count)`, halved until each kept number stands alone.

    Opening a bundle at least halves it, so any of thousands of siblings is a few steps away.
    """
    stack = [range(count)]
    while stack:
        block = stack.pop()
        if len(block) == 1 or not any(number in block for number in kept):
            yield block
        else:
            stack += block[len(block) // 2 :], block[: len(block) // 2]
