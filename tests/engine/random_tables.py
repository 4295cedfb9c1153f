"""Seeded random datasets, full of ties and gaps."""

import numpy as np

from webapp.engine.dataset import Dataset
from webapp.engine.model import MISSING, Feature, Model
from webapp.engine.recipe import Recipe


def random_dataset(seed, most_rows=40, **recipe):
    dice = np.random.default_rng(seed)
    rows, gap = int(dice.integers(2, most_rows)), dice.choice([0, 0, 0.1, 0.3])
    features, columns = [], []
    for number in range(dice.integers(1, 5)):
        missing = dice.random(rows) < gap
        if dice.random() < 0.5:
            values = tuple("pqrstu"[: dice.integers(1, 7)])
            features.append(Feature(f"f{number}", values))
            columns.append(np.where(missing, MISSING, dice.integers(0, len(values), rows)).astype(np.int32))
        else:
            features.append(Feature(f"f{number}"))
            columns.append(np.where(missing, np.nan, dice.integers(-3, dice.integers(1, 30), rows) / 10))
    classes = tuple("abcd"[: dice.integers(2, 5)])
    model = Model("y", classes, tuple(features), (*(f.name for f in features), "y"), Recipe(**recipe))
    return Dataset(model, tuple(columns), dice.integers(0, len(classes), rows), np.arange(rows))


def random_limits(seed):
    dice = np.random.default_rng([seed, 1])
    choices = {"max_depth": [0, 1, 3], "min_split": [3, 6], "min_leaf": [1, 2, 3.5], "min_gain": [0, 0.1]}
    return {
        name: values[dice.integers(len(values))] for name, values in choices.items() if dice.random() < 0.25
    }


def plain_rows(dataset):
    def cell(feature, value):
        return None if np.isnan(value) else value if feature.numeric else feature.values[int(value)]

    features = dataset.model.features
    matrix = dataset.matrix(list(range(len(features)))).tolist()
    return [
        (list(map(cell, features, row)), y, 1.0)
        for row, y in zip(matrix, dataset.target.tolist(), strict=True)
    ]
