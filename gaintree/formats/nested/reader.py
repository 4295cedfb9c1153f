"""Build a tree from a parsed nested dict. It holds no counts, so each leaf counts as one row."""

from collections import Counter
from statistics import fmean
from typing import Any

from gaintree.engine.model import Feature, Model
from gaintree.engine.recipe import Recipe
from gaintree.engine.tree import Reason, Tree
from gaintree.errors import Refusal
from gaintree.formats.json_reader import LARGEST_ANSWER, assemble
from gaintree.formats.nested.keys import Keys, read_keys
from gaintree.formats.nested.parser import Nested, Numeral, Question
from gaintree.i18n import _
from gaintree.tables.values.spelling import tidy

MOST_CLASSES = 1000


def tree_of(root: Nested) -> Tree:
    questions, answers = _questions_and_leaves(root)
    features: dict[str, Feature] = {}
    keys: dict[str, list[Keys]] = {}
    for name, asked in questions.items():
        features[name], keys[name] = read_keys(name, [[*map(tidy, question.branches)] for question in asked])
    classes = () if _are_amounts(answers) else tuple(dict.fromkeys(map(str, answers)))
    if "" in answers or "" in features:
        raise Refusal(_("Every question of the tree needs a name, and every leaf a class."))
    if len(classes) > MOST_CLASSES:
        raise Refusal(_("This tree has more than {limit:,} classes.").format(limit=MOST_CLASSES))
    target = "class" if classes else "value"
    while target in features:
        target += "′"
    model = Model(target, classes, tuple(features.values()), tuple(features), Recipe())
    in_turn = {name: iter(found) for name, found in keys.items()}
    order = {name: place for place, name in enumerate(classes)}

    def fields(node: Nested) -> dict[str, Any]:
        """As a saved tree has them."""
        if isinstance(node, str):
            answer = (
                {"prediction": str(node), "counts": {str(node): 1}}
                if classes
                else {"prediction": float(node)}
            )
            return answer | {"rows": 1, "reason": Reason.PURE.code}
        name = tidy(node.feature)
        read = next(in_turn[name])
        children = [*map(fields, node.branches.values())]
        for child, values in zip(children, read.values, strict=False):
            child["values"] = values
        split = {"feature": name, "threshold": read.cut, "children": children[:: -1 if read.swapped else 1]}
        return split | (_most_common(children, order) if classes else _mean(children))

    return assemble(fields(root), model)


def _questions_and_leaves(root: Nested) -> tuple[dict[str, list[Question]], list[str]]:
    """The questions by feature, and the answers, both in the order in which they are written."""
    questions: dict[str, list[Question]] = {}
    answers, todo = [], [root]
    while todo:
        if isinstance(node := todo.pop(), str):
            answers.append(node)
        else:
            questions.setdefault(tidy(node.feature), []).append(node)
            todo += reversed(node.branches.values())
    return questions, answers


def _are_amounts(answers: list[str]) -> bool:
    """As they are written: 100.0 is an amount, and 1 and "1.5" are classes."""
    numbers = all(isinstance(answer, Numeral) and abs(float(answer)) < LARGEST_ANSWER for answer in answers)
    return numbers and not all(answer.lstrip("+-").isdecimal() for answer in answers)


def _most_common(children: list[dict[str, Any]], order: dict[str, int]) -> dict[str, Any]:
    counts: Counter[str] = Counter()
    for child in children:
        counts.update(child["counts"])
    best = min(counts, key=lambda name: (-counts[name], order[name]))
    return {"rows": counts.total(), "counts": counts, "prediction": best}


def _mean(children: list[dict[str, Any]]) -> dict[str, Any]:
    rows = [child["rows"] for child in children]
    mean = fmean([child["prediction"] for child in children], rows)
    spreads = [child.get("variance", 0) + (child["prediction"] - mean) ** 2 for child in children]
    return {"rows": sum(rows), "prediction": mean, "variance": fmean(spreads, rows)}
