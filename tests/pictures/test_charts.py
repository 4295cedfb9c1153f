from concurrent.futures import ThreadPoolExecutor
from io import BytesIO
from xml.etree import ElementTree

import numpy as np
import pytest
from matplotlib import rcParams, style
from matplotlib.figure import Figure
from PIL import Image, ImageColor, ImageOps

from gaintree.engine.pruning.cost_complexity import Curve
from gaintree.errors import NotFound
from gaintree.lab.regions import regions, step_function
from gaintree.pictures import plots
from gaintree.pictures.chart_axes import draw_chart
from gaintree.pictures.charts import Chart, Point, Series, axis
from gaintree.pictures.colours import ACCENT, colour
from gaintree.pictures.picture import picture
from gaintree.wording.evaluation import Roc
from tests.formats.test_drawing_exports import run
from tests.pictures.shaped_trees import WORDS
from tests.pictures.test_picture import AWKWARD, opened, svg_texts
from tests.support import example, grown


def roc():
    rates = {"false_positive_rate": [0, 0.1, 0.4, 1], "true_positive_rate": [0, 0.6, 0.9, 1]}
    return plots.roc(Roc(positive="好瓜", area=0.8, **rates))


def sizes():
    training, held_out = np.array([0.6, 0.3, 0.1, 0.05, 0]), np.array([0.6, 0.35, 0.2, 0.25, 0.3])
    curve = Curve(training, np.array([1, 2, 5, 20, 300]), training, held_out, np.full(5, 0.01))
    return plots.error_against_size(grown(example("iris")).tree.model, curve, str, 20)


def cuts():
    model = grown(example("iris")).tree.model
    return plots.score_against_cut(model, 0, [4.5, 5.5, 6.5], np.array([0.1, 0.5, 0.3]), 0.5, str)


def melons():
    fitted = grown(example("watermelon-3")).fitted
    numeric = [at for at, feature in enumerate(fitted.tree.model.features) if feature.numeric]
    return regions(fitted.tree, fitted.training, *numeric)


def steps():
    fitted = grown(example("regression"), max_depth=2).fitted
    return step_function(fitted.tree, fitted.training, 0)


def dots(names, values=(0, 1), title="title"):
    points = [Point(value, value) for value in values]
    series = [Series(name, colour(at), points, dots=at) for at, name in enumerate(names)]
    return Chart(title, axis(title, values), axis(title, values), series)


def has_a_margin(image):
    left, top, right, bottom = ImageOps.invert(image).getbbox()
    return 0 < left < right < image.width and 0 < top < bottom < image.height


@pytest.mark.parametrize("make", [roc, sizes, cuts, melons, steps])
def test_a_chart_has_its_words_and_its_colours(make):
    chart = make()
    words = {chart.title, chart.x.title, chart.y.title, *chart.x.ticks.values(), *chart.y.ticks.values()}
    assert words | {series.name for series in chart.series} <= svg_texts(chart)
    image = opened(chart)
    painted = [part.colour for part in (*chart.patches, *(series for series in chart.series if series.line))]
    assert set(map(ImageColor.getrgb, painted)) <= {rgb for _count, rgb in image.getcolors(100_000)}
    assert has_a_margin(image)


def test_the_pdf_holds_its_fonts_and_looks_like_the_png():
    def coarse(image):
        return np.asarray(image.convert("L").resize((60, 45), Image.Resampling.BOX), float).ravel()

    chart = melons()
    pdf = picture(chart, "pdf")
    assert "含糖率" in "".join(run("pdftotext", "-", "-", given=pdf).decode().split())
    assert all(b" yes " in line for line in run("pdffonts", "-", given=pdf).splitlines()[2:])
    page = Image.open(BytesIO(run("pdftoppm", "-png", "-r", "200", given=pdf)))
    assert np.corrcoef(coarse(page), coarse(opened(chart)))[0, 1] > 0.9


def test_a_chart_stands_on_any_axes_in_the_coordinates_of_its_data():
    chart, (other, ax) = sizes(), Figure().subplots(1, 2)
    draw_chart(chart, ax)
    *curves, ring = (line.get_xydata().tolist() for line in ax.lines)
    assert curves == [[[point.x, point.y] for point in series.points] for series in chart.series]
    assert (ring, ax.lines[-1].get_color(), ax.get_xscale()) == ([[5, 0.2]], ACCENT, "log")
    assert not other.lines


def test_users_words_are_shown_as_they_are():
    names = ["_hidden", "$x^2$", "$\\frac{$", "<i>R&D", "纹理", "مرحبا", "🦄"]
    assert {*names, "$a$ <b>"} <= svg_texts(dots(names, title="$a$ <b>"))


@pytest.mark.parametrize("format", ["png", "svg", "pdf"])
def test_any_name_is_drawn_without_a_warning(format):
    content = picture(dots(AWKWARD + WORDS, title="\x00\ud800ไทย"), format)
    assert format != "svg" or ElementTree.fromstring(content) is not None


@pytest.mark.parametrize("word", ["W", "长"])
def test_long_names_are_not_clipped(word):
    assert has_a_margin(opened(dots([f"{word * 99}{n}" for n in range(20)], title=word * 200)))


@pytest.mark.parametrize(
    "values", [[0], [1, 1 + 1e-15], [1e-320, 2e-320], [1e300, 2e300], [-1.7e308, 1.7e308]]
)
def test_any_range_of_numbers_is_drawn(values):
    image = opened(dots([""], values))
    assert has_a_margin(image)
    red, _green, blue = np.asarray(image, int).T
    assert (red - blue > 100).any()  # the orange dots


def test_a_chart_neither_follows_nor_changes_the_users_settings():
    usual = picture(roc(), "svg")
    with style.context(["dark_background", {"text.usetex": True, "svg.fonttype": "path"}]):
        assert picture(roc(), "svg") == usual
        assert (rcParams["text.usetex"], rcParams["svg.fonttype"]) == (True, "path")


def test_threads_draw_the_same_bytes():
    def content(format):
        return picture(roc(), format)

    formats = ["png", "svg", "pdf"]
    with ThreadPoolExecutor(6) as pool:
        assert list(pool.map(content, formats * 2)) == list(map(content, formats)) * 2


def test_another_format_is_refused():
    with pytest.raises(NotFound, match="png, svg, pdf"):
        picture(roc(), "gif")


def test_long_names_stay_whole_in_the_title_and_the_legend():
    names = [f"Passed the final examination at the {which} attempt" for which in ("first", "second")]
    assert set(names) <= svg_texts(dots(names))
    rates = {"false_positive_rate": [0, 1], "true_positive_rate": [0, 1]}
    assert "second" in " ".join(svg_texts(plots.roc(Roc(positive=names[1], area=0.5, **rates))))
