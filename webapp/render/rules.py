"""A tree as if-then rules, one for each leaf."""

from collections.abc import Iterator
from functools import cache

from webapp.engine.tree import Tree
from webapp.figures import amount, percent, weight
from webapp.i18n import _
from webapp.render import captions, labels, routing
from webapp.render.text import one_line


def rules(tree: Tree) -> str:
    return routing.bounded(f"{one_line(line)}\n" for line in _lines(tree))


def _lines(tree: Tree) -> Iterator[str]:
    condition = cache(lambda node: labels.condition(tree, node))
    for number, leaf in enumerate(filter(tree.is_leaf, range(len(tree))), 1):
        yield _("Rule {number}").format(number=number) + _merit(tree, leaf)
        for place, step in enumerate(routing.steps(tree, leaf)):
            yield f"  {'AND' if place else 'IF':4} {condition(step)}"
        yield f"  {'THEN' if leaf else 'ALWAYS'} {tree.model.target} = {labels.answer(tree, leaf)}"
        yield ""
    if len(tree) > 1:
        yield _("The rules do not cover a gap, a value with no branch, or one that the table did not have.")


def _merit(tree: Tree, leaf: int) -> str:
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
