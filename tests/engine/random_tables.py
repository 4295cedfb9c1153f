"""Seeded random datasets, full of ties and missing values."""

import numpy as np

from gaintree.engine.dataset import Dataset
from gaintree.engine.model import MISSING, Feature, Model
from gaintree.engine.presets import resolve
from gaintree.engine.recipe import Recipe


def random_dataset(seed, most_rows=40, regression=False, **recipe):
    dice = np.random.default_rng(seed)
    rows, missing_share = int(dice.integers(2, most_rows)), dice.choice([0, 0, 0.1, 0.3])
    features, columns = [], []
    for number in range(dice.integers(1, 5)):
        missing = dice.random(rows) < missing_share
        if dice.random() < 0.5:
            values = tuple("pqrstu"[: dice.integers(1, 7)])
            features.append(Feature(f"f{number}", values))
            columns.append(np.where(missing, MISSING, dice.integers(0, len(values), rows)).astype(np.int32))
        else:
            features.append(Feature(f"f{number}"))
            columns.append(np.where(missing, np.nan, dice.integers(-3, dice.integers(1, 30), rows) / 10))
    classes = tuple("abcd"[: dice.integers(2, 5)])
    target = dice.integers(-9, 30, rows) / 4 if regression else dice.integers(0, len(classes), rows)
    return dataset_of(features, columns, target, () if regression else classes, **recipe)


def patterned_dataset(seed, regression=False, missing_share=0.0, rows=None, values=6, **recipe):
    """Its target follows its features, with noise, so that pruning has something to keep."""
    dice = np.random.default_rng(seed)
    rows = rows or int(dice.integers(30, 250))
    features, columns, signal = [], [], dice.normal(size=rows) * dice.choice([0.3, 1])
    for number in range(dice.integers(2, 6)):
        missing = dice.random(rows) < missing_share
        if dice.random() < 0.5:
            codes = dice.integers(0, size := dice.integers(2, values + 1), rows)
            signal += dice.normal(size=size)[codes]
            features.append(Feature(f"f{number}", tuple(f"v{code}" for code in range(size))))
            columns.append(np.where(missing, MISSING, codes).astype(np.int32))
        else:
            numbers = dice.normal(size=rows).round(dice.integers(1, 4))
            signal += dice.normal() * numbers
            features.append(Feature(f"f{number}"))
            columns.append(np.where(missing, np.nan, numbers))
    classes = () if regression else tuple("abcd"[: dice.integers(2, 5)])
    target = signal if regression else signal.argsort().argsort() * len(classes) // rows
    return dataset_of(features, columns, target, classes, **recipe)


def dataset_of(features, columns, target, classes, **recipe):
    names, resolved = (*(f.name for f in features), "y"), resolve(Recipe(**recipe), "y", not classes)
    model = Model("y", classes, tuple(features), names, resolved)
    return Dataset(model, tuple(columns), target, np.arange(len(target)))


def bundled_dataset(load, **recipe):
    """One of the tables that come with scikit-learn, as the 32-bit numbers that it computes with."""
    cells, target = load(return_X_y=True)
    classes = () if target.dtype.kind == "f" else tuple(map(str, np.unique(target)))
    columns = cells.astype(np.float32).astype(float).T.copy()
    return dataset_of([Feature(f"f{n}") for n in range(len(columns))], columns, target, classes, **recipe)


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
