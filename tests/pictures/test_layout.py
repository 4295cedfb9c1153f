import json
import random
from itertools import combinations

import numpy as np
import pytest
from matplotlib.bezier import BezierSegment

from gaintree.pictures import fonts
from gaintree.pictures.layout import SIBLING_GAP, centres
from gaintree.pictures.scene import scene
from gaintree.pictures.shapes import PlacedDrawing
from gaintree.pictures.visible_nodes import View
from gaintree.pictures.wrapping import shorten, wrap
from tests.pictures.shaped_trees import build, chain, full, random_tree


def random_scene(seed):
    tree, chance = random_tree(seed), random.Random(seed)
    root = chance.choice([0, 0, min(1, len(tree) - 1)])
    lit = frozenset(tree.path(chance.randrange(len(tree))))
    return scene(
        tree, View(root, lit=lit, chosen=chance.randrange(len(tree)), budget=chance.choice([6, 16, 99]))
    )


def bounds(placed):
    return placed.x, placed.y, placed.x + placed.drawing.width, placed.y + placed.drawing.height


def parts(drawn):
    """The bounds of each heading, box, label and tag, with the box that owns it."""
    found = [(None, bounds(heading)) for heading in drawn.headings]
    for box in drawn.boxes:
        owned = (PlacedDrawing(box.drawing, box.x, box.y), box.placed_label(), box.placed_tag())
        found += [(box, bounds(placed)) for placed in owned if placed]
    return found


def outline_of(text):
    """The vertices and the codes of a whole line."""
    parts = [(fonts.outline(piece), start) for piece, start in fonts.pieces(text)]
    vertices = np.concatenate([np.add(part.vertices, (start, 0)) for part, start in parts])
    return vertices, np.concatenate([part.codes for part, _start in parts])


def lines(drawn):
    return [text.text for placed in drawn.drawings() for text in placed.drawing.texts]


@pytest.mark.parametrize("seed", range(40))
def test_nothing_overlaps(seed):
    for (owner, one), (other_owner, other) in combinations(parts(random_scene(seed)), 2):
        apart = one[2] <= other[0] or other[2] <= one[0] or one[3] <= other[1] or other[3] <= one[1]
        assert apart or (owner is other_owner is not None)


@pytest.mark.parametrize("seed", range(40))
def test_nothing_is_clipped(seed):
    drawn = random_scene(seed)
    for placed in drawn.drawings():
        left, top, right, bottom = bounds(placed)
        assert 0 < left < right < drawn.width
        assert 0 < top < bottom < drawn.height
        for text in placed.drawing.texts:
            vertices, codes = outline_of(text.text)
            ink = vertices[codes != 79] * (text.size, -text.size) + (text.x - text.width / 2, text.y)
            assert (ink >= -1).all()
            assert (ink <= (placed.drawing.width + 1, placed.drawing.height + 1)).all()


@pytest.mark.parametrize("seed", range(40))
def test_no_edge_runs_through_a_box_or_a_label(seed):
    drawn = random_scene(seed)
    owners, rectangles = zip(*parts(drawn), strict=True)
    rectangles, steps = np.array(rectangles)[:, None], np.linspace(0, 1, 60)
    for box in drawn.boxes[1:]:
        start, *curve, end = box.edge.points()
        path = [np.linspace(start, curve[0]), BezierSegment(curve)(steps), np.linspace(curve[-1], end)]
        points = np.concatenate(path)
        inside = ((points > rectangles[..., :2] + 0.01) & (points < rectangles[..., 2:] - 0.01)).all(2).any(1)
        assert all(owners[hit] is drawn.boxes[box.entry.above] for hit in np.flatnonzero(inside))


def test_a_parent_is_over_the_middle_of_children_that_are_packed_tight():
    assert centres([-1, 0, 0], [10, 50, 50]) == [0, -25 - SIBLING_GAP / 2, 25 + SIBLING_GAP / 2]


def test_a_leaf_between_two_large_subtrees_is_midway():
    assert centres([-1, 0, 1, 1, 0, 0, 5, 5], [10, 10, 200, 200, 10, 10, 200, 200])[4] == 0


def test_a_chain_of_300_levels_is_laid_out_and_sent():
    drawn = scene(chain(300), View(chosen=600))
    assert len(json.loads(json.dumps(drawn.as_json(), allow_nan=False))["nodes"]) == 601


def test_a_scene_says_what_it_hides_and_where_it_starts():
    drawn = scene(full(2, 12), View(root=1, depth=1))
    assert drawn.hidden == 2 * 2046
    assert lines(drawn).count("+2,046 nodes") == 2
    assert "From node 1: question = v0" in lines(drawn)


def test_an_empty_leaf_is_hollow_and_says_so():
    tree = full(30, 1)
    for box in scene(tree, View()).boxes:
        empty = tree.weight[box.node] == 0
        assert box.drawing.shapes[0].shape.dashed == (box.drawing.texts[-1].text == "no rows") == empty
    assert not tree.weight.all()


def test_a_tree_of_one_leaf_is_one_box():
    assert lines(scene(build([-1], classes=["yes"]), View()))[0] == "yes"


def test_long_labels_wrap_at_words_and_keep_their_ends():
    assert wrap("spore print color", 5.5) == ["spore print", "color"]
    assert wrap("≤ -0.123456789", 7) == ["≤", "-0.123456789"]
    assert wrap("一二三，四五六", 3.5) == ["一二", "三，四", "五六"]
    first, second = (wrap("the same beginning " * 50 + ending, 9) for ending in "AB")
    assert (len(first), first[-1][0], first[-1][-1], second[-1][-1]) == (3, "…", "A", "B")
    assert shorten("一二三四五六七八九", 6) == "一二三…八九"
