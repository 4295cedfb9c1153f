"""Pruning by validation rows and by weakest links, against Zhou's figures and against plain enumeration."""

import numpy as np
import pytest

from gaintree.engine.evaluation.folds import assign_folds
from gaintree.engine.fit import fit, overfitting
from gaintree.engine.growing.grow import grow
from gaintree.engine.kernels.subtree_raising import PRUNE
from gaintree.engine.predict import losses, predictions
from gaintree.engine.progress import NO_DEADLINE
from gaintree.engine.pruning import cost_complexity, reduced_error
from gaintree.engine.splits import impurities
from tests.engine import naive
from tests.engine.random_tables import patterned_dataset, plain_rows
from tests.support import example, grown, nested

ZHOU = {"validation": example("watermelon-validation"), "splits": [{"feature": "脐部"}]}
# The question at each node, the accuracy with it and without it, and whether it goes.
FIGURES = {
    "validation-first": [("脐部", 71.4, 42.9, False), ("色泽", 57.1, 71.4, True), ("根蒂", 71.4, 71.4, True)],
    "reduced-error": [
        ("纹理", 42.9, 57.1, True),
        ("色泽", 57.1, 57.1, False),
        ("色泽", 57.1, 71.4, True),
        ("根蒂", 71.4, 71.4, False),
        ("脐部", 71.4, 42.9, False),
    ],
}
COLOUR = {"色泽": {"青绿": "是", "乌黑": "是", "浅白": "是"}}
TREES = {
    "validation-first": {"脐部": {"凹陷": "是", "稍凹": "是", "平坦": "否"}},
    "reduced-error": {
        "脐部": {"凹陷": "是", "稍凹": {"根蒂": {"蜷缩": "否", "稍蜷": COLOUR, "硬挺": "是"}}, "平坦": "否"}
    },
}


@pytest.mark.parametrize("prune", FIGURES)
def test_zhous_decisions_come_in_his_order_with_his_figures(prune):
    fitted = grown(example("watermelon-pruning"), prune=prune, **ZHOU).fitted
    made = fitted.decisions
    names = [fitted.unpruned.split_feature(node).name for node in made.node]
    figures = zip(
        names, (100 * made.kept).round(1), (100 * made.as_leaf).round(1), made.action == PRUNE, strict=True
    )
    assert list(figures) == FIGURES[prune]
    assert nested(example("watermelon-pruning"), prune=prune, **ZHOU) == TREES[prune]


def drawn(seed, **recipe):
    branching = ["values", "subsets", "one-vs-rest"][seed // 3 % 3]
    return patterned_dataset(seed, seed % 3 == 0, missing_share=seed % 2 / 10, branching=branching, **recipe)


def remaining(tree, cut, node=0):
    """The nodes that stay when those in `cut` become leaves."""
    below = [] if node in cut else tree.children(node)
    return [node, *(kept for child in below for kept in remaining(tree, cut, child))]


def questions(tree, cut):
    return [node for node in remaining(tree, cut) if not tree.is_leaf(node) and node not in cut]


def gone(tree, cut):
    return np.isin(range(len(tree)), remaining(tree, cut), invert=True).tolist()


def loss(tree, cut, row, node=0):
    cells, target, _ = row
    if not tree.is_leaf(node) and node not in cut:
        cell, values, children = (
            cells[tree.feature[node]],
            tree.split_feature(node).values,
            tree.children(node),
        )
        if cell is None:
            return sum(tree.weight[c] / tree.weight[node] * loss(tree, cut, row, c) for c in children)
        if values is None:
            return loss(tree, cut, row, children[int(cell > tree.threshold[node])])
        for child in children:
            if values.index(cell) in tree.codes(child):
                return loss(tree, cut, row, child)
    return (
        (tree.mean[node] - target) ** 2 if tree.model.regression else float(tree.prediction[node] != target)
    )


def zhou_before(tree, total):
    cut = set()
    for node in questions(tree, set()):
        undecided = set(range(node + 1, len(tree)))
        if total(cut | undecided) >= total(cut | undecided | {node}):
            cut.add(node)
    return cut


def zhou_after(tree, total):
    cut = set()
    for node in sorted(questions(tree, cut), key=lambda node: -tree.depth[node]):
        if total(cut | {node}) < total(cut):
            cut.add(node)
    return cut


def mitchell(tree, total):
    cut = set()
    while nodes := questions(tree, cut):
        best = min(nodes, key=lambda node: total(cut | {node}))
        if total(cut | {best}) > total(cut):
            break
        cut.add(best)
    return cut


@pytest.mark.parametrize(
    ("prune", "plainly"),
    [
        (reduced_error.validation_first, zhou_before),
        (reduced_error.deepest_first, zhou_after),
        (reduced_error.best_first, mitchell),
    ],
)
def test_pruning_by_validation_equals_trying_each_node_on_the_whole_tree(prune, plainly):
    for seed in range(27):
        dataset = drawn(seed, rows=60, max_depth=4, min_split=4)
        tree, held = grow(dataset.subset(dataset.origin >= 20)), dataset.subset(dataset.origin < 20)
        rows, pruned = plain_rows(held), prune(tree, held.cases())

        def total(cut, tree=tree, rows=rows):
            return round(sum(loss(tree, cut, row) for row in rows), 8)

        cut, made = plainly(tree, total), pruned.decisions
        assert made.gone.tolist() == gone(tree, cut), seed
        assert len(pruned.tree) == len(remaining(tree, cut))
        last, mean = (made.as_leaf if made.action[-1] == PRUNE else made.kept)[-1], total(cut) / len(rows)
        assert last == pytest.approx(mean if tree.model.regression else 1 - mean), seed


def every_pruning(tree, risk, node=0):
    """The least risk for each number of leaves that hold rows."""
    found = {0: 0.0}
    for child in tree.children(node):
        joined = {}
        for more, added in every_pruning(tree, risk, child).items():
            for leaves, before in found.items():
                joined[leaves + more] = min(joined.get(leaves + more, np.inf), before + added)
        found = joined
    return {**({} if tree.is_leaf(node) else found), int(tree.weight[node] > 0): risk[node]}


@pytest.mark.parametrize("units", ["cp", "ccp_alpha"])
def test_weakest_links_leave_the_smallest_tree_of_least_cost(units, both_ways):
    for seed in range(27):
        tree = grow(drawn(seed, rows=80, criterion=None if seed % 3 == 0 else "gini"))
        measure = impurities.node_errors if units == "cp" else impurities.weighted_impurities
        options = every_pruning(tree, measure(tree))
        for strength in (1e-4, 0.003, 0.01, 0.02, 0.05, 0.2, *([0] if units == "cp" else [])):
            price = strength * (measure(tree)[0] if units == "cp" else tree.weight[0])
            leaves = min(options, key=lambda n, o=options, price=price: (round(o[n] + price * n, 9), n))
            pruned = cost_complexity.prune_at(tree, strength, units).tree
            filled = (pruned.feature < 0) & (pruned.weight > 0)
            assert (filled.sum(), measure(pruned)[filled].sum()) == (leaves, pytest.approx(options[leaves]))


def test_the_risk_of_a_node_is_that_of_its_rows():
    for seed in range(9):
        dataset = drawn(seed, max_depth=0)
        tree, rows = grow(dataset), plain_rows(dataset)
        assert impurities.weighted_impurities(tree)[0] == pytest.approx(
            naive.weighted_impurity(rows, dataset.model)
        )
        assert impurities.node_errors(tree)[0] == pytest.approx(sum(loss(tree, set(), row) for row in rows))


def losses_at(tree, cp, dataset):
    pruned = cost_complexity.prune_at(tree, cp, "cp").tree
    return losses(pruned, predictions(pruned, dataset.cases().matrix), dataset.target)


@pytest.mark.parametrize("seed", range(9))
def test_every_cp_on_the_curve_gives_a_tree_with_those_leaves_and_that_error(seed):
    dataset = drawn(seed, rows=300, min_leaf=1)
    curve, tree = overfitting(dataset, None, NO_DEADLINE), grow(dataset)
    assert curve.leaves[0] == 1
    assert (np.diff(curve.leaves) > 0).all()
    assert [cost_complexity.prune_at(tree, cp, "cp").tree.leaves for cp in curve.cp] == curve.leaves.tolist()
    assert [losses_at(tree, cp, dataset).mean() for cp in curve.cp] == pytest.approx(curve.training)
    assert fit(drawn(seed, rows=300, min_leaf=1, cp=curve.cp[-2])).tree.leaves == curve.leaves[-2]


@pytest.mark.parametrize("seed", range(6))
def test_cost_complexity_takes_the_smallest_tree_within_a_standard_error(seed):
    dataset = drawn(seed, rows=100, min_leaf=3, prune="cost-complexity")
    curve, links, fold = (
        overfitting(dataset, None, NO_DEADLINE),
        cost_complexity.strengths(grow(dataset)),
        assign_folds(dataset, 10, 1),
    )
    trials = [(grow(dataset.subset(fold != n)), dataset.subset(fold == n)) for n in range(10)]
    middles = [1e9, *(np.sqrt(links[links > cp].min() * links[links <= cp].max()) for cp in curve.cp[1:])]
    each = np.array([np.concatenate([losses_at(tree, cp, held) for tree, held in trials]) for cp in middles])
    errors, margins = each.mean(axis=1), each.std(axis=1) / 10
    np.testing.assert_allclose([curve.held_out, curve.standard_error], [errors, margins], atol=1e-12)
    within = errors <= errors.min() + margins[errors.argmin()] + 1e-12
    assert fit(dataset).tree.leaves == curve.leaves[within].min()
