"""Check the tree that a student's program printed, whichever way it settles what the books leave open."""

import re
from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

from gaintree.engine.dataset import Dataset
from gaintree.engine.kernel_inputs import SLACK
from gaintree.engine.progress import NO_DEADLINE, Progress
from gaintree.engine.splits.gains import FeatureStatus
from gaintree.engine.tree import Reason
from gaintree.errors import Refusal
from gaintree.formats.nested.parser import Nested, Question
from gaintree.formatting import rounded
from gaintree.i18n import _
from gaintree.tables.values.spelling import Lookup, excerpt
from webapp.homework.marking.answers import LONGEST, cut_of, feature_at, position
from webapp.homework.marking.margins import tied_scores
from webapp.homework.marking.nodes import Node, NodeSplit
from webapp.homework.sheets import class_counts

_CUT = re.compile(r"\s*(<=|≤|<|>=|≥|>)\s*(.+)")
_NAMED_CUT = re.compile(r"(.*?\S)\s*+(<=|≤|<|>=|≥|>)([^<>≤≥?？]+)[?？]?")
_OPPOSITES = {"<=": ">", "≤": ">", "<": ">=", ">=": "<", "≥": "<", ">": "<="}
_TRUTHS = dict.fromkeys(("yes", "y", "true", "1", "1.0", "是"), True)
_TRUTHS |= dict.fromkeys(("no", "n", "false", "0", "0.0", "否"), False)
SCORED = (None, Reason.NO_CANDIDATE, Reason.MIN_LEAF, Reason.MIN_GAIN)  # only the gain table stops these
Below = list[tuple[Node, Nested]]


class Fault(NamedTuple):
    node: Node
    why: str
    unread: bool  # a name or a notation was not understood, so the tree is not judged


def first_fault(dataset: Dataset, tree: Nested, progress: Progress = NO_DEADLINE) -> Fault | None:
    todo: Below = [(Node.root(dataset), tree)]
    checked, nodes = 0, _count_nodes(tree)
    while todo:
        progress.report(checked / nodes)
        (node, theirs), checked = todo.pop(), checked + 1
        try:
            todo += reversed(_leaf(node, theirs) if isinstance(theirs, str) else _split(node, theirs))
        except Refusal as refusal:
            return Fault(node, refusal.message, unread=refusal.field is not None)
    return None


def _count_nodes(tree: Nested) -> int:
    nodes = [tree]
    for node in nodes:
        nodes += [] if isinstance(node, str) else node.branches.values()
    return len(nodes)


def _code(names: tuple[str, ...], text: str) -> int:
    """A program may print the value 1 as 1.0."""
    whole = text.removesuffix(".0")
    return position(names, whole if Lookup(names).find(text) is None and whole in names else text, "text")


def _check_class(node: Node, label: str, message: str) -> None:
    if node.model.classes[_code(node.model.classes, label)] not in node.majority:
        raise Refusal(message.format(label=excerpt(label), counts=class_counts(node)))


def _leaf(node: Node, label: str) -> Below:
    if node.best and not node.gainless:
        message = _("Your tree stops here, but “{name}” still scores {score}.")
        raise Refusal(message.format(name=node.best.branches[0].feature, score=rounded(node.best.score)))
    _check_class(node, label, _("Your leaf says “{label}”, which is not the most common class ({counts})."))
    return []


def _with_cut_in_keys(node: Node, question: Question) -> Question:
    """`{"x <= 2": {"yes": …, "no": …}}` becomes `{"x": {"<= 2": …, "> 2": …}}`."""
    found = len(question.feature) <= LONGEST and _NAMED_CUT.fullmatch(question.feature)
    sides = {_TRUTHS.get(key.strip().lower()): below for key, below in question.branches.items()}
    named = Lookup(list(node.model.positions)).find(question.feature) is not None
    if named or not found or len(question.branches) != 2 or sides.keys() != {True, False}:
        return question
    name, sign, cut = found.groups()
    return Question(name, {sign + cut: sides[True], _OPPOSITES[sign] + cut: sides[False]})


def _split(node: Node, question: Question) -> Below:
    question = _with_cut_in_keys(node, question)
    at, all_zero = (
        feature_at(node, question.feature),
        not any(s.impurity_decrease > SLACK for s in node.table.splits),
    )
    if not (node.proposed or (all_zero and node.stop in SCORED)):
        message = _("Your tree splits here, but growth stops at this node ({counts}).")
        raise Refusal(message.format(counts=class_counts(node)))
    if at not in node.unused:
        raise Refusal(_("“{name}” was used higher up on this path.").format(name=question.feature))
    numeric = node.model.features[at].numeric
    node_split, subtrees = _cut(node, at, question) if numeric else _categories(node, at, question)
    if not all_zero:
        _check_best(node, at, node_split)
    if node_split is None:  # at zero gain, a program may ask about a feature that has one value here
        return [(node, subtrees[0])]
    return list(zip(node.children(node_split), subtrees, strict=True))


def _check_best(node: Node, at: int, node_split: NodeSplit | None) -> None:
    assert node.proposed
    usual, name, splits = node.usual(at), node.model.features[at].name, node.table.splits
    if (
        node_split
        and usual
        and (node_split.impurity_decrease < usual.impurity_decrease - SLACK or not node.allows(node_split))
    ):
        message = _("“{name}” is split in a better way by {test}.")
        raise Refusal(message.format(name=name, test=usual.branches[0].test))
    if splits[at].status == FeatureStatus.BELOW_AVERAGE:
        raise Refusal(_("“{name}” has less than the average gain, so it may not win.").format(name=name))
    ours = node_split.score if node_split else 0.0
    for rival in (other for other, split in enumerate(splits) if split.status == FeatureStatus.CANDIDATE):
        ahead = rival != at and splits[rival].score > ours + SLACK
        if ahead and min(tied_scores(node, rival)) > ours + SLACK:
            message = _("Your tree splits on “{name}”, which scores {score}. “{best}” scores {top}.")
            best, places = node.proposed, 3 if node.proposed.score - ours > 0.001 else 9
            figures = {"score": rounded(ours, places), "top": rounded(best.score, places)}
            raise Refusal(message.format(name=name, best=best.branches[0].feature, **figures))


def _cut(node: Node, at: int, question: Question) -> tuple[NodeSplit | None, list[Nested]]:
    feature, tests = node.model.features[at], [_CUT.fullmatch(key) for key in question.branches]
    found = sorted((test for test in tests if test), key=lambda test: test[1][0] in ">≥")
    if len(tests) == len(found) == 2 and found[0][1][0] in "<≤" and found[1][1][0] in ">≥":
        low, high = (cut_of(feature, test[2]) for test in found)
        cut = low - SLACK * max(abs(low), 1) if found[0][1] == "<" else low
        if low == high and (node_split := node.cut(at, cut)):
            return node_split, [question.branches[test[0]] for test in found]
    message = _("“{name}” holds numbers, so it needs two branches with rows, such as “<= 2.5” and “> 2.5”.")
    raise Refusal(message.format(name=feature.name), None if len(tests) != 2 or all(tests) else "text")


def _categories(node: Node, at: int, question: Question) -> tuple[NodeSplit | None, list[Nested]]:
    feature, here, groups, subtrees = node.model.features[at], node.values(at), [], []
    values, by_value = feature.values or (), node.model.recipe.branching == "values"
    for key, below in question.branches.items():
        codes = [_code(values, key)] if by_value else list(_subset(values, key))
        if present := [code for code in here if code in codes]:
            groups.append(present)
            subtrees.append(below)
        elif isinstance(below, Question):
            raise Refusal(_("No row takes the branch “{text}”, so it must be a leaf.").format(text=key))
        elif below:
            message = _("An empty branch says “{label}”. It should answer as its parent does ({counts}).")
            _check_class(node, below, message)
    for code in here:
        if sum(code in group for group in groups) != 1:
            message = _("“{name}” needs exactly one branch for “{text}”, which some rows here have.")
            raise Refusal(message.format(name=feature.name, text=values[code]))
    if not groups or (len(groups) > 2 and not by_value):
        raise Refusal(_("“{name}” cannot be split in this way here.").format(name=feature.name))
    return node.grouped(at, groups), subtrees


def _subset(values: tuple[str, ...], key: str) -> Iterator[int]:
    """`Sunny`, `Sunny, Rain` or `!= Sunny`."""
    with suppress(Refusal):
        yield _code(values, key)
        return
    if key.startswith("!="):
        yield from set(range(len(values))) - {_code(values, key[2:].strip())}
    else:
        yield from (_code(values, name.strip()) for name in key.split(","))
