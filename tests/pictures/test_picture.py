import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from io import BytesIO
from xml.etree import ElementTree

import numpy as np
import pytest
from matplotlib import rc_context, rcParams, style
from matplotlib.backends.backend_agg import RendererAgg
from matplotlib.figure import Figure
from matplotlib.path import Path
from matplotlib.transforms import IdentityTransform
from PIL import Image, ImageColor, ImageOps

from gaintree.pictures import files, fonts
from gaintree.pictures.artist import draw
from gaintree.pictures.colours import colour, tint
from gaintree.pictures.layout import SIBLING_GAP
from gaintree.pictures.picture import picture
from gaintree.pictures.scene import scene
from gaintree.pictures.visible_nodes import View
from tests.pictures.shaped_trees import WORDS, chain, full, random_tree
from tests.pictures.test_layout import outline_of

AWKWARD = [
    "a\x00b\x1b",
    "\ud800",
    "\uffff",
    "]]><!--",
    "$\\frac{$",
    "two\nlines",
    "\u202eabc",
    " ",
    "\u200b",
    "e\u0301",
    "e" + "\u0301\u0323" * 100,
]


def opened(drawn):
    return Image.open(BytesIO(picture(drawn, "png"))).convert("RGB")


def saved(figure, format):
    figure.savefig(file := BytesIO(), format=format)
    return file.getvalue()


def svg_texts(drawn):
    return {text.strip() for text in ElementTree.fromstring(picture(drawn, "svg")).itertext()}


@pytest.mark.parametrize("classes", [3, 12, 200])
def test_each_leaf_is_where_the_scene_says_in_exactly_its_colour(classes):
    tree = full(9, 2, classes=[f"c{number}" for number in range(classes)])
    drawn = scene(tree, View(depth=2))
    image = opened(drawn)
    scale = image.width / drawn.width
    assert image.height == pytest.approx(drawn.height * scale, abs=1)
    assert image.getpixel((0, 0)) == (255, 255, 255)
    for box in drawn.boxes:
        if tree.is_leaf(box.node) and tree.weight[box.node]:
            pixel = image.getpixel(((box.x + 5) * scale, (box.y + box.height / 2) * scale))
            assert pixel == ImageColor.getrgb(tint(colour(tree.model.hues[int(tree.prediction[box.node])])))


def test_the_border_of_an_empty_leaf_is_dashed():
    tree = full(30, 1)
    drawn = scene(tree, View())
    image = opened(drawn).convert("L")
    scale = image.width / drawn.width
    for box in drawn.boxes[1:]:
        top = (box.x + 16, box.y - 2, box.x + box.width - 16, box.y + 2)
        darkest = np.asarray(image.crop([round(scale * side) for side in top])).min(axis=0)
        assert (darkest.max() > 240) == (tree.weight[box.node] == 0)


def test_chinese_characters_are_drawn_as_themselves():
    def ink(character):
        drawn = scene(full(2, 0, classes=[character]), View())
        return np.count_nonzero(np.asarray(opened(drawn).convert("L")) < 80)

    assert ink(" ") < ink("一") < ink("三") < ink("鑫")


def test_arabic_letters_are_joined():
    assert fonts.width("ببب") < 0.7 * 3 * fonts.width("ب")


@pytest.mark.parametrize("text", ["fjord ≤ 0.5", "WAVY_1", "含糖率", "مرحبا", "Ǻy"])
def test_a_label_in_the_png_looks_like_its_outline(text):
    drawn = scene(full(2, 1, values=[text]), View())
    image, label = opened(drawn).convert("L"), drawn.boxes[1].placed_label()
    scale, (line,) = image.width / drawn.width, label.drawing.texts
    traced = RendererAgg(*image.size, 72)
    vertices, codes = outline_of(text)
    start = (
        (label.x + line.x - line.width / 2) * scale,
        image.height - round((label.y + line.y) * scale),
    )
    gc = traced.new_gc()
    gc.set_linewidth(0)
    traced.draw_path(gc, Path(vertices * line.size * scale + start, codes), IdentityTransform(), (0, 0, 0))
    bounds = label.x, label.y + 1, label.x + label.drawing.width, label.y + line.y + 4
    ours = 255 - np.asarray(image.crop([scale * side for side in bounds]), int)
    alpha = Image.fromarray(np.asarray(traced.buffer_rgba())[..., 3])
    theirs = np.asarray(alpha.crop([scale * side for side in bounds]), int) * ours.max() / 255
    assert np.abs(ours - theirs).sum() < 0.1 * theirs.sum()


@pytest.mark.parametrize("width", [6, 12])
def test_a_tree_scales_with_its_axes_beside_a_plot(width):
    tree = full(2, 2, names=["纹理"])
    drawn, figure = scene(tree, View()), Figure((width, width / 2), 200, layout="constrained")
    left, right = figure.subplots(1, 2)
    right.plot([0, 1])
    bounds = draw(drawn, left).get_window_extent
    image = Image.open(BytesIO(saved(figure, "png"))).convert("L")
    assert bounds().bounds == pytest.approx(left.bbox.bounds)
    assert bounds().x1 < right.bbox.x0
    x0, y0, x1, y1 = bounds().extents
    ours, alone = (
        np.asarray(one.resize((60, 60), Image.Resampling.BOX), float).ravel()
        for one in (image.crop((x0, image.height - y1, x1, image.height - y0)), opened(drawn).convert("L"))
    )
    assert np.corrcoef(ours, alone)[0, 1] > 0.97
    assert (255 - ours).sum() == pytest.approx((255 - alone).sum(), rel=0.05)
    assert saved(figure, "pdf").startswith(b"%PDF")
    assert "纹理" not in saved(figure, "svg").decode()  # as outlines, like the rest of the figure
    with rc_context({"svg.fonttype": "none"}):
        assert "纹理</text>" in saved(figure, "svg").decode()


def test_a_tree_keeps_within_an_axes_that_is_zoomed_and_can_be_hidden():
    drawn, figure = scene(full(2, 3), View()), Figure((4, 4), 100)
    ax = figure.add_axes((0.25, 0.25, 0.5, 0.5))
    artist = draw(drawn, ax)
    ax.set(xlim=(150, 300), ylim=(250, 100))
    ink = ImageOps.invert(Image.open(BytesIO(saved(figure, "png"))).convert("L")).getbbox()
    assert 100 <= min(ink) < max(ink) <= 301  # Agg includes the far edge
    artist.set_visible(False)
    assert Image.open(BytesIO(saved(figure, "png"))).convert("L").getextrema() == (255, 255)


@pytest.mark.parametrize("format", ["png", "svg", "pdf"])
def test_a_picture_neither_follows_nor_changes_the_users_settings(format):
    drawn = scene(full(2, 2), View())
    usual = picture(drawn, format)
    theirs = {"savefig.bbox": "tight", "savefig.transparent": True, "savefig.dpi": 30, "text.usetex": True}
    with style.context(["dark_background", theirs]):
        before = rcParams.copy()
        assert picture(drawn, format) == usual
        assert all(rcParams[name] == before[name] for name in before if name != "backend")


def test_svg_keeps_labels_as_text():
    labels = ["<i>intern", "R&D", "$x^2$", "纹理", "مرحبا", "🦄"]
    assert {*labels, "<u>job"} <= svg_texts(scene(full(6, 1, names=["<u>job"], values=labels), View()))


@pytest.mark.parametrize("word", AWKWARD + WORDS, ids=lambda word: ascii(word[:20]))
def test_any_label_is_drawn_without_a_warning(word):
    drawn = scene(full(2, 2, names=[word], values=[word], classes=[word, "other"]), View(root=1))
    assert "v1" in svg_texts(drawn)
    assert opened(drawn).width > drawn.width


@pytest.mark.parametrize("tree", [full(2, 9), chain(300)], ids=["wide", "deep"])
def test_a_huge_scene_has_a_bounded_picture(tree):
    drawn = scene(tree, View(depth=300))
    width, height = Image.open(BytesIO(picture(drawn, "png"))).size
    assert max(width, height) <= files.LONGEST_PNG_SIDE < max(drawn.width, drawn.height)
    assert width * height <= 1.01 * files.MOST_PIXELS


@pytest.mark.parametrize("format", ["png", "svg", "pdf"])
def test_threads_draw_the_same_bytes(format):
    def content(seed):
        words = [chr(0x5000 + seed) + "ب", chr(0x6000 + seed)]
        return picture(scene(full(2, 2, names=words, values=words), View()), format)

    with ThreadPoolExecutor(6) as pool:
        assert list(pool.map(content, [*range(6)] * 2)) == [content(seed) for seed in range(6)] * 2


def test_the_svg_looks_like_the_png(browser):
    drawn = scene(random_tree(5, 20), View(chosen=1))
    expected = opened(drawn).resize((drawn.width // 8, drawn.height // 8), Image.Resampling.BOX)
    with browser.new_page(viewport={"width": drawn.width, "height": drawn.height}) as page:
        css = "<style>body { margin: 0 } svg { display: block; width: 100vw; height: 100vh }</style>"
        page.set_content(css + picture(drawn, "svg").decode())
        seen = (
            Image.open(BytesIO(page.screenshot())).convert("RGB").resize(expected.size, Image.Resampling.BOX)
        )
    difference = np.abs(np.asarray(seen, int) - np.asarray(expected, int))
    assert difference.sum() < 0.4 * (255 - np.asarray(expected, int)).sum()


@pytest.mark.parametrize("seed", range(4))
def test_the_svgs_text_keeps_to_its_room_in_the_viewers_font(browser, seed):
    drawn = scene(random_tree(seed), View(budget=99))
    rooms = {
        (text.text, round(placed.x + text.x), placed.y + text.y): placed.drawing.width
        for placed in drawn.drawings()
        for text in placed.drawing.texts
    }
    with browser.new_page() as page:
        page.set_content(picture(drawn, "svg").decode())
        texts = page.locator("text").evaluate_all(
            "a => a.map(t => [t.textContent, t.x.baseVal[0].value, t.y.baseVal[0].value, t.getBBox().width])"
        )
    assert len(texts) == len(rooms)
    assert all(width <= rooms[text, x, y] + SIBLING_GAP for text, x, y, width in texts)


def test_a_thousand_classes_have_a_thousand_colours():
    assert len({ImageColor.getrgb(colour(position)) for position in range(1000)}) == 1000


def test_matplotlib_is_imported_only_to_draw():
    code = "import sys, gaintree.pictures.picture; sys.exit('matplotlib' in sys.modules)"
    subprocess.run([sys.executable, "-c", code], check=True)
