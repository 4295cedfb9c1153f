import random

import pytest

from gaintree.engine.tree import Tree
from gaintree.pictures.visible_nodes import MOST_BOXES, PAGE_BUDGET, PICTURE_BUDGET, View, visible_nodes
from tests.pictures.shaped_trees import build, chain, full, random_tree

LARGE = full(2, 13)
WIDE = full(5000, 1)


def shown(tree, **view):
    return [entry.node for entry in visible_nodes(tree, View(**view)) if not entry.bundle]


def test_a_textbook_tree_shows_whole():
    assert shown(full(2, 4)) == list(range(31))


def test_a_large_tree_opens_on_its_top_levels():
    entries = visible_nodes(LARGE, View())
    assert [entry.level for entry in entries].count(3) == 8
    assert {entry.hidden for entry in entries} == {0, 2**11 - 2}
    assert len(entries) <= PAGE_BUDGET


def test_a_picture_is_the_whole_tree_or_else_its_top():
    assert len(shown(full(2, 8), budget=PICTURE_BUDGET)) == 511
    assert shown(LARGE, budget=PICTURE_BUDGET) == shown(LARGE, depth=5)
    assert len(shown(LARGE, budget=PICTURE_BUDGET, depth=8)) == 511
    assert len(shown(LARGE, budget=134)) == 133


def test_nodes_that_are_not_shown_are_not_visited(monkeypatch):
    visited, children = [], Tree.children
    monkeypatch.setattr(Tree, "children", lambda tree, node: visited.append(node) or children(tree, node))
    assert set(shown(LARGE, chosen=9000)) >= set(visited) != set()


def test_depth_counts_from_the_views_root():
    assert shown(LARGE, root=1, depth=0) == [1]
    assert shown(LARGE, root=1, depth=1, chosen=0) == [1, *LARGE.children(1)]


def test_folding_and_unfolding_change_nothing_else():
    before = set(shown(LARGE))
    assert set(shown(LARGE, opened=frozenset({3}))) == before | set(LARGE.children(3))
    assert set(shown(LARGE, folded=frozenset({2}))) == before - set(LARGE.children(2))
    assert shown(LARGE, opened=frozenset({3}), folded=frozenset({0})) == [0]


def test_the_chosen_node_and_the_lit_path_show_through_a_fold():
    path = LARGE.path(9000)
    assert 9000 in shown(LARGE, chosen=9000, folded=frozenset(path))
    assert 9000 in shown(LARGE, lit=frozenset(path), folded=frozenset(path))


@pytest.mark.parametrize("tree", [LARGE, WIDE, chain(300), chain(300, 30)], ids=len)
@pytest.mark.parametrize("greed", ["depth", "budget", "lit", "opened"])
def test_no_view_passes_the_cap_or_loses_the_chosen_node(tree, greed):
    wish = 10**9 if greed in ("depth", "budget") else frozenset(range(len(tree)))
    entries = visible_nodes(tree, View(chosen=len(tree) - 1, **{greed: wish}))
    assert len(entries) <= MOST_BOXES
    assert (entries[-1].node, entries[-1].bundle) == (len(tree) - 1, ())


@pytest.mark.parametrize("goal", [1, 9, 2345, 5000])
@pytest.mark.parametrize("way", ["chosen", "opened"])
def test_any_of_thousands_of_children_is_a_few_bundles_away(goal, way):
    view = View()
    for _ in range(10):
        bundles = [entry for entry in visible_nodes(WIDE, view) if goal in entry.bundle]
        if not bundles:
            break
        node = bundles[0].node
        view = View(chosen=node) if way == "chosen" else View(opened=view.opened | {node})
    assert goal in shown(WIDE, chosen=view.chosen, opened=view.opened)


def test_a_tree_of_one_leaf():
    assert shown(build([-1]), chosen=0, opened=frozenset({0, 7})) == [0]


@pytest.mark.parametrize("seed", range(40))
def test_every_node_is_shown_or_counted_once(seed):
    tree, chance = random_tree(seed, 300), random.Random(seed)
    opened, folded, lit = (frozenset(chance.choices(range(len(tree)), k=4)) for _ in range(3))
    root = chance.choice([0, min(1, len(tree) - 1)])
    entries = visible_nodes(tree, View(root, None, opened, folded, lit, chance.randrange(len(tree)), seed))
    covered = []
    for entry in entries:
        first, count = (entry.bundle[0], entry.hidden) if entry.bundle else (entry.node, 1 + entry.hidden)
        covered += range(first, first + count)
    assert covered == list(range(root, tree.end[root]))
    assert all(entries[entry.above].node == tree.parent[entry.node] for entry in entries[1:])
