"""Have every kernel compiled, or loaded from the cache, before anyone needs it."""

import numpy as np

from webapp.engine.dataset import Dataset
from webapp.engine.grow import grow
from webapp.engine.kernels.builder import FREE, Start, build
from webapp.engine.kernels.compiler import compiled
from webapp.engine.kernels.splitter import score_node
from webapp.engine.kernels.walker import find_stops
from webapp.engine.model import Feature, Model
from webapp.engine.packing import pack, rules
from webapp.engine.predict import find_routes
from webapp.engine.recipe import Recipe


def tiny_dataset() -> Dataset:
    model = Model("y", ("a", "b"), (Feature("x"),), ("x", "y"), Recipe())
    return Dataset(model, (np.arange(2.0),), np.arange(2), np.arange(2))


def warm_up() -> None:
    dataset = tiny_dataset()
    (data, order, weights), limits = pack(dataset, dataset.everything()), rules(dataset.model.recipe)
    compiled(build)(data, limits, Start(0, FREE, 0, 1, 1), order.copy(), weights, np.zeros(2))
    compiled(score_node)(data, limits, order, weights)
    compiled(find_stops)(find_routes(grow(dataset)), dataset.matrix([0]), 1)
