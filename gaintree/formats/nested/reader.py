"""Build a tree from a parsed nested dict. It holds no counts, so each leaf counts as one row."""

from gaintree.engine.model import Feature
from gaintree.engine.recipe import Recipe
from gaintree.engine.tree import Tree
from gaintree.formats import given
from gaintree.formats.json_reader import LARGEST_ANSWER
from gaintree.formats.nested.keys import Keys, read_keys
from gaintree.formats.nested.parser import Nested, Numeral, Question
from gaintree.tables.values.spelling import tidy


def tree_of(root: Nested) -> Tree:
    questions, answers = _questions_and_leaves(root)
    features: dict[str, Feature] = {}
    keys: dict[str, list[Keys]] = {}
    for name, asked in questions.items():
        features[name], keys[name] = read_keys(name, [[*map(tidy, question.branches)] for question in asked])
    classes = () if _are_amounts(answers) else tuple(dict.fromkeys(map(str, answers)))
    in_turn = {name: iter(found) for name, found in keys.items()}

    def node_of(node: Nested) -> given.Node:
        if isinstance(node, str):
            return given.Node(str(node) if classes else float(node))
        name = tidy(node.feature)
        read = next(in_turn[name])
        children = [*map(node_of, node.branches.values())]
        for child, values in zip(children, read.values, strict=False):
            child.values = values
        return given.Node(feature=name, cut=read.cut, children=children[:: -1 if read.swapped else 1])

    return given.tree_of(node_of(root), None, Recipe(), classes=classes, features=[*features.values()])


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
