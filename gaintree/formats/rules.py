"""Export a tree as if-then rules, one for each leaf."""

from collections.abc import Iterator

from gaintree.engine.tree import Tree
from gaintree.formats import routing
from gaintree.formatting import amount, percent, weight
from gaintree.i18n import _
from gaintree.wording import captions, labels
from gaintree.wording.terminal import one_line


def rules(tree: Tree) -> str:
    return routing.bounded(_rules(tree))


def _rules(tree: Tree) -> Iterator[str]:
    paths = routing.paths(tree, lambda node: one_line(labels.condition(tree, node)))
    leaves = (path for path in paths if tree.is_leaf(path[0]))
    for number, (leaf, tests) in enumerate(leaves, 1):
        start = "IF   " + "\n  AND  ".join(tests) + "\n  THEN" if tests else "ALWAYS"
        answer = one_line(f"{tree.model.target} = {labels.answer(tree, leaf)}")
        yield (
            _("Rule {number}").format(number=number)
            + f"{_support_and_accuracy(tree, leaf)}\n  {start} {answer}\n\n"
        )
    if len(tree) > 1:
        yield _(
            "The rules do not cover a missing value, one with no branch, or one that the table did not have."
        )
        yield "\n"


def _support_and_accuracy(tree: Tree, leaf: int) -> str:
    if not labels.counted(tree):
        return ""
    rows = float(tree.weight[leaf])
    parts = [
        _("support {count} of {rows} ({share})").format(
            count=weight(rows),
            rows=captions.rows(float(tree.weight[0])),
            share=percent(rows / tree.weight[0]),
        )
    ]
    if rows and tree.model.regression:
        parts.append(f"RMSE {amount(tree.variance[leaf] ** 0.5)}")
    elif rows:
        right = tree.counts(leaf).get(int(tree.prediction[leaf]), 0)
        parts.append(_("accuracy {share}").format(share=percent(right / rows)))
    return " · " + " · ".join(parts)
