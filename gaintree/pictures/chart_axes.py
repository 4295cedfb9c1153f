"""Draws a chart on a matplotlib Axes, as `templates/parts/pictures.html` draws it on a page."""

from collections import defaultdict
from collections.abc import Callable
from functools import cache
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import to_rgba
from matplotlib.font_manager import FontProperties, fontManager
from matplotlib.lines import Line2D
from matplotlib.patches import PathPatch
from matplotlib.path import Path
from matplotlib.ticker import NullLocator

from gaintree.pictures import fonts
from gaintree.pictures.charts import Axis, Chart, Series
from gaintree.pictures.colours import ACCENT, INK, MUTED
from gaintree.pictures.wrapping import shorten, wrap

MARKERS = "os^D"  # as `charts.DOTS`
TITLE_WIDTH, LEGEND_WIDTH, LEGEND_HANDLE = 28, 42, 4  # in ems
LONGEST_NAME = LEGEND_WIDTH - LEGEND_HANDLE


def draw_chart(chart: Chart, ax: Axes) -> None:
    """The legend hangs below the Axes, where a constrained layout makes room for it."""
    x, y = _coordinate(chart.x), _coordinate(chart.y)
    ax.set_title("\n".join(wrap(chart.title, TITLE_WIDTH)), color=INK, pad=10, **_text(13))
    ax.set_xlabel(chart.x_title, color=INK, labelpad=7, **_text(11))
    ax.set_ylabel(chart.y_title, color=INK, labelpad=7, **_text(11))
    ax.set_xscale("log" if chart.x.logarithmic else "linear")
    ax.set_yscale("log" if chart.y.logarithmic else "linear")
    for theirs, axis, place in (ax.xaxis, chart.x, x), (ax.yaxis, chart.y, y):
        theirs.set_ticks(list(map(place, axis.ticks)), list(axis.ticks.values()), color=MUTED, **_text(10))
        theirs.set_minor_locator(NullLocator())
    ax.update_datalim([(x(chart.x.low), y(chart.y.low)), (x(chart.x.high), y(chart.y.high))])
    ax.margins(0.025, 0.035)
    ax.tick_params(length=0)
    ax.spines[:].set_visible(False)
    ax.grid(color=INK, alpha=0.08)
    ax.set_axisbelow("line")
    by_colour = defaultdict(list)  # one path for each, since there may be thousands of patches
    for left, bottom, right, top, colour in chart.patches:
        x0, y0, x1, y1 = x(left), y(bottom), x(right), y(top)
        by_colour[colour].append([(x0, y0), (x1, y0), (x1, y1), (x0, y1)])
    for colour, corners in by_colour.items():
        path = Path.make_compound_path_from_polys(np.array(corners))
        ax.add_artist(PathPatch(path, color=colour, linewidth=0.3, in_layout=False))  # its edge hides seams
    lines = [(_plot(series, ax, x, y), shorten(series.name, LONGEST_NAME)) for series in chart.series]
    if named := [(line, name) for line, name in lines if name]:
        _legend(ax, [line for line, _name in named], [name for _line, name in named])


def _coordinate(axis: Axis) -> Callable[[float], float]:
    """A value is its own coordinate, unless matplotlib would overflow or take the ends for one number."""
    least = max(abs(axis.low) * 1e-12, 1e-250)
    return float if least < axis.high - axis.low < 1e250 else axis.share


def _plot(series: Series, ax: Axes, x: Callable[[float], float], y: Callable[[float], float]) -> Line2D:
    (line,) = ax.plot(
        [x(point.x) for point in series.points],
        [y(point.y) for point in series.points],
        color=series.colour,
        linestyle=series.line or "none",
        linewidth=1.5,
        marker="none" if series.dots is None else MARKERS[series.dots % len(MARKERS)],
        markersize=6,
        markeredgewidth=0,
        markerfacecolor=to_rgba(series.colour, 1 if series.line else 0.65),
    )
    if series.dots is not None and (marked := [point for point in series.points if point.marked]):
        xs, ys = [x(point.x) for point in marked], [y(point.y) for point in marked]
        ax.plot(
            xs, ys, "o", color=ACCENT, markersize=15, markeredgewidth=1.5, fillstyle="none", clip_on=False
        )
    return line


def _legend(ax: Axes, lines: list[Line2D], names: list[str]) -> None:
    """Below the plot, in as many columns as fit."""
    widths = [fonts.width(name) + LEGEND_HANDLE for name in names]
    columns = len(names) if sum(widths) <= LEGEND_WIDTH else max(int(LEGEND_WIDTH // max(widths)), 1)
    legend = ax.legend(
        lines,
        names,
        loc="upper center",
        bbox_to_anchor=(0.5, 0),
        borderaxespad=4,
        handletextpad=0.5,
        columnspacing=1.2,
        ncols=columns,
        frameon=False,
        prop=FontProperties(family=_families(), size=10),
    )
    for text in legend.get_texts():
        text.set(color=INK, **_text(10))


def _text(size: float) -> dict[str, Any]:
    """Users' words are shown as they are, never read as mathtext or TeX."""
    return {"fontfamily": _families(), "fontsize": size, "parse_math": False, "usetex": False}


@cache
def _families() -> list[str]:
    """matplotlib falls back from font to font only by name, so it must know Noto by name."""
    fontManager.addfont(fonts.files()[0])
    return [fonts.FAMILIES[0], "sans-serif", "DejaVu Sans", "Last Resort High-Efficiency"]
