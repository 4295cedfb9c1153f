"""The captions in a tree's picture: row counts, class counts, and descriptions for screen readers."""

from math import ceil

from gaintree.engine.tree import Tree
from gaintree.formatting import amount, percent, weight
from gaintree.i18n import _, ngettext
from gaintree.wording import labels

MOST_COUNTS_IN_A_BOX = 3
MOST_COUNTS_SPOKEN = 6
MOST_CONDITIONS = 4


def rows(number: float) -> str:
    if not number:
        return _("no rows")
    figure = weight(round(number, 1) if number >= 100 else number)
    plural = 1 if figure == "1" else max(ceil(number), 2)
    return ngettext("{count} row", "{count} rows", plural).format(count=figure)


def detail(tree: Tree, node: int, mix: tuple[tuple[int, float], ...]) -> str:
    """A box's small line: its rows, with an answer's share or, if they are short, a question's counts."""
    if not labels.counted(tree):
        return ""
    total, classes, counts = float(tree.weight[node]), len(tree.model.classes), dict(mix)
    if tree.model.regression and tree.variance[node]:
        return _("{rows}, variance {variance}").format(rows=rows(total), variance=amount(tree.variance[node]))
    if len(counts) < 2:
        return rows(total)
    if tree.is_leaf(node):
        share = counts.get(tree.model.hues[int(tree.prediction[node])], 0) / total
        return _("{share} of {rows}").format(share=percent(share), rows=rows(total))
    if classes > MOST_COUNTS_IN_A_BOX or total >= 10_000 or any(count % 1 for count in counts.values()):
        return rows(total)
    parts = "+".join([f"{counts.get(hue, 0):.0f}" for hue in range(classes)])
    return _("{rows}: {mix}").format(rows=rows(total), mix=parts)


def more_nodes(count: int) -> str:
    return ngettext("+{count} node", "+{count} nodes", count).format(count=f"{count:,}")


def more_branches(count: int) -> tuple[str, str]:
    """The two lines of a bundle's box."""
    return f"+{count:,}", ngettext("branch", "branches", count)


def branch(tree: Tree, node: int) -> str:
    return labels.branch(tree, node, labels.PRINTED)


def span(tree: Tree, bundle: tuple[int, ...]) -> str:
    """The branches of a bundle, from the first to the last."""
    first, last = branch(tree, bundle[0]), branch(tree, bundle[-1])
    return first if len(bundle) == 1 else _("{first} … {last}").format(first=first, last=last)


def start(tree: Tree, root: int) -> str:
    """Where a view that does not start at the tree's root does start."""
    path = tree.path(root)[1:]
    steps = ["…"] * (len(path) > MOST_CONDITIONS)
    steps += [_condition(tree, node) for node in path[-MOST_CONDITIONS:]]
    return _("From node {node}: {path}").format(node=root, path=" → ".join(steps))


def spoken(tree: Tree, node: int) -> str:
    """All that a box and the branch into it show, in full."""
    largest = sorted(tree.counts(node).items(), key=lambda item: -item[1])
    mix = [f"{tree.model.classes[at]} {weight(count)}" for at, count in largest[:MOST_COUNTS_SPOKEN]]
    size = rows(float(tree.weight[node]))
    if mix:
        more = ["…"] * (len(largest) > len(mix))
        size = _("{rows}: {mix}").format(rows=size, mix=", ".join(mix + more))
    pattern = _("Answer: {name} ({size})") if tree.is_leaf(node) else _("Question: {name} ({size})")
    name = labels.name(tree, node)
    text = pattern.format(name=name, size=size) if labels.counted(tree) else name
    return _("{condition}. {box}").format(condition=_condition(tree, node), box=text) if node else text


def _condition(tree: Tree, node: int) -> str:
    return labels.condition(tree, node, labels.PRINTED)
