"""Turn the builder's draft into a tree, and put one tree into another."""

import numpy as np

from webapp.engine.arrays import Amounts, Ints, spans
from webapp.engine.dataset import Dataset, Sample
from webapp.engine.kernels import builder
from webapp.engine.midpoint import midpoint
from webapp.engine.tree import NONE, Tree


def assemble(draft: builder.Draft, dataset: Dataset, sample: Sample) -> Tree:
    size, place = len(draft.nodes), draft.nodes[:, builder.PLACE]
    source = np.empty(size, np.intp)
    source[place] = np.arange(size)
    nodes = np.ascontiguousarray(np.take(draft.nodes, source, axis=0).T)
    parent = place[nodes[builder.PARENT]]
    parent[0] = NONE

    threshold = np.full(size, np.nan)
    for position, feature in enumerate(dataset.model.features):
        if feature.numeric:
            cuts = np.flatnonzero(nodes[builder.FEATURE] == position)
            sides = dataset.columns[position][
                sample.rows[nodes[[builder.BELOW, builder.ABOVE], cuts[:, None]]]
            ]
            threshold[cuts] = [midpoint(below, above, feature) for below, above in sides.tolist()]

    has_value = nodes[builder.VALUE] != NONE
    count_start, counts = spans(nodes[builder.COUNTS_FROM], nodes[builder.COUNTS_TO])
    count_weight = draft.count_weight[counts]
    return Tree(
        model=dataset.model,
        parent=parent,
        end=nodes[builder.PLACE] + nodes[builder.SIZE],
        depth=nodes[builder.DEPTH].astype(np.int16),
        feature=nodes[builder.FEATURE].copy(),
        threshold=threshold,
        reason=nodes[builder.REASON].astype(np.int8),
        weight=np.bincount(np.repeat(np.arange(size), np.diff(count_start)), count_weight, size).astype(
            float
        ),
        prediction=nodes[builder.PREDICTION].copy(),
        value_start=np.concatenate(([0], np.cumsum(has_value))),
        value=nodes[builder.VALUE][has_value],
        count_start=count_start,
        count_class=draft.count_class[counts],
        count_weight=count_weight,
    )


def graft(tree: Tree, node: int, scion: Tree) -> Tree:
    """Replace the subtree at `node` by one that was grown from the same rows."""
    end = int(tree.end[node])
    shift = len(scion) - (end - node)

    def splice(old: Amounts, new: Amounts, start: int = node, stop: int = end) -> Amounts:
        return np.concatenate((old[:start], new, old[stop:]))

    def starts(old: Ints, new: Ints, first: int) -> Ints:
        return np.concatenate(([0], np.cumsum(splice(np.diff(old), np.diff(new), first))))

    values = int(tree.value_start[node + 1]), int(tree.value_start[end])
    counts = int(tree.count_start[node]), int(tree.count_start[end])
    return Tree(
        model=tree.model,
        parent=splice(tree.parent + shift * (tree.parent >= end), scion.parent[1:] + node, node + 1),
        end=splice(tree.end + shift * (tree.end >= end), scion.end + node),
        depth=splice(tree.depth, scion.depth),
        feature=splice(tree.feature, scion.feature),
        threshold=splice(tree.threshold, scion.threshold),
        reason=splice(tree.reason, scion.reason),
        weight=splice(tree.weight, scion.weight),
        prediction=splice(tree.prediction, scion.prediction),
        value_start=starts(tree.value_start, scion.value_start[1:], node + 1),
        value=splice(tree.value, scion.value, *values),
        count_start=starts(tree.count_start, scion.count_start, node),
        count_class=splice(tree.count_class, scion.count_class, *counts),
        count_weight=splice(tree.count_weight, scion.count_weight, *counts),
    )
