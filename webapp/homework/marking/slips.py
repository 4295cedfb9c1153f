"""The usual slips: the figures that they give, and what to tell the student."""

import math
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from gaintree.i18n import N_
from webapp.homework.marking.answers import needs_subset
from webapp.homework.marking.arithmetic import Arithmetic
from webapp.homework.marking.margins import AcceptedRange
from webapp.homework.marking.nodes import Node, NodeSplit

BASES = {"natural-log": math.e, "base-10-log": 10}
Slipped = Iterator[tuple[str, AcceptedRange]]


class Slip(NamedTuple):
    title: str  # for the teacher
    hint: str  # it never holds a figure or a name


SLIPS = {
    "natural-log": Slip(N_("Natural logarithm"), N_("You used natural logarithms. Use base 2: ln x ÷ ln 2.")),
    "base-10-log": Slip(N_("Base-10 logarithm"), N_("You used base 10. Use base 2: log x ÷ log 2.")),
    "lost-minus": Slip(N_("Lost minus sign"), N_("A minus sign was lost. Check the sign of each term.")),
    "unweighted": Slip(
        N_("Unweighted average"),
        N_("You gave the branches equal weight. Each counts by its share of the rows."),
    ),
    "conditional-entropy": Slip(
        N_("Branches' average given as the score"),
        N_("This is the average over the branches. Subtract it from the node's own figure."),
    ),
    "whole-table": Slip(
        N_("Whole table used"), N_("You used the whole table. Count only the rows that reach this node.")
    ),
    "gain-for-ratio": Slip(
        N_("Gain given as gain ratio"), N_("This is the gain. Divide it by the split information.")
    ),
    "unscaled": Slip(
        N_("Missing values not allowed for"),
        N_("Scale the result by the share of the rows that know this feature."),
    ),
    "gap-branch": Slip(
        N_("Missing values left out of the split information"),
        N_("In the split information, the rows with a missing value count as one more branch."),
    ),
    "other-impurity": Slip(
        N_("Entropy and Gini mixed up"), N_("You mixed up entropy and Gini. See which one the rules ask for.")
    ),
    "sum-of-squares": Slip(
        N_("Squares not taken from 1"), N_("This is the sum of the squared shares. Subtract it from 1.")
    ),
    "branch-per-value": Slip(
        N_("A branch for each value"), N_("You gave each value a branch. Here a split has only two branches.")
    ),
    "few-decimals": Slip(
        N_("Too few decimals"), N_("This is close, but rounded too far. Keep more decimals.")
    ),
    "lowest-score": Slip(N_("Lowest score picked"), N_("You picked the lowest score. The highest wins.")),
    "not-highest": Slip(N_("Not the highest score"), N_("Compare the scores again. The highest wins.")),
    "below-average": Slip(
        N_("Gain below the average"), N_("Only a feature with at least the average gain may win.")
    ),
    "wrong-cut": Slip(
        N_("Wrong cut or subsets"), N_("The feature is right, but it can be split in a better way.")
    ),
    "early-leaf": Slip(N_("Stopped too early"), N_("This is no leaf yet: a split still gains something.")),
    "late-leaf": Slip(
        N_("Split a leaf"), N_("Growth stops here. Make this node a leaf, and give its class.")
    ),
    "minority": Slip(
        N_("Not the majority class"), N_("A leaf answers with the most common class of its rows.")
    ),
}


def of_impurity(work: Arithmetic) -> Slipped:
    for code, base in BASES.items():
        yield code, work.span(replace(work, base=base).impurity())
    yield "lost-minus", work.span(-work.impurity())
    yield "whole-table", work.span(_whole(work).impurity())
    yield "other-impurity", work.span(replace(work, other_impurity=True).impurity())
    if work.node.model.recipe.criterion == "gini":
        yield "sum-of-squares", work.span(1 - work.impurity())


def of_score(work: Arithmetic, feature: int) -> Slipped:
    whole = _whole(work)
    if node_split := work.node.usual(feature):
        yield from _of_split(work, node_split, whole)
    if needs_subset(work.node, feature):
        apart = work.node.grouped(feature, [[code] for code in work.node.values(feature)])
        assert apart
        yield "branch-per-value", work.score(apart)
    if at_root := whole.node.usual(feature):
        yield "whole-table", whole.score(at_root)


def _of_split(work: Arithmetic, node_split: NodeSplit, whole: Arithmetic) -> Slipped:
    before, after = work.before(node_split), work.after(node_split)
    for code, base in BASES.items():
        other = replace(work, base=base)
        yield code, other.score(node_split)
        yield code, work.score(node_split, before - other.after(node_split))
    yield "lost-minus", work.score(node_split, after - before)
    yield "lost-minus", work.score(node_split, before + after)
    yield "unweighted", replace(work, weighted=False).score(node_split)
    yield "conditional-entropy", work.span(after)
    yield "conditional-entropy", work.score(node_split, after)
    yield "whole-table", work.score(node_split, whole.impurity() - after)
    yield "gain-for-ratio", work.span(node_split.impurity_decrease)
    yield "unscaled", work.span(before - after)
    yield "gap-branch", replace(work, missing_branch=False).score(node_split)
    yield "other-impurity", replace(work, other_impurity=True).score(node_split)


def recognise(typed: float, right: float, slipped: Slipped, decimals: int) -> str | None:
    """The slip that explains a wrong figure best, if any does."""
    if fitting := [(abs(span.exact - typed), code) for code, span in slipped if span.holds(typed)]:
        return min(fitting, key=lambda pair: round(pair[0], 9))[1]
    coarse = (round(right, places) for places in range(1, decimals))
    return "few-decimals" if typed and typed in coarse else None


def _whole(work: Arithmetic) -> Arithmetic:
    return replace(work, node=Node.root(work.node.dataset))
