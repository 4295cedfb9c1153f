"""Send a dataset's rows down a given tree, and count them at each node."""

from typing import Any, NamedTuple

import numpy as np

from gaintree.attaching.questions import Question
from gaintree.engine.arrays import Floats, Ints
from gaintree.engine.dataset import Dataset, Sample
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


class Counter:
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
            fields |= self._figures(sample) | fields | {"reason": Reason.GIVEN.code}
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
        question, model = self.questions[node], self.dataset.model
        position, one_vs_rest = model.positions[question.feature], model.recipe.branching == "one-vs-rest"
        cells = self.dataset.take(position, sample.rows)
        cut = None if question.cut is None else self._unrounded(question.cut, position, sample, cells)
        codes: Ints = np.array(
            [self.codes[position][text] for texts in question.values for text in texts], int
        )
        branches = np.repeat(np.arange(len(question.values)), [*map(len, question.values)])
        taken = branch_of(cells, cut, codes, branches)
        weights = np.array([0 if child == NONE else self.given.weight[child] for child in question.children])
        shares = weights / weights.sum() if weights.any() else np.full(len(weights), 1 / len(weights))
        below = []
        for branch, (child, values) in enumerate(zip(question.children, question.values, strict=True)):
            own: Fields = {"values": values, "rest": one_vs_rest and cut is None and branch == 1}
            if child == NONE:
                if not (taken == branch).any():
                    continue
                self.added_to[question.feature], own["prediction"] = None, fields["prediction"]
            below.append((child, branch_sample(sample, taken == branch, taken == NONE, shares[branch]), own))
        fields |= {"feature": question.feature, "threshold": cut, "children": [own for *_rest, own in below]}
        return below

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
