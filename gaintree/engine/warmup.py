"""Have every kernel compiled, or loaded from the cache, before anyone needs it."""

import numpy as np

from gaintree.engine.dataset import Dataset
from gaintree.engine.growing.grow import grow
from gaintree.engine.growing.parallel import build_nodes
from gaintree.engine.kernel_inputs import pack, rules
from gaintree.engine.kernels.builder import FREE, BuildOptions
from gaintree.engine.kernels.compiler import compiled, needs_compiling
from gaintree.engine.kernels.splitter import score_node
from gaintree.engine.kernels.subtree_raising import prune_and_raise
from gaintree.engine.kernels.traversal import traverse
from gaintree.engine.kernels.weakest_links import link_strengths
from gaintree.engine.model import Feature, Model
from gaintree.engine.predict import routes
from gaintree.engine.progress import NO_DEADLINE
from gaintree.engine.pruning.pessimistic import kernel_arguments
from gaintree.engine.recipe import Recipe


def tiny_dataset() -> Dataset:
    model = Model("y", ("a", "b"), (Feature("x"),), ("x", "y"), Recipe())
    return Dataset(model, (np.arange(2.0),), np.arange(2), np.arange(2))


def is_cold() -> bool:
    """Whether `warm_up` has yet to compile its last kernel."""
    return needs_compiling(link_strengths)


def warm_up() -> None:
    dataset = tiny_dataset()
    (data, order, weights), limits, tree = pack(dataset, dataset.all_rows()), rules(dataset), grow(dataset)
    compiled(traverse)(routes(tree), dataset.matrix([0]), 1)
    compiled(score_node)(data, limits, order, weights)
    options = BuildOptions(0, FREE, 0, np.zeros(0, np.int64), 1, 1)
    build_nodes(dataset, dataset.all_rows(), options, NO_DEADLINE, plain=False)
    compiled(prune_and_raise)(*kernel_arguments(tree, dataset))
    compiled(link_strengths)(np.zeros(1, np.int64), np.zeros(1), np.zeros(1))
