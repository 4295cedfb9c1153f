"""Send a dataset's rows down a given tree, and count them at each node."""

from typing import Any, NamedTuple

import numpy as np

from gaintree.attaching.questions import Question
from gaintree.engine.arrays import Floats, Ints
from gaintree.engine.dataset import Dataset, Sample
from gaintree.engine.model import MISSING
from gaintree.engine.predict import SURE_DECIMALS, rounding_margin
from gaintree.engine.progress import Progress
from gaintree.engine.splits.midpoint import midpoint
from gaintree.engine.splits.samples import branch_of, branch_sample
from gaintree.engine.tree import CLASS_TIE, NONE, Reason, Tree
from gaintree.lab.candidates import candidates

Fields = dict[str, Any]  # a node as a saved tree has it


class Counted(NamedTuple):
    root: Fields
    moved_cuts: int
    added_to: list[str]  # the features that got a leaf for values with no branch


class RowCounter:
    """The leaves keep the given tree's answers. All counts, and the inner nodes' answers, are the table's."""

    def __init__(
        self, given: Tree, questions: dict[int, Question], answers: list[str], dataset: Dataset
    ) -> None:
        self.given, self.questions, self.answers, self.dataset = given, questions, answers, dataset
        features = dataset.model.features
        self.codes = [{value: code for code, value in enumerate(f.values or ())} for f in features]
        self.moved_cuts = 0
        self.added_to: dict[str, None] = {}

    def count(self, progress: Progress) -> Counted:
        root: Fields = {}
        todo = [(0, self.dataset.all_rows(), root)]
        done = 0
        while todo:
            node, sample, fields = todo.pop()
            progress.report(min((done := done + 1) / len(self.given), 1))
            fields |= self._figures(sample) | {"reason": Reason.GIVEN.code} | fields
            if node != NONE and (node not in self.questions or not len(sample.rows)):
                fields["prediction"] = self._given_answer(node)
            if node in self.questions:
                todo += self._split(node, sample, fields)
        return Counted(root, self.moved_cuts, list(self.added_to))

    def _given_answer(self, node: int) -> str | float:
        return self.answers[self.given.prediction[node]] if self.answers else self.given.answer(node)

    def _figures(self, sample: Sample) -> Fields:
        classes, target = self.dataset.model.classes, self.dataset.target[sample.rows]
        if not len(target):
            return {"rows": 0}
        if not classes:
            mean = np.average(target, weights=sample.weights)
            variance = np.average((target - mean) ** 2, weights=sample.weights)
            return {"rows": float(sample.weights.sum()), "prediction": mean, "variance": variance}
        weights = np.bincount(target, sample.weights)
        return {
            "rows": float(weights.sum()),
            "counts": {classes[label]: weights[label] for label in np.flatnonzero(weights).tolist()},
            "prediction": classes[int(np.argmax(weights >= weights.max() - CLASS_TIE))],
        }

    def _split(self, node: int, sample: Sample, fields: Fields) -> list[tuple[int, Sample, Fields]]:
        question = self.questions[node]
        position = self.dataset.model.positions[question.feature]
        cells = self.dataset.take(position, sample.rows)
        if question.cut is None:
            cut, branches = None, self._by_value(question, position, cells, fields["prediction"])
            codes = [self.codes[position][text] for _child, own in branches for text in own["values"]]
            sides = np.repeat(np.arange(len(branches)), [len(own["values"]) for _child, own in branches])
            taken = branch_of(cells, None, np.array(codes, int), sides)
            taken[(taken == NONE) & (cells != MISSING)] = len(branches) - 1  # only the rest lists no values
        else:
            cut = self._unrounded(question.cut, position, sample, cells)
            branches, taken = [(child, {}) for child in question.children], branch_of(cells, cut)
        weights = np.array([0 if child == NONE else self.given.weight[child] for child, _own in branches])
        shares = weights / weights.sum() if weights.any() else np.eye(len(weights))[0]
        fields |= {
            "feature": question.feature,
            "threshold": cut,
            "children": [own for _child, own in branches],
        }
        return [
            (child, branch_sample(sample, taken == branch, taken == NONE, shares[branch]), own)
            for branch, (child, own) in enumerate(branches)
        ]

    def _by_value(
        self, question: Question, position: int, cells: Ints, answer: str | float
    ) -> list[tuple[int, Fields]]:
        """Each branch's node in the given tree and its fields. NONE is a leaf for values with no branch."""
        model, last = self.dataset.model, question.children[-1]
        names = model.features[position].values or ()
        branches: list[tuple[int, Fields]] = [
            (child, {"values": values})
            for child, values in zip(question.children, question.values, strict=True)
        ]
        listed = {text for values in question.values for text in values}
        folded = int(self.given.reason[last]) == Reason.OTHER
        if model.recipe.branching == "one-vs-rest":
            branches[-1][1]["rest"] = True
        elif not question.values[-1] and not folded:
            branches[-1][1]["values"] = [name for name in names if name not in listed]
        else:
            if folded:
                branches[-1][1]["reason"], answer = Reason.OTHER.code, self._given_answer(last)
            if left := [
                names[code] for code in np.unique(cells[cells != MISSING]) if names[code] not in listed
            ]:
                branches.insert(len(branches) - folded, (NONE, {"values": left, "prediction": answer}))
                self.added_to[question.feature] = None
        return branches

    def _unrounded(self, cut: float, position: int, sample: Sample, cells: Floats) -> float:
        """Where rows lie within a cut's rounding, the best of the cuts that would be printed as it is."""
        source = self.given.model.source
        if source is None or source.decimals is None or source.decimals >= SURE_DECIMALS:
            return cut
        margin = float(rounding_margin(source, np.array(abs(cut))))
        if not (np.abs(cells - cut) <= margin).any():
            return cut
        if (tried := candidates(self.dataset, sample, position)) is None:
            return cut
        numbers = tried.values
        near = np.flatnonzero(np.abs(numbers[:-1] / 2 + numbers[1:] / 2 - cut) <= margin)
        if not len(near):
            return cut
        best = int(near[np.argmax(tried.impurity_decreases[near].round(12))])
        if numbers[best] <= cut < numbers[best + 1]:
            return cut
        self.moved_cuts += 1
        return midpoint(float(numbers[best]), float(numbers[best + 1]), self.dataset.model.features[position])
