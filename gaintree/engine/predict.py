"""Classify rows. The form, the lit path, a batch and the training accuracy all come from here."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from weakref import WeakKeyDictionary

import numpy as np

from gaintree.engine.arrays import AnyArray, Floats, Ints, Mask, spans
from gaintree.engine.kernels.compiler import quickest
from gaintree.engine.kernels.traversal import Routes, traverse
from gaintree.engine.model import UNSEEN, Source
from gaintree.engine.tree import CLASS_TIE, NONE, Tree

BATCH_CELLS = 2_000_000  # stops times classes, which bounds the memory of a batch
# A node has an entry for every value of its feature, unless those are more than both of these:
FEW_VALUES = 16
SPARSE = 4  # times the values that it has
SURE_DECIMALS = 6
_routes: WeakKeyDictionary[Tree, Routes] = WeakKeyDictionary()


@dataclass(frozen=True, eq=False)
class Batch:
    """Where some rows ended: row r at the nodes `stop[start[r]:start[r + 1]]`, each with its `share`."""

    tree: Tree
    start: Ints
    stop: Ints
    share: Floats

    def __len__(self) -> int:
        return len(self.start) - 1

    @property
    def blended(self) -> Mask:
        """Which rows met a missing value."""
        return np.diff(self.start) > 1

    @property
    def stopped_early(self) -> Mask:
        """Which rows had a value with no branch."""
        return np.logical_or.reduceat(self.tree.feature[self.stop] != NONE, self.start[:-1])

    @property
    def answering(self) -> Ints:
        """The node whose counts stand for each stop: for an empty leaf, its parent."""
        return self.tree.counted_at[self.stop]

    @cached_property
    def probabilities(self) -> Floats:
        """By row and class."""
        tree, classes, source = self.tree, len(self.tree.model.classes), self.answering
        offsets, counts = spans(tree.count_start[source], tree.count_start[source + 1])
        row = np.repeat(np.arange(len(self)), np.diff(offsets[self.start]))
        each = np.diff(offsets)
        parts = tree.count_weight[counts] / np.repeat(tree.weight[source], each) * np.repeat(self.share, each)
        summed = np.bincount(row * classes + tree.count_class[counts], parts, len(self) * classes)
        return np.minimum(summed, 1.0).reshape(-1, classes)

    @cached_property
    def predictions(self) -> AnyArray:
        """Numbers, or positions in `model.classes`: of tied classes, the first."""
        if self.tree.model.regression:
            return np.add.reduceat(self.share * self.tree.mean[self.stop], self.start[:-1])
        found = self.tree.prediction[self.stop]
        if len(found) > len(self):
            found, blend = found[self.start[:-1]], self.probabilities[self.blended]
            found[self.blended] = np.argmax(blend >= blend.max(axis=1, keepdims=True) - CLASS_TIE, axis=1)
        return found


def classify(tree: Tree, matrix: Floats) -> Iterator[Batch]:
    """`matrix` has a column for each feature: a number, a value's code or UNSEEN, and NaN if missing."""
    matrix, features = np.require(matrix, np.float64, ["C", "W"]), tree.model.features
    if binned := [position for position in tree.used_features if features[position].edges is not None]:
        matrix = matrix.copy()
        for position in binned:
            numbers, edges = matrix[:, position], features[position].edges or ()
            np.copyto(numbers, np.searchsorted(edges, numbers), where=~np.isnan(numbers))
    if tree.model.source and tree.model.recipe.branching == "one-vs-rest":  # its `!=` takes any other value
        beyond = np.array([np.nan if f.numeric else len(f.values or ()) for f in features])
        matrix = np.where((matrix == UNSEEN) & ~np.isnan(beyond), beyond, matrix)
    kernel = quickest(traverse, count_steps(tree, matrix))
    enough = min(BATCH_CELLS // max(len(tree.model.classes), 1), 1000 + 4 * len(matrix))
    while len(matrix):
        batch = Batch(tree, *kernel(routes(tree), matrix[:enough], enough))
        yield batch
        matrix = matrix[len(batch) :]


def near_rounded_cut(batch: Batch, matrix: Floats) -> Ints:
    """For each row, a node on its way whose cut was rounded so far that the row may belong on its other
    side, or NONE. `matrix` starts with the batch's rows.
    """
    tree, source, found = batch.tree, batch.tree.model.source, np.full(len(batch), NONE)
    if source is None or (source.decimals is None and source.digits is None):
        return found
    size = np.abs(tree.threshold)
    margin = rounding_margin(source, size)
    # A number that equals a cut in six decimals or more is taken to be that cut.
    coarse = source.decimals is not None and source.decimals < SURE_DECIMALS
    least = np.zeros(len(tree)) if coarse else 2 * np.spacing(size)
    for row, node in _questions_asked(batch):
        distance = np.abs(matrix[row, tree.feature[node]] - tree.threshold[node])
        near = (least[node] <= distance) & (distance <= margin[node])
        found[row[near]] = node[near]
    return found


def meets_missing(batch: Batch, matrix: Floats) -> Mask:
    """Which rows were asked for a value that they lack, even if only one branch there had rows."""
    found = np.zeros(len(batch), bool)
    if np.isnan(matrix[: len(batch), batch.tree.used_features]).any():
        for row, node in _questions_asked(batch):
            found[row[np.isnan(matrix[row, batch.tree.feature[node]])]] = True
    return found


def _questions_asked(batch: Batch) -> Iterator[tuple[Ints, Ints]]:
    """Pairs of a row and an inner node on its way, from its stops up to the root."""
    row, node = np.repeat(np.arange(len(batch)), np.diff(batch.start)), batch.stop
    while len(node):
        inner = batch.tree.feature[node] != NONE
        yield row[inner], node[inner]
        row, node = row[node > 0], batch.tree.parent[node[node > 0]]


def rounding_margin(source: Source, size: Floats) -> Floats:
    """How far the maker's own cuts may lie from given cuts of these sizes."""
    if source.decimals is not None:
        return np.full_like(size, (1 if source.moved_cuts else 0.5) * 10.0**-source.decimals * (1 + 1e-9))
    return size * 5 * 10.0**-source.digits if source.digits else np.zeros_like(size)


def count_steps(tree: Tree, matrix: Floats) -> int:
    """At most about this many nodes are visited: a row with a missing value may reach them all."""
    some = matrix[:: len(matrix) // 1000 + 1, tree.used_features]
    with_missing = np.count_nonzero(np.isnan(some).any(axis=1)) / max(len(some), 1)
    return int(len(matrix) * (tree.height + with_missing * len(tree)))


def predictions(tree: Tree, matrix: Floats) -> AnyArray:
    return np.concatenate([batch.predictions for batch in classify(tree, matrix)])


def losses(tree: Tree, predicted: AnyArray, target: AnyArray) -> Floats:
    """For each row, 1 if its class is wrong, or its squared error."""
    return np.asarray((predicted - target) ** 2 if tree.model.regression else predicted != target, float)


def routes(tree: Tree) -> Routes:
    if tree not in _routes:
        _routes[tree] = _find_routes(tree)
    return _routes[tree]


def _find_routes(tree: Tree) -> Routes:
    nodes, lengths = np.arange(len(tree)), np.diff(tree.value_start)
    otherwise, valueless = np.full(len(tree), NONE), np.flatnonzero(lengths == 0)[1:]
    otherwise[tree.parent[valueless]] = valueless
    child = np.repeat(nodes, lengths)
    parent, cuts = tree.parent[child].astype(np.int64), np.flatnonzero(~np.isnan(tree.threshold))
    sizes = np.array([*(len(feature.values or ()) for feature in tree.model.features), 0])[tree.feature]
    sizes[sizes > np.maximum(FEW_VALUES, SPARSE * np.bincount(parent, minlength=len(tree)))] = 0
    sizes[cuts] = 2

    first, dense = np.append(0, np.cumsum(1 + sizes)), sizes[parent] > 0
    hops = np.repeat(np.where(otherwise == NONE, nodes, otherwise), 1 + sizes)
    hops[first[:-1]], hops[first[cuts] + 1] = nodes, cuts + 1
    hops[first[parent[dense]] + 1 + tree.value[dense]] = child[dense]
    rest = np.flatnonzero(~dense)
    rest = rest[np.argsort(parent[rest] << 32 | tree.value[rest])]
    return Routes(
        feature=tree.feature.astype(np.int32),
        column=tree.feature.clip(0).astype(np.uint32),
        threshold=tree.threshold.copy(),
        end=tree.end.astype(np.int32),
        weight=tree.weight.copy(),
        first=first.astype(np.uint32),
        hops=hops.astype(np.uint32),
        only_cuts=len(child) == 0,
        listed=np.append(0, np.bincount(parent[rest], minlength=len(tree)).cumsum()).astype(np.int32),
        value=tree.value[rest].astype(np.int32),
        child=child[rest].astype(np.int32),
        otherwise=otherwise.astype(np.int32),
    )
