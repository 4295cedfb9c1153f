import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from io import BytesIO
from xml.etree import ElementTree

import numpy as np
import pytest
from matplotlib.backends.backend_agg import RendererAgg
from matplotlib.path import Path
from matplotlib.transforms import IdentityTransform
from PIL import Image, ImageColor

from gaintree.pictures import fonts, lettering, png
from gaintree.pictures.colours import INK, channels, colour, tint
from gaintree.pictures.painter import BOLD, Painter
from gaintree.pictures.picture import picture
from gaintree.pictures.scene import scene
from gaintree.pictures.visible_nodes import View
from tests.pictures.shaped_trees import WORDS, chain, full, random_tree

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


@pytest.mark.parametrize("bold", [False, True])
@pytest.mark.parametrize("text", ["fjord ≤ 0.5", "WAVY_1", "含糖率", "مرحبا", "Ǻy"])
def test_stamped_glyphs_look_like_the_outline_of_their_line(text, bold):
    renderers = RendererAgg(300, 60, 72), (traced := RendererAgg(300, 60, 72))
    pixels = [np.asarray(renderer.buffer_rgba()) for renderer in renderers]
    for picture_of in pixels:
        picture_of.fill(255)
    lettering.write(pixels[0].view(np.uint32)[..., 0], 2, (18, INK, bold), [(text, 10.3, 20, 0)])
    _, vertices, codes = fonts.trace(text)
    pen = Painter(traced, 1).pen(INK, BOLD * 36 * bold)
    traced.draw_path(pen, Path(vertices * 36 + (20.6, 20), codes), IdentityTransform(), channels(INK))
    ours, theirs = (255 - one.astype(int) for one in pixels)
    assert np.abs(ours - theirs).sum() < 0.1 * theirs.sum()


def test_svg_keeps_labels_as_text():
    labels = ["<i>intern", "R&D", "$x^2$", "纹理", "مرحبا", "🦄"]
    assert {*labels, "<u>job"} <= svg_texts(scene(full(6, 1, names=["<u>job"], values=labels), View()))


@pytest.mark.parametrize("word", AWKWARD + WORDS, ids=ascii)
def test_any_label_is_drawn_without_a_warning(word):
    drawn = scene(full(2, 2, names=[word], values=[word], classes=[word, "other"]), View(root=1))
    assert "v1" in svg_texts(drawn)
    assert opened(drawn).width > drawn.width


@pytest.mark.parametrize("tree", [full(2, 9), chain(300)], ids=["wide", "deep"])
def test_a_huge_scene_has_a_bounded_picture(tree):
    drawn = scene(tree, View(depth=300))
    width, height = Image.open(BytesIO(picture(drawn, "png"))).size
    assert max(width, height) <= png.LONGEST_SIDE < max(drawn.width, drawn.height)
    assert width * height <= 1.01 * png.MOST_PIXELS


@pytest.mark.parametrize("format", ["png", "svg"])
def test_threads_draw_the_same_bytes(format):
    def draw(seed):
        words = [chr(0x5000 + seed) + "ب", chr(0x6000 + seed)]
        return picture(scene(full(2, 2, names=words, values=words), View()), format)

    with ThreadPoolExecutor(6) as pool:
        assert list(pool.map(draw, [*range(6)] * 2)) == [draw(seed) for seed in range(6)] * 2


def test_the_svg_looks_like_the_png(browser):
    drawn = scene(random_tree(5, 20), View(chosen=1))
    expected = opened(drawn).resize((drawn.width // 8, drawn.height // 8), Image.Resampling.BOX)
    with browser.new_page(viewport={"width": drawn.width, "height": drawn.height}) as page:
        style = "<style>body { margin: 0 } svg { display: block; width: 100vw; height: 100vh }</style>"
        page.set_content(style + picture(drawn, "svg").decode())
        seen = (
            Image.open(BytesIO(page.screenshot())).convert("RGB").resize(expected.size, Image.Resampling.BOX)
        )
    difference = np.abs(np.asarray(seen, int) - np.asarray(expected, int))
    assert difference.sum() < 0.4 * (255 - np.asarray(expected, int)).sum()


def test_a_thousand_classes_have_a_thousand_colours():
    assert len({ImageColor.getrgb(colour(position)) for position in range(1000)}) == 1000


def test_matplotlib_is_imported_only_to_draw():
    code = "import sys, gaintree.pictures.picture; sys.exit('matplotlib' in sys.modules)"
    subprocess.run([sys.executable, "-c", code], check=True)
